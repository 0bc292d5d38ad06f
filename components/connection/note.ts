import { html, nothing, render, type TemplateResult } from 'lit';
import { unheard } from '../../src/markup/witnesses/causes.js';
import { readStored, writeStored } from '../../src/transports/web-storage.js';
import type { Entry } from '../activity/entry.js';
import { defaultWords } from '../activity/words.js';
import { appendRoot } from '../shared/prompt.js';
import { pageText, visibleText } from '../shared/visible-text.js';
import { placeNote } from './corner.js';
import type { ConnectionState } from './state.js';
import { noteStyles } from './styles.js';

const MINIMISED = 'pling.minimised';
/** The second half of a double click would press whichever button has taken the first one's place. */
const DOUBLE_CLICK_MS = 500;
/** After the last scroll, click or move of the focus, the note looks at what it covers. */
const PLACE_AFTER_MS = 200;

type Choice = readonly [name: string, act: () => void];

const notes = new WeakMap<HTMLElement, Note>();

export function noteOf(surface: HTMLElement): Note {
  if (!notes.has(surface)) notes.set(surface, new Note(surface));
  return notes.get(surface)!;
}

/** Who is connected, or why nobody can be. */
function summaryOf({ status, reason, agents }: ConnectionState): string {
  if (status === 'connected') {
    const names = agents.map(({ id, name }) => name || id);
    const more = names.length > 3 ? ` and ${names.length - 3} more` : '';
    return names.length ? `${names.slice(0, 3).join(', ')}${more} connected` : 'Ready for agents';
  }
  return reason?.message ?? (status === 'connecting' ? 'Connecting…' : 'No agent connected');
}

function writeView(entry: Entry | undefined): TemplateResult {
  const line = ({ agent, description, outcome }: Entry): TemplateResult =>
    html`<span class="dot"></span>
      <p>
        <bdi>${visibleText(agent ?? 'An agent')}</bdi>:
        <bdi>${pageText(description.replace(/\s+/g, ' '))}</bdi>
      </p>
      <b>${defaultWords[outcome]}</b>`;
  const tone = entry?.outcome ?? '';
  // prettier-ignore
  return html`<div class="panel write ${tone}" aria-live="polite" aria-atomic="true">${entry ? line(entry) : nothing}</div>`;
}

/** A surface's note in a corner of the window: who is connected, and what they are doing. */
class Note {
  readonly #surface: HTMLElement;
  #root: ShadowRoot | undefined;
  #state: ConnectionState | undefined;
  #write: Entry | undefined;
  /** The code of the problem that the person has dismissed. */
  #dismissed: string | undefined;
  /** The person has just disconnected a page that only a new pairing can connect. */
  #isUnpaired = false;
  #isLeaving = false;
  #isAside = false;
  #isMinimised = !!readStored('sessionStorage', MINIMISED);
  #isHeld = false;
  #cameFrom: HTMLElement | undefined;
  #watching: AbortController | undefined;
  #placing: ReturnType<typeof setTimeout> | undefined;
  #shape = '';

  constructor(surface: HTMLElement) {
    this.#surface = surface;
  }

  /** The connection, while it is one that the person could end. */
  get link(): ConnectionState | undefined {
    return /connect|offline/.test(this.#state?.status ?? '') ? this.#state : undefined;
  }

  /** Without a state, it shows no connection. */
  showConnection(state: ConnectionState | undefined): void {
    this.#state = state;
    this.#isUnpaired = !state && this.#isLeaving;
    if (!state || state.status === 'connected') this.#dismissed = undefined;
    this.#render();
  }

  showWrite(entry: Entry | undefined): void {
    if (entry === this.#write) return;
    this.#write = entry;
    this.#render();
  }

  /** A modal prompt leaves the note out of reach, and so shows the connection itself. */
  standAside(isAside: boolean): void {
    this.#isAside = isAside;
    this.#render();
  }

  disconnect(): void {
    this.#isLeaving = true;
    this.#state?.disconnect();
    this.#isLeaving = false;
  }

  /** What it says and offers. Nothing, if there is no connection to speak of. */
  #content(): { summary: string; choices: Choice[]; isProblem?: boolean } | undefined {
    const state = this.#state;
    if (this.#isUnpaired) {
      return { summary: 'Disconnected', choices: [['Dismiss', () => (this.#isUnpaired = false)]] };
    }
    if (!state) return undefined;
    const { status, reason, connect } = state;
    const summary = summaryOf(state);
    if (reason && status !== 'connected') {
      const dismiss: Choice = ['Dismiss', () => (this.#dismissed = reason.code)];
      const choices: Choice[] = connect ? [['Try again', connect], dismiss] : [dismiss];
      return reason.code === this.#dismissed ? undefined : { summary, choices, isProblem: true };
    }
    if (!this.link) return connect && { summary, choices: [['Connect', connect]] };
    const name = status === 'connected' ? 'Disconnect' : 'Cancel';
    return { summary, choices: [[name, () => this.disconnect()]] };
  }

  #press({ detail }: MouseEvent, act: () => void): void {
    if (detail > 1 || (detail && this.#isHeld)) return;
    if (detail) {
      this.#isHeld = true;
      unheard(() => setTimeout(() => ((this.#isHeld = false), this.#render()), DOUBLE_CLICK_MS));
    }
    act();
    this.#render();
  }

  #resize(): void {
    this.#isMinimised = !this.#isMinimised;
    writeStored('sessionStorage', MINIMISED, this.#isMinimised ? 'yes' : undefined);
  }

  #view(): TemplateResult | undefined {
    const content = this.#content();
    if (this.#isAside || !(content ?? this.#write)) return undefined;
    const { summary = '', choices = [], isProblem } = content ?? {};
    const isSmall = this.#isMinimised && !isProblem;
    const shape = !content ? 'bare' : isProblem ? 'problem' : isSmall ? 'small' : '';
    const status = this.#state?.status ?? 'idle';
    const onClick = (act: () => void) => (event: MouseEvent) => this.#press(event, act);
    // One element is Disconnect, Connect and Cancel in turn, so that it keeps the focus.
    const buttons = choices.map(
      ([name, act]) =>
        html`<button aria-disabled=${this.#isHeld} @click=${onClick(act)}>${name}</button>`,
    );
    const about = isSmall ? 'Show the agents’ note' : 'Minimise';
    const size = html`<button
      class="size ${status}"
      aria-label=${about}
      title=${isSmall ? summary : about}
      aria-disabled=${this.#isHeld}
      @click=${onClick(() => this.#resize())}
    >
      ${isSmall ? html`<span class="dot"></span>` : '–'}
    </button>`;
    return html`<div
      part="connection"
      popover="manual"
      class="panel note ${shape} ${status}"
      @focusin=${(event: FocusEvent) => this.#noteFocus(event)}
      @keydown=${(event: KeyboardEvent) => event.repeat && event.key === 'Enter' && event.preventDefault()}
    >
      ${
        content && !isSmall
          ? html`<span class="dot"></span>
              <p role="status">${visibleText(summary)}</p>
              ${buttons}`
          : ''
      }
      ${content && !isProblem ? size : ''} ${writeView(this.#write)}
    </div>`;
  }

  #noteFocus({ relatedTarget }: FocusEvent): void {
    const from = relatedTarget as HTMLElement | null;
    if (from && !this.#root!.contains(from)) this.#cameFrom = from;
  }

  #render(): void {
    const view = this.#view();
    if (!view && !this.#root) return;
    if (!this.#root) {
      this.#root = appendRoot(this.#surface.shadowRoot!, noteStyles);
      this.#root.host.setAttribute('exportparts', 'connection');
    }
    const root = this.#root;
    const hadFocus = !!root.activeElement;
    render(view ?? nothing, root);
    // In the top layer, no transform or stacking context around the surface can hide it.
    const note = root.querySelector<HTMLElement>('.note:not(:popover-open)');
    if (note?.isConnected) note.showPopover();
    if (hadFocus && !root.activeElement && !this.#isAside) {
      (root.querySelector('button') ?? this.#cameFrom)?.focus({ preventScroll: true });
    }
    this.#keepClear(!!view);
  }

  /** Looks at what the note covers when it changes shape, and when the person may have changed the page. */
  #keepClear(isShown: boolean): void {
    const shape = isShown ? `${this.#content()?.summary}${this.#isMinimised}` : '';
    if (shape === this.#shape) return;
    this.#shape = shape;
    this.#watching?.abort();
    if (!isShown) return;
    const { signal } = (this.#watching = new AbortController());
    const place = (isForced: boolean): void => {
      const note = this.#root!.querySelector<HTMLElement>('.note');
      // It must not slip away from the person who is using it.
      if (note && (isForced || !note.matches(':hover'))) placeNote(note);
    };
    const placeSoon = (): void => {
      clearTimeout(this.#placing);
      this.#placing = unheard(() => setTimeout(() => place(false), PLACE_AFTER_MS));
    };
    const onUse = ({ isTrusted }: Event): void => (isTrusted ? placeSoon() : undefined);
    for (const type of ['scroll', 'resize', 'load', 'click', 'keyup']) {
      addEventListener(type, onUse, { capture: true, passive: true, signal });
    }
    unheard(() => requestAnimationFrame(() => place(true)));
  }
}
