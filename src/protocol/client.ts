import { CallError } from '../core/call-error.js';
import type { JsonObject } from '../core/json.js';
import { toAgentResult, type AgentResult } from './agent-result.js';
import {
  SURFACE_PROTOCOL,
  type DescribeInput,
  type DescribeResponse,
  type Description,
  type InvokeResponse,
  type ResultRequest,
  type SurfaceRequest,
  type SurfaceResponse,
} from './envelopes.js';

type Send = (request: SurfaceRequest) => Promise<SurfaceResponse>;

/** Names a call for `result`. */
export type CallHandle = ResultRequest['input'];

/** `ok` is true only if the action happened, whichever shape the failure had. */
export type CallResult = AgentResult & {
  readonly ok: boolean;
  readonly call: CallHandle;
  /** Absent when the transport failed. */
  readonly response?: InvokeResponse;
};

export interface InvokeOptions {
  /** A retry under the same key has no second effect. */
  readonly key?: string;
  /** Milliseconds after which to answer `pending`. */
  readonly wait?: number;
}

export interface SurfaceClient {
  /** Rejects with a `CallError` when the surface refuses. */
  describe(input?: DescribeInput): Promise<Description>;
  invoke(capability: string, input?: JsonObject, options?: InvokeOptions): Promise<CallResult>;
  result(call: CallHandle, options?: Pick<InvokeOptions, 'wait'>): Promise<CallResult>;
}

/** A client of a surface, or of any function that carries an envelope to one. */
export function createSurfaceClient(target: Send | { handle: Send }): SurfaceClient {
  const send: Send = (request) =>
    typeof target === 'function' ? target(request) : target.handle(request);
  const prefix = crypto.getRandomValues(new Uint8Array(8)).join('');
  let sent = 0;
  const envelope = (): Pick<SurfaceRequest, 'protocol' | 'id'> => ({
    protocol: SURFACE_PROTOCOL,
    id: `req_${prefix}_${++sent}`,
  });

  async function settle(request: SurfaceRequest, call: CallHandle): Promise<CallResult> {
    try {
      const response = (await send(request)) as InvokeResponse;
      const result = toAgentResult(response, request);
      return { ...result, ok: result.status === 'done', call, response };
    } catch (error) {
      const message = `No answer came (${String(error)}), so it may have run. Look up its result.`;
      return { status: 'unknown', code: 'TRANSPORT_FAILED', message, ok: false, call };
    }
  }

  return {
    async describe(input) {
      const response = (await send({
        ...envelope(),
        method: 'describe',
        input,
      })) as DescribeResponse;
      if (!response.ok) throw new CallError(response.error.code, response.error.message);
      return response.result;
    },
    invoke(capability, input, { key, wait } = {}) {
      const request = { ...envelope(), method: 'invoke', capability, input, key, wait } as const;
      return settle(request, key === undefined ? { request: request.id } : { key });
    },
    result: (call, { wait } = {}) =>
      settle({ ...envelope(), method: 'result', input: call, wait }, call),
  };
}
