import type { ListSummary } from '../../src/protocol/envelopes.js';
import type { TraceSlice } from '../../src/trace/buffer.js';
import type { Payload } from '../../src/trace/event.js';
import type { AuthorReport, AuthorRequest } from '../author/contract.js';

/** Where a page keeps its one recorder: `window[Symbol.for(RECORDER_KEY)]`. */
export const RECORDER_KEY = 'pling.devtools/1';

export interface SurfaceSummary {
  readonly name: string;
  readonly status: string;
}

/** What a copied command or test needs, to make a call where it was made. Each part may be unknown. */
export interface CallTarget {
  readonly app?: string;
  /** The HTTP address under which the gateway has its routes. */
  readonly gateway?: string;
  /** The shadow hosts around the surface, outermost first: each one's tag, and its place among such. */
  readonly hosts?: readonly (readonly [tag: string, position: number])[];
  /** Its place among the surfaces of its tree that have its `app`. */
  readonly position?: number;
  /** The caller's scope, if that is a list. */
  readonly scope?: readonly string[];
}

export interface Poll extends TraceSlice {
  /** Differs for each page load. Event numbers hold within one epoch. */
  readonly epoch: string;
  readonly paused: boolean;
  readonly keep: boolean;
  readonly surfaces: readonly SurfaceSummary[];
  /** The sessions that have called since the page loaded. */
  readonly callers: readonly string[];
  /** A call waits for the page's own `confirm`, whose prompt the panel might cover. */
  readonly prompting: boolean;
}

/** Whose eyes to look through. Without `caller`, those of the page's own script. */
export interface Viewpoint {
  readonly surface: string;
  readonly caller?: string;
}

export interface CapabilityReport {
  readonly id: string;
  /** Absent for one that only another screen can declare. */
  readonly declared?: boolean;
  readonly exposed: boolean;
  readonly inScope: boolean;
  readonly available: boolean;
  /** Why the caller cannot use it now. */
  readonly reason?: string;
  /** Why a call will fail, unless filling its form mends that. */
  readonly doubt?: string;
  readonly description?: string;
  readonly effect?: string;
  readonly confirm?: string;
  readonly steps?: readonly string[];
  readonly handoff?: string;
  readonly offers?: readonly string[];
  /** The capability that leads to it. */
  readonly via?: string;
  /** The selector of the `<pling-declare>` that declares it, or its first step. */
  readonly selector?: string;
  /** JSON text. */
  readonly schema?: string;
  /** JSON text. */
  readonly tool?: string;
}

export interface ContextQuery {
  readonly query?: string;
  readonly offset?: number;
  /** A new value has the servers of lists asked again. */
  readonly round?: number;
}

export interface RecordWindow {
  readonly offset: number;
  readonly limit: number;
  readonly returned: number;
  readonly total: number;
  readonly next?: number;
}

export type ContextReport =
  | {
      readonly description: Payload;
      readonly forAgent: Payload;
      readonly window?: RecordWindow;
      readonly partial: readonly ListSummary[];
      /** When the servers of its lists answered, if it has such lists. */
      readonly searchedAt?: number;
      /** They have yet to answer this query, so their records are those of the last, or absent. */
      readonly searching?: boolean;
    }
  | { readonly error: string };

export interface Problem {
  readonly surface: string;
  readonly code: string;
  readonly message: string;
  readonly fix: string;
  /** The opening tag of the element at fault. */
  readonly element?: string;
  /** The opening tags of the other elements involved, and how many more there are. */
  readonly others?: readonly string[];
  readonly unlisted?: number;
  /** For `highlight`: the position among the surface's diagnostics. */
  readonly index?: number;
  /** For `highlight`, of a mistake that a call brought to light. */
  readonly capability?: string;
}

export type HighlightTarget = {
  readonly surface: string;
  /** Scrolls it to the middle of the page, and not just into view. */
  readonly reveal?: boolean;
} & (
  | {
      readonly capability: string;
      /** Stands in while the capability has no element. */ readonly via?: string;
    }
  | {
      readonly problem: number;
      /** Which of its elements. Default: the first. */ readonly element?: number;
    }
);

/** Synchronous and JSON throughout, because the extension calls it by evaluating an expression. */
export interface RecorderApi {
  poll(epoch: string, cursor: number): Poll;
  setPaused(paused: boolean): void;
  setKeep(keep: boolean): void;
  clear(): void;
  capabilities(viewpoint: Viewpoint): CapabilityReport[];
  context(viewpoint: Viewpoint, query: ContextQuery): ContextReport;
  problems(): Problem[];
  /** Returns why nothing was sent, if so. */
  resend(viewpoint: Viewpoint, envelope: string): string | undefined;
  target(viewpoint: Viewpoint): CallTarget;
  highlight(target: HighlightTarget | null): void;
  author(request: AuthorRequest): AuthorReport;
}

/** The panel's way to the recorder: a direct call in the page, `eval` from the extension. */
export interface PageLink {
  ask<Method extends keyof RecorderApi>(
    method: Method,
    ...args: Parameters<RecorderApi[Method]>
  ): Promise<ReturnType<RecorderApi[Method]>>;
}
