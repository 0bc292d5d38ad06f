import type { Inspector, PlingSurface } from '../../../components/index.js';
import type { JsonObject } from '../../../src/core/json.js';
import type {
  AuthorReport,
  AuthorRequest,
  Draft,
  Match,
  Mode,
  Preview,
  Survey,
} from '../contract.js';
import { Changes } from './changes.js';
import { Homes } from './homes.js';
import { Overlay } from './overlay.js';
import { pointing } from './pointing.js';
import { hearPresses } from './presses.js';
import { propose } from './propose.js';
import { Recording } from './recording.js';
import { previewOf } from './scratch.js';
import type { Subject } from './subject.js';
import { Surveyor } from './survey.js';
import { fits, queryAll, treesOf } from './tree.js';
import { TrialRun } from './trial-run.js';

/** A page that changes is read again this often, or less if reading would take over a twentieth of the time. */
const READ_MS = 1000;
/** DevTools can close without a word, so a panel that has not asked for this long is taken to be gone. */
const LEASE_MS = 5000;

/** Answers the Author view. The drafts are the panel's: the page has one only while it is tried. */
export class Workbench {
  readonly #surfaces: () => readonly PlingSurface[];
  readonly #overlay = new Overlay();
  readonly #inspectors = new Map<PlingSurface, Inspector | undefined>();
  readonly #surveyor = new Surveyor();
  #mode: Mode = 'idle';
  #stopHearing?: () => void;
  #recording?: Recording;
  #run?: TrialRun;
  #changes?: Changes;
  #proposal?: AuthorReport['proposal'];
  #error?: string;
  #read?: { survey: Survey; until: number };
  /** `of` is its drafts as text, and `survey` the one that stood when it was made. */
  #previewed?: { preview?: Preview; of: string; survey?: Survey };
  #lease?: ReturnType<typeof setTimeout>;

  constructor(surfaces: () => readonly PlingSurface[]) {
    this.#surfaces = surfaces;
  }

  get #homes(): Homes {
    return new Homes(this.#surfaces());
  }

  ask(request: AuthorRequest): AuthorReport {
    clearTimeout(this.#lease);
    if (request.type === 'close') this.#close();
    else this.#lease = setTimeout(() => this.#close(), LEASE_MS);
    if (request.type === 'look') return this.#look(request.drafts, request.kept);
    if (request.type === 'highlight') this.#highlight(request);
    if (request.type === 'cancel') this.#run?.cancel();
    // Nothing else may start during a trial: it has its rules in the index, and is using the page.
    if (!this.#run?.isRunning) {
      if (request.type === 'mode') this.#enter(request.mode);
      if (request.type === 'propose')
        this.#offer(this.#surveyor.at(request.finding)?.subject, false);
      if (request.type === 'try') this.#try(request.drafts, request.input);
    }
    return { mode: this.#mode };
  }

  #look(drafts: readonly Draft[], kept: readonly Match[]): AuthorReport {
    const of = JSON.stringify(drafts);
    // One at a time, so that the page is never held for both.
    if (!this.#run?.isRunning && !this.#surveyIfDue()) this.#previewIfDue(drafts, of);
    const [proposal, error] = [this.#proposal, this.#error];
    this.#proposal = this.#error = undefined;
    return {
      mode: this.#mode,
      steps: this.#recording?.labels,
      survey: this.#read?.survey,
      drafted: this.#surveyor.matching(kept),
      preview: of === this.#previewed?.of ? this.#previewed.preview : undefined,
      trial: this.#run?.trial,
      proposal,
      error,
    };
  }

  #surveyIfDue(): boolean {
    const began = performance.now();
    const changes = (this.#changes ??= new Changes());
    if (this.#read?.until && (began < this.#read.until || !changes.take())) return false;
    for (const tree of treesOf(document.body)) changes.watch(tree);
    const survey = this.#surveyor.survey(this.#homes, this.#inspect());
    this.#read = { survey, until: began + Math.max(READ_MS, 20 * (performance.now() - began)) };
    return true;
  }

  #previewIfDue(drafts: readonly Draft[], of: string): void {
    const survey = this.#read?.survey;
    if (of === this.#previewed?.of && survey === this.#previewed.survey) return;
    this.#previewed = { preview: drafts[0] && previewOf(drafts, this.#surfaces()), of, survey };
  }

  /** An inspector comes a moment after it is asked for, and the page is then read again. */
  #inspect(): Inspector[] {
    const inspectors = this.#inspectors;
    return this.#surfaces().flatMap((surface) => {
      if (inspectors.has(surface)) return inspectors.get(surface) ?? [];
      inspectors.set(surface, undefined);
      void surface
        .inspect(() => {})
        .then((inspector) => {
          if (!inspectors.has(surface)) return inspector.stop();
          inspectors.set(surface, inspector);
          if (this.#read) this.#read.until = 0;
        });
      return [];
    });
  }

  #enter(mode: Mode): void {
    const recorded = this.#recording?.drafts();
    if (recorded?.[0]) this.#proposal = { drafts: recorded, isPointedAt: true };
    this.#stopHearing?.();
    this.#overlay.show();
    this.#mode = mode;
    const end = (subject?: Subject): void => {
      this.#enter('idle');
      this.#offer(subject, true);
    };
    this.#recording =
      mode === 'recording' ? new Recording(this.#homes, this.#overlay, end) : undefined;
    this.#stopHearing =
      mode === 'idle' ? undefined : hearPresses(this.#recording ?? pointing(this.#overlay, end));
  }

  #offer(subject: Subject | undefined, isPointedAt: boolean): void {
    const drafts = subject?.element.isConnected ? propose(subject, this.#homes) : undefined;
    if (drafts?.[0]) this.#proposal = { drafts, isPointedAt };
    else if (drafts && isPointedAt)
      this.#error = 'That list is declared already. Point at a control in it to add a row action.';
  }

  #highlight({ finding, match }: { finding?: number; match?: Match }): void {
    if (this.#mode !== 'idle') return;
    const element = this.#surveyor.at(finding ?? 0)?.element;
    const matched = match && queryAll(match.select).filter((one) => fits(one, match));
    this.#overlay.show(matched ?? (element && [element]));
  }

  #try(drafts: readonly Draft[], input: string): void {
    this.#enter('idle');
    this.#run = new TrialRun(drafts, JSON.parse(input) as JsonObject, this.#surfaces());
    // What the call changes is read as soon as it has ended.
    if (this.#read) this.#read.until = 0;
  }

  #close(): void {
    this.#enter('idle');
    this.#run?.cancel();
    for (const inspector of this.#inspectors.values()) inspector?.stop();
    this.#inspectors.clear();
    this.#surveyor.forget();
    this.#changes?.stop();
    this.#proposal = this.#read = this.#previewed = this.#changes = undefined;
    if (!this.#run?.isRunning) this.#run = undefined;
  }
}
