import { httpStatusOf } from '../../protocol/codes.js';
import type { Refusal } from '../refusal.js';

export interface Failure {
  /** Normally `NAME: explanation`. */
  readonly error: string;
  /** An HTTP status. */
  readonly code: number;
  /** Only when the gate refused. */
  readonly jsonrpc?: { readonly code: number; readonly message: string };
  /** Only with 401. */
  readonly authDiscoveryUrl?: string;
  /** Seconds. */
  readonly retryAfter?: number;
}

export type Envelope = { readonly result: unknown } | Failure;

/** By HTTP status. Any other is an internal error. */
const JSON_RPC_CODES: Readonly<Record<number, number>> = {
  400: -32602,
  401: -32001,
  403: -32002,
  404: -32601,
  429: -32003,
};

export function gateFailure(code: number, error: string): Failure {
  const failure = {
    error,
    code,
    jsonrpc: { code: JSON_RPC_CODES[code] ?? -32603, message: error },
  };
  return code === 503 ? { ...failure, retryAfter: 30 } : failure;
}

export function bridgeFailure({ code, message }: Refusal): Failure {
  const status = httpStatusOf(code);
  // Here it is the page's session that ended, and a 401 would blame the caller's token.
  return { error: `${code}: ${message}`, code: status === 401 ? 503 : status };
}
