import type { InvokeRequest, InvokeResponse, ResultRequest } from './envelopes.js';

// A call that loads a page is finished by the new page, which a transport must ask for the outcome.

/** The page loads that one request is followed across, so that a page which keeps loading ends it. */
export const MAX_LOADS = 10;

/** Asks the new page about `request`, which has used `waitedMs` of its `wait`. */
export function lookUpAfterLoad(
  request: InvokeRequest | ResultRequest,
  id: string,
  waitedMs: number,
): ResultRequest {
  const { protocol, wait } = request;
  const input =
    request.method === 'result'
      ? request.input
      : request.key === undefined
        ? { request: request.id }
        : { key: request.key };
  return { protocol, id, method: 'result', input, wait: wait && Math.max(0, wait - waitedMs) };
}

/** The new page's response, as the answer to `request` itself. */
export function answerAfterLoad(
  { id, method }: InvokeRequest | ResultRequest,
  response: InvokeResponse,
): InvokeResponse {
  // The call had started, whatever kept the look-up from its outcome.
  if (!response.ok) return { ...response, id, error: { ...response.error, outcome: 'unknown' } };
  // An invoke hears of its outcome for the first time, though the page gave it to a look-up.
  const { replayed, ...first } = response;
  return { ...first, id, ...(replayed && method === 'result' && { replayed }) };
}
