import type {
  AuthorReport,
  AuthorRequest,
  Draft,
  Finding,
  Mode,
} from '../../../author/contract.js';
import { matchOf } from '../../../author/rules.js';
import type { SnippetStyle } from '../../../author/snippet.js';
import type { Store } from '../../../model/store.js';
import { carry, takeCarried } from './carried.js';
import { Drafts, MAX_KEPT } from './drafts.js';

const POLL_MS = 120;

export type DraftTab = 'draft' | 'try' | 'markup';

/** What the person has entered to try a draft with. */
export interface Entered {
  readonly text?: string;
  readonly record?: string;
}

/** The Author view's state, which polls the page for as long as the view shows. */
export class Desk {
  drafts = new Drafts();
  report: AuthorReport = { mode: 'idle' };
  /** The one that is selected in the list, as it was then. */
  finding?: Finding;
  tab: DraftTab = 'draft';
  style: SnippetStyle = 'declare';
  readonly entered = new Map<string, Entered>();
  /** The key of the draft that the report's preview is of. */
  previewed?: string;
  /** The key of a draft whose page went away while it was tried. */
  lostTrial?: string;
  /** A draft has just come from the page, so the keyboard should carry on at its name. */
  wantsFocus = false;

  readonly #store: Store;
  #panel?: object;
  #loop?: object;
  /** The last report's error, which is shown once however many reports repeat it. */
  #error?: string;

  constructor(store: Store) {
    this.#store = store;
    addEventListener('pagehide', () => this.#pack());
    // A page that is brought back from the cache has older drafts than the one that was left.
    addEventListener('pageshow', ({ persisted }) => persisted && this.#unpack());
  }

  /** Drafts last until the panel is closed. */
  enter(panel: object | undefined): void {
    if (panel !== this.#panel) this.#unpack();
    this.#panel = panel;
    if (!this.#loop) void this.#poll((this.#loop = {}));
  }

  leave(): void {
    this.#loop = undefined;
    this.report = { mode: 'idle' };
    this.tell({ type: 'close' });
  }

  update(changes: Partial<Pick<Desk, 'finding' | 'tab' | 'style'>>): void {
    Object.assign(this, changes);
    this.#store.set({});
  }

  tell(request: AuthorRequest): void {
    this.#store.link.ask('author', request).then(
      ({ error }) => error && this.complain(error),
      () => this.#store.set({ unreachable: true }),
    );
  }

  complain(text: string): void {
    this.#store.set({ notice: { text, isError: true } });
  }

  setMode(mode: Mode): void {
    this.#store.set({ notice: undefined });
    this.tell({ type: 'mode', mode });
  }

  /** Shows a finding with its proposal, a kept draft, or nothing. */
  select(item?: Finding | Draft): void {
    const finding = item && 'number' in item ? item : undefined;
    if (finding && finding.number === this.finding?.number) return;
    this.drafts.show(item && 'key' in item ? item.key : undefined);
    if (finding) this.tell({ type: 'propose', finding: finding.number });
    this.update({ finding });
  }

  keep(): void {
    if (!this.drafts.keep())
      this.complain(`There is room for ${MAX_KEPT} drafts. Paste or discard some first.`);
    this.update({});
  }

  edit<Kind extends Draft>(draft: Kind, changes: Partial<Kind>): void {
    this.drafts.replace({ ...draft, ...changes });
    this.keep();
  }

  discard(draft: Draft): void {
    this.drafts.discard(draft);
    this.update({ finding: undefined });
  }

  #pack(): void {
    const { kept, current } = this.drafts;
    const { trial } = this.report;
    const isOpen = this.#panel instanceof Node && this.#panel.isConnected;
    const lostTrial = trial?.response ? undefined : trial?.key;
    if (isOpen && kept[0]) carry({ drafts: kept, currentKey: current?.key, lostTrial });
  }

  #unpack(): void {
    const carried = takeCarried();
    this.drafts = new Drafts(carried?.drafts, carried?.currentKey);
    this.lostTrial = carried?.lostTrial;
    if (this.lostTrial) this.tab = 'try';
    this.finding = undefined;
    this.entered.clear();
    queueMicrotask(() => this.update({}));
  }

  async #poll(loop: object): Promise<void> {
    const drafts = this.drafts.together;
    const kept = this.drafts.kept.map((draft) =>
      matchOf(draft.kind === 'list' ? draft.container : draft.operated[0]!),
    );
    // The store says when the page is out of reach, and the next round tries again.
    const report = await this.#store.link
      .ask('author', { type: 'look', drafts, kept })
      .catch(() => undefined);
    if (loop !== this.#loop) return;
    if (report) this.#absorb(report, drafts[0]?.key);
    setTimeout(() => loop === this.#loop && void this.#poll(loop), POLL_MS);
  }

  #absorb({ proposal, error, ...report }: AuthorReport, previewed: string | undefined): void {
    const { trial } = this.report;
    if (trial && !trial.response && !report.trial) this.lostTrial = trial.key;
    else if (report.trial) this.lostTrial = undefined;
    const isSame =
      previewed === this.previewed && JSON.stringify(report) === JSON.stringify(this.report);
    this.report = report;
    this.previewed = previewed;
    if (error && error !== this.#error) this.complain(error);
    this.#error = error;
    if (proposal?.isPointedAt) {
      this.drafts.offer(proposal.drafts);
      this.keep();
      this.wantsFocus = true;
      this.update({ finding: undefined, tab: 'draft' });
    } else if (proposal && this.finding) this.drafts.offer(proposal.drafts);
    if (proposal || !isSame) this.update({});
  }
}
