import {
  SURFACE_PROTOCOL,
  type InvokeRequest,
  type ResultRequest,
  type Success,
} from './envelopes.js';

// A call that loads a page is finished by the new page, which a transport must ask for the outcome.

/** The most page loads across which one request is followed, since a page may reload for ever. */
export const MAX_LOADS = 8;

/** The request, named `id`, that asks the new page about the call that `request` waited for. */
export function lookUpOf(request: InvokeRequest | ResultRequest, id: string): ResultRequest {
  if (request.method === 'result') return { ...request, id };
  const input = request.key ? { key: request.key } : { request: request.id };
  return { protocol: SURFACE_PROTOCOL, id, method: 'result', input };
}

/**
 * The new page's response as the answer to request `id`. A look-up is always told `replayed`, which
 * is true only of a request that did not begin the call.
 */
export function asAnswerTo<Result>(
  id: string,
  { replayed, ...response }: Success<Result>,
  joined: boolean,
): Success<Result> {
  return { ...response, id, ...(joined && replayed && { replayed }) };
}
