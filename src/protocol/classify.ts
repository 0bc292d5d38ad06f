import type { CodeThatRan } from './codes.js';

/** What an agent is told of its call. */
export type Status = 'done' | 'pending' | 'failed' | 'unknown';

/**
 * How far one request got. `failed` had started, `refused` never reached its handler, and
 * `protocol` never reached an action.
 */
export type Outcome = 'done' | 'pending' | 'unknown' | 'failed' | 'refused' | 'protocol';

export interface Classification {
  /**
   * Speaks for the whole call, so it is `unknown` for a refused retry or look-up, whose own
   * `outcome` is `protocol`.
   */
  readonly status: Status;
  readonly outcome: Outcome;
  readonly code?: string;
}

/** The parts of a request that bear on its answer. Without them, it is an invoke with no key. */
export interface Asked {
  readonly method?: unknown;
  readonly key?: unknown;
}

// These two repeat parts of the table of codes, so that a page need not load it. Their types make
// the compiler check them against it.
const IN_DOUBT: Record<CodeThatRan<'maybe'>, 1> = {
  BRIDGE_ACTION_FAILED: 1,
  BRIDGE_RESULT_WITHHELD: 1,
  FRAME_INVALID: 1,
  HANDLER_TIMEOUT: 1,
  INTERNAL_ERROR: 1,
  NODE_LOST: 1,
  NO_OUTCOME: 1,
  OUTCOME_NOT_FOUND: 1,
  OUTCOME_RECORD_UNAVAILABLE: 1,
  OUTCOME_UNKNOWN: 1,
  REPLAY_DETECTED: 1,
  RESULT_NOT_JSON: 1,
  RESULT_TOO_LARGE: 1,
  TRANSPORT_FAILED: 1,
};
const MET_BY_EVERY_TRY: Record<CodeThatRan<'never'>, 1> = {
  BRIDGE_BAD_FRAME: 1,
  INVALID_ARGS: 1,
  INVALID_REQUEST: 1,
  KEY_CONFLICT: 1,
  MESSAGE_TOO_DEEP: 1,
  MESSAGE_TOO_LARGE: 1,
  METHOD_NOT_SUPPORTED: 1,
  PROTOCOL_VERSION_UNSUPPORTED: 1,
};

const fieldsOf = (value: unknown): Record<string, unknown> =>
  Object(value) as Record<string, unknown>;

/** The error of a response, in either of the two failure shapes. */
export function errorOf(response: unknown): unknown {
  const { error, result } = fieldsOf(response);
  return error ?? fieldsOf(result).error;
}

/** Says how a request ended. It takes any value, since a page or a trace may hold any. */
export function classify(response: unknown, { method, key }: Asked = {}): Classification {
  const { ok, result } = fieldsOf(response);
  const error = errorOf(response);
  const { code: given, started, unknown, outcome } = fieldsOf(error);
  const code = typeof given === 'string' ? given : undefined;

  if (ok === true) {
    if (!error) {
      const status = fieldsOf(result).pending ? 'pending' : 'done';
      return { status, outcome: status };
    }
    if (unknown) return { status: 'unknown', outcome: 'unknown', code };
    return { status: 'failed', outcome: started ? 'failed' : 'refused', code };
  }

  // A description has no effect to be in doubt about.
  if (method === 'describe') return { status: 'failed', outcome: 'protocol', code };
  if (outcome === 'unknown' || code === undefined || Object.hasOwn(IN_DOUBT, code)) {
    return { status: 'unknown', outcome: 'unknown', code };
  }
  // This request stopped short of the outcome record, and nobody can tell a first try from a
  // retry. So `failed` could deny an effect that stands.
  const isOpen = method === 'result' || (key && !Object.hasOwn(MET_BY_EVERY_TRY, code));
  return { status: isOpen ? 'unknown' : 'failed', outcome: 'protocol', code };
}
