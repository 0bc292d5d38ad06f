import type { Description, InvokeResponse } from '../../surface/protocol.js';

export function toAgentResult(response: InvokeResponse): { status: string } {
  if (!response.ok) return { status: 'failed', ...response.error };
  const { result, after } = response;
  if ('pending' in result) return { status: 'pending' };
  if ('error' in result) {
    return { status: result.error.unknown ? 'unknown' : 'failed', ...result.error };
  }
  return Object.assign({ status: 'done' }, { data: result.result.data }, after);
}

export function toAgentDescription(description: Description): object {
  return description;
}
