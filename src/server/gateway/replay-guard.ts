import { createHash } from 'node:crypto';
import { SURFACE_PROTOCOL, type InvokeRequest } from '../../protocol/envelopes.js';
import type { Agent, Delivery } from '../directory.js';
import type { Backend } from './backend.js';
import { notSent } from './refusal.js';

/**
 * A page knows the ids and keys that it has seen, but not those of the same user's page on another
 * device. So a retry goes to another page only if that page has the first call's outcome.
 */
export async function invokeOnce(
  backend: Backend,
  agent: Agent,
  pageId: string,
  request: InvokeRequest,
  send: () => Promise<Delivery>,
): Promise<Delivery> {
  const handle = request.key === undefined ? { request: request.id } : { key: request.key };
  const name = createHash('sha256')
    .update(JSON.stringify([agent.userId, agent.agentId, request.capability, handle]))
    .digest('base64url');
  let holder: string | undefined;
  try {
    holder = await backend.reserve(name, pageId);
  } catch (error) {
    return notSent(error);
  }
  if (holder !== undefined && holder !== pageId) {
    const lookUp = await backend.directory.call(agent, pageId, {
      protocol: SURFACE_PROTOCOL,
      id: `${request.id}:look-up`,
      method: 'result',
      input: handle,
      wait: 0,
    });
    if (lookUp.kind === 'not-sent') return lookUp;
    if (lookUp.kind === 'lost' || !lookUp.response.ok) {
      // Not a plain failure: the first call may well have had its effect.
      const message =
        `This call was sent to page ${holder} before, and may have run there. ` +
        'Check the state, and use a new key or id to run it here.';
      return { kind: 'lost', code: 'REPLAY_DETECTED', message };
    }
  }
  const delivery = await send();
  if (holder === undefined && neverStarted(delivery)) await backend.release(name).catch(() => {});
  return delivery;
}

function neverStarted(delivery: Delivery): boolean {
  return delivery.kind === 'not-sent' || (delivery.kind === 'answered' && !delivery.response.ok);
}
