import { CONCEALED } from '../core/picture.js';
import type { Execution } from '../core/receipt.js';
import type { ActionResult, InvokeResponse } from '../protocol/envelopes.js';

/** Without `evidence`, it says only whether anything changed. */
export function resultOf(execution: Execution, evidence: boolean): ActionResult {
  const bound = <Part extends { changed?: { observed: boolean } }>(part: Part): Part =>
    evidence || !part.changed ? part : { ...part, changed: { observed: part.changed.observed } };
  return 'error' in execution
    ? { error: bound(execution.error) }
    : { result: bound(execution.result) };
}

/** The verdict alone. A failure's message goes too, since it may quote the page. */
export function withoutContext(response: InvokeResponse): InvokeResponse {
  if (!response.ok || 'pending' in response.result) return response;
  const { result } = response;
  const bare =
    'error' in result
      ? { error: { ...result.error, message: CONCEALED, flow: undefined } }
      : result;
  return { ...response, result: resultOf(bare, false), after: undefined };
}
