import type { AnswerFate } from './answer-fates.js';

/** One invocation, as the action that serves it sees it. */
export interface BridgeCall {
  readonly id: string;
  /** Aborts when the server cancels the call, and never because the connection was lost. */
  readonly signal: AbortSignal;
  /** Unix milliseconds on this clock, after which the server no longer wants the call to start. */
  readonly deadline: number | undefined;
  /** Tells the server that the call waits, as for a person, so that it does not time out. */
  readonly pending: (stage: string, replayed?: boolean) => void;
  /** @internal Call it before answering. Its result says whether the answer reached the agent. */
  readonly trackAnswer: () => () => AnswerFate;
}

/** What a page offers on the bridge. Each table is keyed by opaque id. */
export interface AgentDispatcher {
  readonly tag: string;
  readonly actions: Record<string, (args: unknown[], call: BridgeCall) => unknown>;
  readonly reads: Record<string, () => unknown>;
  readonly writes: Record<string, (value: unknown) => void>;
}
