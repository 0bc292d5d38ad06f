import { html, LitElement, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { define } from './define.js';

export const ROW_HEIGHT = 24;
const OVERSCAN = 4;

export interface Column<Item> {
  readonly title: unknown;
  /** The class that sizes the column, and hides it when room is short. */
  readonly name: string;
  /** `shown` are the rows in view. */
  cell(item: Item, shown: readonly Item[]): unknown;
}

export interface GridModel<Item> {
  readonly label: string;
  readonly columns: readonly Column<Item>[];
  readonly items: readonly Item[];
  readonly selected: Item | undefined;
  /** Scrolls along with new rows for as long as the person stays at the bottom. */
  readonly follows?: boolean;
  /** For lists whose items are made anew on each update. */
  readonly keyOf?: (item: Item) => unknown;
  rowClass?(item: Item): string;
  onSelect(item: Item): void;
  /** The row under the pointer or the keyboard. */
  readonly onPoint?: (item: Item | undefined) => void;
}

/** A table that draws only the rows in view. Focus stays on the table, so scrolling cannot lose it. */
class Grid<Item> extends LitElement {
  static override properties = { model: { attribute: false } };
  declare model: GridModel<Item>;

  #top = 0;
  #height = 0;
  #atBottom = true;
  /** The first row in view, which keeps its place when older rows are dropped. */
  #anchor?: { item: Item; index: number };
  readonly #resizes = new ResizeObserver(() => this.requestUpdate());

  get #scroller(): HTMLElement | null {
    return this.querySelector('.grid');
  }

  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#resizes.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#resizes.disconnect();
    this.model.onPoint?.(undefined);
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    const { items, selected, follows, keyOf = (item) => item } = this.model;
    const before = changed.has('model') ? changed.get('model')?.selected : selected;
    this.#readScroll();
    const height = (this.#height = Math.max(this.clientHeight - ROW_HEIGHT, 0));
    const bottom = Math.max(items.length * ROW_HEIGHT - height, 0);
    let top = this.#top;
    if (follows && this.#atBottom && !selected) top = bottom;
    else if (follows && this.#anchor) {
      top += (Math.max(items.indexOf(this.#anchor.item), 0) - this.#anchor.index) * ROW_HEIGHT;
    }
    if (selected && (!before || keyOf(selected) !== keyOf(before))) {
      const rowTop = items.indexOf(selected) * ROW_HEIGHT;
      if (rowTop >= 0) top = Math.max(Math.min(top, rowTop), rowTop + ROW_HEIGHT - height);
    }
    this.#top = Math.max(Math.min(top, bottom), 0);
    this.#atBottom = this.#top > bottom - ROW_HEIGHT / 2;
    const index = Math.floor(this.#top / ROW_HEIGHT);
    this.#anchor = index < items.length ? { item: items[index]!, index } : undefined;
  }

  protected override updated(): void {
    const scroller = this.#scroller!;
    // Setting it needlessly would stop a smooth scroll.
    if (Math.abs(scroller.scrollTop - this.#top) >= 1) scroller.scrollTop = this.#top;
  }

  #readScroll(): void {
    const top = this.#scroller?.scrollTop;
    if (top === undefined || Math.abs(top - this.#top) < 1) return;
    const { scrollHeight, clientHeight } = this.#scroller!;
    this.#top = top;
    this.#atBottom = top > scrollHeight - clientHeight - ROW_HEIGHT / 2;
  }

  protected override render(): TemplateResult {
    const { label, columns, items, selected, onPoint } = this.model;
    const first = Math.floor(this.#top / ROW_HEIGHT);
    const last = Math.ceil((this.#top + this.#height) / ROW_HEIGHT);
    const from = Math.max(first - OVERSCAN, 0);
    const rows = items.slice(from, last + OVERSCAN);
    const shown = items.slice(first, last);
    return html`<div
      class="grid"
      role="grid"
      tabindex="0"
      aria-label=${label}
      aria-rowcount=${items.length + 1}
      aria-activedescendant=${selected && rows.includes(selected) ? this.#rowId(items.indexOf(selected)) : nothing}
      @scroll=${() => this.requestUpdate()}
      @keydown=${(event: KeyboardEvent) => this.#onKeyDown(event)}
      @pointerleave=${() => onPoint?.(undefined)}
      @blur=${() => onPoint?.(undefined)}
    >
      <div class="row head" role="row" aria-rowindex="1">
        ${columns.map(({ name, title }) => html`<div role="columnheader" class=${name}>${title}</div>`)}
      </div>
      <div
        class="rows"
        role="rowgroup"
        .style=${`height:${items.length * ROW_HEIGHT}px;padding-top:${from * ROW_HEIGHT}px`}
      >
        ${rows.map((item, offset) => this.#row(item, from + offset, shown))}
      </div>
    </div>`;
  }

  #rowId(index: number): string {
    return `${this.model.label}-row-${index}`;
  }

  #row(item: Item, index: number, shown: readonly Item[]): TemplateResult {
    const { model } = this;
    // Rows are recycled as the list moves, so a press selects: its release may land on another.
    return html`<div
      role="row"
      id=${this.#rowId(index)}
      class="row ${model.rowClass?.(item) ?? ''}"
      aria-rowindex=${index + 2}
      aria-selected=${item === model.selected}
      @mousedown=${() => model.onSelect(item)}
      @pointerenter=${() => model.onPoint?.(item)}
    >
      ${model.columns.map(
        (column) =>
          html`<div role="gridcell" class=${column.name}>${column.cell(item, shown)}</div>`,
      )}
    </div>`;
  }

  #onKeyDown(event: KeyboardEvent): void {
    const { items, selected } = this.model;
    const page = Math.max(Math.floor(this.#height / ROW_HEIGHT), 1);
    const step = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -page,
      PageDown: page,
      Home: -Infinity,
      End: Infinity,
      Enter: 0,
    }[event.key];
    if (step === undefined || !items.length) return;
    event.preventDefault();
    const at = selected ? items.indexOf(selected) : -1;
    // With nothing selected, the first key press takes a row that is in view.
    const inView = Math.ceil(this.#top / ROW_HEIGHT) + (step < 0 ? page - 1 : 0);
    const to = at < 0 && Number.isFinite(step) ? inView : at + step;
    const item = items[Math.max(Math.min(to, items.length - 1), 0)]!;
    this.model.onSelect(item);
    this.model.onPoint?.(item);
  }
}

define('pling-devtools-grid', Grid);

export function grid<Item>(model: GridModel<Item>): TemplateResult {
  return html`<pling-devtools-grid .model=${model}></pling-devtools-grid>`;
}
