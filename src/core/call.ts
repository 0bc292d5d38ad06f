import type { Stage } from './receipt.js';
import type { Allows, Session } from './session.js';

/** One invocation, as the surface hands it to the executor. */
export interface Call {
  readonly requestId: string;
  readonly capability: string;
  readonly record?: string;
  readonly session: Session | undefined;
  readonly allows: Allows;
  /** Its reason is a `CallError`. */
  readonly signal: AbortSignal;
  abort(reason: Error): void;
  enter(stage: Stage): void;
  /** Throws unless the call may still start: cancellation, deadline, session and scope. */
  check(): void;
  /** Reserves the call's key, where it has one. */
  readonly claim?: () => Promise<void>;
}

let handed: Call | undefined;

/**
 * `execute: (id, args) => executor.execute(id, args)` drops the third argument, and with it
 * cancellation and scope. So the call is also left here while `execute` runs synchronously.
 */
export function handOver<Result>(call: Call, execute: () => Result): Result {
  handed = call;
  try {
    return execute();
  } finally {
    handed = undefined;
  }
}

/** The call that was handed over, or one with no bounds for a direct use of the executor. */
export function takeCall(given: Call | undefined, capability: string): Call {
  const call = given ?? handed;
  handed = undefined;
  if (call) return call;
  const controller = new AbortController();
  return {
    requestId: '',
    capability,
    session: undefined,
    allows: () => true,
    signal: controller.signal,
    abort: (reason) => controller.abort(reason),
    enter() {},
    check: () => controller.signal.throwIfAborted(),
  };
}
