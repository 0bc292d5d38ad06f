import { html, LitElement, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { entriesOf } from '../../../src/trace/value.js';
import { formatCount } from '../format.js';
import { define } from './define.js';
import { icon } from './icons.js';

const PAGE = 100;
/** Branches start open down to this depth, unless they are wide. */
const OPEN_DEPTH = 4;
const OPEN_WIDTH = 12;
const OPEN_LINES = 200;
const PREVIEW_LENGTH = 80;

interface Line {
  readonly path: string;
  readonly depth: number;
  readonly key?: string;
  readonly value: unknown;
  /** Absent on a leaf. */
  readonly open?: boolean;
  /** On the line that ends a page of members: the path of their branch. */
  readonly moreOf?: string;
}

function preview(value: unknown): string {
  if (Array.isArray(value)) return `[${formatCount(value.length, 'item')}]`;
  const members = entriesOf(value)
    .slice(0, 6)
    .map(([key, item]) => `${key}: ${entriesOf(item).length ? '…' : JSON.stringify(item)}`)
    .join(', ');
  return `{${members.length > PREVIEW_LENGTH ? `${members.slice(0, PREVIEW_LENGTH)}…` : members}}`;
}

/** JSON as a tree that the keyboard can walk. Every key and value is drawn as text. */
class JsonTree extends LitElement {
  static override properties = { json: { attribute: false }, label: { attribute: false } };
  declare json: string;
  declare label: string;

  #value: unknown;
  #lines: Line[] = [];
  #active = 0;
  readonly #toggled = new Map<string, boolean>();
  readonly #pages = new Map<string, number>();

  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (changed.has('json')) this.#value = JSON.parse(this.json);
    this.#lines = [];
    if (entriesOf(this.#value).length) this.#addMembers(this.#value, '', 0);
    else this.#lines.push({ path: '', depth: 0, value: this.#value });
    this.#active = Math.min(this.#active, this.#lines.length - 1);
  }

  #addMembers(branch: unknown, parent: string, depth: number): void {
    const members = entriesOf(branch);
    const limit = PAGE * (this.#pages.get(parent) ?? 1);
    for (const [key, value] of members.slice(0, limit)) {
      const path = parent + JSON.stringify(key);
      const width = entriesOf(value).length;
      const isSmall = depth < OPEN_DEPTH && width <= OPEN_WIDTH && members.length <= OPEN_WIDTH;
      const startsOpen = isSmall && this.#lines.length < OPEN_LINES;
      const open = width ? (this.#toggled.get(path) ?? startsOpen) : undefined;
      this.#lines.push({ path, depth, key, value, open });
      if (open) this.#addMembers(value, path, depth + 1);
    }
    if (members.length > limit) {
      this.#lines.push({ path: parent, depth, value: members.length - limit, moreOf: parent });
    }
  }

  protected override render(): TemplateResult {
    return html`<div
      class="tree"
      role="tree"
      aria-label=${this.label}
      @keydown=${(event: KeyboardEvent) => this.#onKeyDown(event)}
    >
      ${this.#lines.map(
        (line, index) =>
          html`<div
            role="treeitem"
            aria-level=${line.depth + 1}
            aria-expanded=${line.open ?? nothing}
            tabindex=${index === this.#active ? 0 : -1}
            .style=${`--depth:${line.depth}`}
            @click=${() => this.#activate(index)}
          >
            ${line.open === undefined ? nothing : icon('next')}${this.#content(line)}
          </div>`,
      )}
    </div>`;
  }

  #content({ key, value, open, moreOf }: Line): TemplateResult {
    if (moreOf !== undefined) return html`<span class="link">Show more (${value} left)</span>`;
    const name = key === undefined ? nothing : html`<span class="key">${key}</span>: `;
    if (open === undefined) {
      return html`${name}<span class=${typeof value}>${JSON.stringify(value)}</span>`;
    }
    const summary = open && !Array.isArray(value) ? '' : preview(value);
    return html`${name}<span class="muted">${summary}</span>`;
  }

  #activate(index: number): void {
    const { path, open, moreOf } = this.#lines[index]!;
    this.#active = index;
    if (moreOf !== undefined) this.#pages.set(moreOf, (this.#pages.get(moreOf) ?? 1) + 1);
    else if (open !== undefined) this.#toggled.set(path, !open);
    this.requestUpdate();
  }

  #onKeyDown(event: KeyboardEvent): void {
    const at = this.#active;
    const { open, depth } = this.#lines[at]!;
    const to = {
      ArrowUp: at - 1,
      ArrowDown: at + 1,
      ArrowRight: open ? at + 1 : at,
      ArrowLeft: this.#lines.findLastIndex((line, index) => index < at && line.depth < depth),
      Home: 0,
      End: this.#lines.length - 1,
    }[event.key];
    const toggleKey = open === undefined ? 'Enter' : open ? 'ArrowLeft' : 'ArrowRight';
    if ([toggleKey, 'Enter', ' '].includes(event.key)) this.#activate(at);
    else if (to === undefined) return;
    else if (this.#lines[to]) {
      this.#active = to;
      this.querySelectorAll<HTMLElement>('[role=treeitem]')[to]!.focus();
      this.requestUpdate();
    }
    event.preventDefault();
  }
}

define('pling-devtools-json', JsonTree);

export function jsonTree(label: string, json: string): TemplateResult {
  return html`<pling-devtools-json .label=${label} .json=${json}></pling-devtools-json>`;
}
