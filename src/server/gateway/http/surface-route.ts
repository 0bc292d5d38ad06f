import type { ServerResponse } from 'node:http';
import { classify } from '../../../protocol/classify.js';
import { SURFACE_PROTOCOL, type SurfaceRequest } from '../../../protocol/envelopes.js';
import { isObject } from '../../../core/json.js';
import { keepForCall } from '../../budgets/catalog-shelf.js';
import { DirectoryError, type Agent } from '../../directory.js';
import { disconnectedAdvice } from '../../disconnected-advice.js';
import { listSurfaces } from '../../listed-surfaces.js';
import { tellRefusal } from '../../unsent.js';
import { httpStatusOf } from '../../../protocol/codes.js';
import { adviseOpening } from '../app-address.js';
import type { GatewayNode } from '../node.js';
import { send } from './responses.js';

/** Carries one envelope to one page. The page checks the envelope, as it does for every caller. */
export async function serveEnvelope(
  { directory, open, options, settings }: GatewayNode,
  agent: Agent,
  envelope: unknown,
  surface: string | null,
  response: ServerResponse,
): Promise<void> {
  if (!isObject(envelope) || typeof envelope.id !== 'string') {
    throw new DirectoryError('INVALID_REQUEST', 'The body must be one envelope, with a string id.');
  }
  const hold = open.holdOf(agent);
  const reply = (status: number, body: object): void => {
    const bytes = Buffer.from(JSON.stringify(body));
    hold.count(bytes.length);
    if (classify(body).code) open.noteFailure(agent);
    send(response, status, 'application/json', bytes);
  };
  const fail = (status: number, error: object): void =>
    reply(status, { protocol: SURFACE_PROTOCOL, id: envelope.id, ok: false, error });

  const pages = await directory.list(agent);
  const byId = pages.filter(({ id }) => id === surface);
  const named = byId.length ? byId : pages.filter(({ app }) => !surface || app === surface);
  const [page] = named;
  if (!page || named.length > 1) {
    const code = page ? 'AMBIGUOUS_SURFACE' : 'NO_SURFACE';
    const plain = pages.length
      ? 'Name one of the connected pages, as in ?surface=ID.'
      : 'No page is connected. Ask the user to open the app.';
    const { method, capability } = envelope;
    tellRefusal(directory, agent, pages, { method, capability, surface }, { code, message: plain });
    const hint = !pages.length && adviseOpening(agent, options, settings);
    const message =
      (!page && (await disconnectedAdvice(directory, agent, pages, surface ?? undefined))) ||
      (hint ? `No page is connected. ${hint}` : plain);
    return fail(httpStatusOf(code), { code, message, surfaces: listSurfaces(pages) });
  }

  // An agent that hangs up cancels its call.
  const hungUp = new AbortController();
  if (response.destroyed) return;
  response.once('close', () => response.writableEnded || hungUp.abort());
  const release = keepForCall(hold, pages);
  const delivery = await directory
    .call(agent, page.id, envelope as unknown as SurfaceRequest, {
      signal: hungUp.signal,
      repeatableId: true,
    })
    .finally(release);
  if (delivery.kind === 'answered') return reply(200, delivery.response);
  const { kind, code, message } = delivery;
  if (kind === 'lost') return fail(504, { code, message, outcome: 'unknown' });
  if (httpStatusOf(code) === 401) throw new DirectoryError(code, message);
  fail(httpStatusOf(code), { code, message });
}
