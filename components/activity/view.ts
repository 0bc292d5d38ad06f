import { adoptStyles, html, render } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { keyed } from 'lit/directives/keyed.js';
import { repeat } from 'lit/directives/repeat.js';
import type { Dispose } from '../../src/core/action.js';
import { unheard } from '../../src/markup/witnesses/causes.js';
import { changeStyles } from '../shared/change-view.js';
import { controls } from '../shared/controls.js';
import type { ProvidedSurface } from '../shared/surface-consumer.js';
import { theme } from '../shared/theme.js';
import { pageText } from '../shared/visible-text.js';
import { entryView, messageOf, statusOf, type UndoAttempt } from './entry-view.js';
import type { Entry } from './entry.js';
import { log } from './log.js';
import { activityStyles } from './styles.js';
import { undoEntry, type Undoer } from './undo.js';
import { userOf } from './user.js';
import { defaultWords, type ActivityWords } from './words.js';

/** After a new entry has moved the list under the pointer, a click may be meant for another Undo. */
const HOLD_MS = 600;
/** A `session` that is a function may give another user at any time. */
const USER_CHECK_MS = 1000;
/** Of outcomes that come together, this many are announced. */
const MAX_NEWS = 3;

type Host = HTMLElement & { readonly words?: Partial<ActivityWords> };

/** The log of one surface's user, with their Undo buttons. */
export class ActivityView {
  readonly #host: Host;
  readonly #root: ShadowRoot;
  readonly #attempts = new Map<string, UndoAttempt>();
  readonly #opened = Date.now();
  #surface: Undoer | undefined;
  #stop: Dispose | undefined;
  #user: ReturnType<typeof userOf>;
  /** What was last said of each entry, so that only news is announced. */
  #said = new Map<string, string>();
  /** The lines to announce. A new array is announced again, even if its words are the same. */
  #news: readonly string[] = [];
  #hold: ReturnType<typeof setTimeout> | undefined;

  constructor(host: Host) {
    this.#host = host;
    this.#root = host.shadowRoot!;
    adoptStyles(this.#root, [theme, controls, changeStyles, activityStyles]);
  }

  connect(provided: ProvidedSurface | undefined): void {
    const surface = provided as Undoer | undefined;
    if (surface !== this.#surface) {
      this.#stop?.();
      this.#stop = surface && this.#follow(surface);
    }
    this.#surface = surface;
    this.#render();
  }

  #follow(surface: Undoer): Dispose {
    const checkUser = (): void => (userOf(surface) === this.#user ? undefined : this.#render());
    const controller = { hostUpdated: () => this.#render() };
    const isPolled = (): boolean => typeof surface.session === 'function';
    const timer = unheard(() => setInterval(() => isPolled() && checkUser(), USER_CHECK_MS));
    const stopHearing = log.onChange(() => this.#render());
    surface.addController(controller);
    surface.addEventListener('pling-status', checkUser);
    log.keep();
    return () => {
      clearInterval(timer);
      stopHearing();
      surface.removeController(controller);
      surface.removeEventListener('pling-status', checkUser);
    };
  }

  async #undo(entry: Entry, { isTrusted, detail }: MouseEvent): Promise<void> {
    const isBusy = this.#attempts.get(entry.id) === 'waiting';
    if (!isTrusted || isBusy || detail > 1 || (detail && this.#hold)) return;
    this.#attempts.set(entry.id, 'waiting');
    this.#render();
    const refusal = await undoEntry(this.#surface!, entry);
    if (refusal) this.#attempts.set(entry.id, refusal);
    else this.#attempts.delete(entry.id);
    this.#render();
  }

  #noteNews(entries: readonly Entry[], words: ActivityWords): void {
    const said = new Map<string, string>();
    const news: string[] = [];
    for (const entry of entries) {
      const attempt = this.#attempts.get(entry.id);
      const status = statusOf(entry, attempt);
      const who = entry.agent ?? words.unnamedAgent;
      const line = `${who}: ${entry.description}. ${words[status]}. ${messageOf(entry, attempt, words)}`;
      const isNew = this.#said.has(entry.id)
        ? this.#said.get(entry.id) !== line
        : entry.at >= this.#opened;
      if (isNew && status !== 'running') news.push(line);
      said.set(entry.id, line);
    }
    // The words of an entry that was erased must not stay behind.
    const isGone = (line: string): boolean => ![...said.values()].includes(line);
    if (news.length || this.#news.some(isGone)) this.#news = news.slice(0, MAX_NEWS);
    this.#said = said;
  }

  #holdUndo(): void {
    clearTimeout(this.#hold);
    const release = (): void => {
      this.#hold = undefined;
      this.#render();
    };
    this.#hold = unheard(() => setTimeout(release, HOLD_MS));
  }

  #render(): void {
    const [surface, root] = [this.#surface, this.#root];
    const words = { ...defaultWords, ...this.#host.words };
    const entries = surface ? log.of(surface) : [];
    const focused = root.activeElement?.closest('li');
    const hasGrown = entries[0] && !this.#said.has(entries[0].id);
    if (hasGrown && root.querySelector('li:hover')) this.#holdUndo();
    this.#user = surface && userOf(surface);
    this.#noteNews(entries, words);
    for (const id of this.#attempts.keys()) if (!this.#said.has(id)) this.#attempts.delete(id);

    const isWaiting = surface?.token && this.#user === undefined;
    const empty = surface
      ? words[isWaiting ? 'unconnected' : 'empty']
      : 'Put this inside a <pling-surface>, or name one with `for`.';
    const isHeld = !!this.#hold;
    const look = JSON.stringify([words, isHeld, new Date().getDate()]);
    const item = (entry: Entry): unknown => {
      const attempt = this.#attempts.get(entry.id);
      const onClick = (event: MouseEvent): void => void this.#undo(entry, event);
      const { outcome, undoing, undo, message } = entry;
      return guard([look, attempt, outcome, undoing, message, !undo], () =>
        entryView(entry, attempt, words, { isHeld, onClick }),
      );
    };
    render(
      html`<div part="panel" class="panel">
        <h2 id="title" part="title">${words.title}</h2>
        ${
          entries.length
            ? html`<ol part="list" tabindex="0" aria-labelledby="title">
                ${repeat(entries, ({ id }) => id, item)}
              </ol>`
            : html`<p part="empty">${empty}</p>`
        }
        <p class="unseen" role="status" aria-live="polite">
          ${keyed(this.#news, html`<span>${pageText(this.#news.join(' '))}</span>`)}
        </p>
      </div>`,
      root,
    );
    // The Undo button has gone, and the keyboard carries on from its entry.
    if (focused && !root.activeElement) focused.focus();
  }
}
