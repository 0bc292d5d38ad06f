import { isObject } from '../../core/json.js';
import type { SurfaceRequest, SurfaceResponse } from '../../protocol/envelopes.js';
import type { OutgoingCall, Reply } from '../bridge/open-calls.js';
import { followLoads, waitOf, type PageRoute } from '../bridge/page-loads.js';
import { HANDLE_ID, toDelivery } from '../bridge/surface-call.js';
import type { PageSeat, SeatedPage } from './page-seat.js';

/** Sends a call to its page. One for a surface is followed into the page's next document. */
export async function deliver(
  seat: PageSeat,
  first: SeatedPage,
  outgoing: OutgoingCall,
): Promise<Reply> {
  const [envelope, ...facts] = outgoing.args;
  if (outgoing.opaqueActionId !== HANDLE_ID || !isObject(envelope) || first.headless) {
    return first.attachment.calls.start(outgoing);
  }
  const request = envelope as unknown as SurfaceRequest;
  let page = first;
  const route: PageRoute = {
    async send(next, { onPending }) {
      const args = [next, ...facts];
      const waitMs = waitOf(next);
      const reply = await page.attachment.calls.start({ ...outgoing, args, waitMs, onPending });
      // The answer to a look-up is rewritten, so it is checked. Any other is passed on as it is.
      if (reply.kind !== 'result' || next.method !== request.method) return toDelivery(next, reply);
      return { kind: 'answered', response: reply.result as SurfaceResponse };
    },
    async awaitReturn() {
      const successor = await seat.successor(page, outgoing.signal);
      if ('code' in successor) return successor;
      page = successor;
      return undefined;
    },
  };
  const delivery = await followLoads(route, request);
  return delivery.kind === 'answered' ? { kind: 'result', result: delivery.response } : delivery;
}
