import type { Hold } from '../budgets/memory-budget.js';
import type { Agent, PageDirectory } from '../directory.js';

/** Short of the 60 seconds after which most clients give up on a call. */
export const DEFAULT_WAIT_MS = 45_000;

export interface McpOptions {
  readonly directory: PageDirectory;
  /** Milliseconds after which a call that still waits answers `pending`. Default 45000. */
  readonly waitMs?: number;
  /** Tells the agent how the person connects a page. It ends the message of `NO_SURFACE`. */
  readonly noSurfaceHint?: (agent: Agent) => string | undefined | Promise<string | undefined>;
  /** Marks each tool as needing OAuth, which ChatGPT looks for. */
  readonly usesOAuth?: boolean;
  /** Counts the memory that is held for the request which presented this agent. */
  readonly holdOf?: (agent: Agent) => Hold;
  /** Told of each request that is refused, and of each tool call that ends in an error. */
  readonly onFailure?: (agent: Agent) => void;
  /** Faults that no answer carries, such as a message that is not JSON-RPC. */
  readonly onError?: (error: Error) => void;
}

export function report({ onError }: McpOptions, error: unknown): void {
  onError?.(error instanceof Error ? error : new Error(String(error)));
}
