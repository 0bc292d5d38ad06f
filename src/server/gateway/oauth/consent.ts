import { createHmac } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import type Provider from 'oidc-provider';
import {
  errors,
  type Grant as ProviderGrant,
  type Interaction,
  type KoaContextWithOIDC,
} from 'oidc-provider';
import { DirectoryError } from '../../directory.js';
import { within } from '../../within.js';
import { readForm } from '../http/body.js';
import type { HttpContext } from '../http/route.js';
import { hostOf, nameOf } from './clients.js';
import { LAPSED } from './explain.js';
import type { Grant } from './grants.js';
import { sendPage } from './pages.js';
import { anotherAccount, type Person } from './person.js';
import type { OAuthParts } from './parts.js';
import { oauthScopeOf } from './scope.js';

export const CONSENT_PATH = '/oauth/consent';
const MAX_LOGINS = 5;

/** A sign-in's id is a secret of the browser that began it, and the rest is derived from that. */
const derive = (uid: string, purpose: string): string =>
  createHmac('sha256', uid).update(purpose).digest('base64url').slice(0, 22);

/** One path for each sign-in, so that each has its own cookie. The app's login page gets to see it. */
export function consentPath(uid: string): string {
  return `${CONSENT_PATH}/${derive(uid, 'path')}`;
}

/** Shows the consent page to whoever is signed in, and takes their answer. */
export async function serveConsent(
  { request, response }: HttpContext,
  provider: Provider,
  parts: OAuthParts,
): Promise<void> {
  const { settings, ledger, pages } = parts;
  const form = request.method === 'POST' ? await readForm(request, settings.limits) : undefined;
  const signIn = await provider.interactionDetails(request, response).catch(throwIfLapsed);
  const person = await parts.findPerson(request);
  if (!person) {
    await countLogin(signIn, parts);
    const loginUrl = pages.loginUrl(provider.issuer + consentPath(signIn.uid));
    return redirect(response, await within(settings.limits.securityHookTimeoutMs, loginUrl));
  }
  await bindTo(person, signIn);

  const proof = derive(signIn.uid, 'form');
  const params = signIn.params as { client_id: string; redirect_uri: string; scope?: string };
  const names = [...settings.scopes.keys()];
  const among = (given: readonly string[]): string[] =>
    names.filter((name) => given.includes(name));

  async function show(ticked: readonly string[], problem?: string): Promise<void> {
    const client = await provider.Client.find(params.client_id).catch(throwIfLapsed);
    if (!client) throw lapsed();
    const page = pages.consent(provider.issuer, {
      agentName: nameOf(client),
      publisher: URL.parse(client.clientId)?.host,
      redirectUri: params.redirect_uri,
      account: person!.name ?? undefined,
      ticked,
      proof,
      problem,
    });
    sendPage(response, problem ? 422 : 200, page);
  }

  if (!form) {
    const asked = among(params.scope?.split(' ') ?? []);
    const held = await ledger.grants.heldAtStepUp(person.userId, params.client_id);
    return show(asked.length ? [...held, ...asked] : names);
  }

  if (form.proof !== proof) {
    throw new DirectoryError(
      'ORIGIN_NOT_ALLOWED',
      'That answer did not come from the consent page.',
    );
  }
  const scope = names.length ? among([form.scope ?? []].flat()) : '*';
  if (!form.answer) return show([scope].flat(), 'Nothing is decided until you press a button.');
  const allowed = form.answer === 'allow';
  if (allowed && scope.length === 0) return show([], 'Tick at least one, or deny the request.');
  signIn.result = allowed
    ? { login: { accountId: person.userId, remember: false }, consent: { scope } }
    : { error: 'access_denied', error_description: 'the user denied the request' };
  await signIn.persist().catch(throwIfLapsed);
  redirect(response, signIn.returnTo);
}

/** Ends the endless redirects of a login page that knows the person when `currentUser` does not. */
async function countLogin(signIn: Interaction, { telemetry }: OAuthParts): Promise<void> {
  const { details } = signIn.prompt;
  const logins = Number(details.logins ?? 0);
  if (logins >= MAX_LOGINS) {
    telemetry.log.warn(
      'currentUser finds nobody after the login page. If it reads a session, run that middleware before the gateway.',
    );
    throw new DirectoryError(
      'INVALID_REQUEST',
      'The app did not find you signed in. Sign in to it in another tab, then reload this page.',
    );
  }
  details.logins = logins + 1;
  await signIn.persist().catch(throwIfLapsed);
}

/** A sign-in belongs to the first user who saw it. */
async function bindTo({ userId }: Person, signIn: Interaction): Promise<void> {
  const { details } = signIn.prompt;
  if (details.shownTo === userId) return;
  if (details.shownTo !== undefined) throw anotherAccount();
  details.shownTo = userId;
  await signIn.persist().catch(throwIfLapsed);
}

/** Makes the grant, when the browser comes back with the person's answer. That happens only once. */
export async function grantFor(
  { oidc, req }: KoaContextWithOIDC,
  { ledger, findPerson, telemetry }: OAuthParts,
): Promise<ProviderGrant | undefined> {
  const { scope } = oidc.result!.consent as Pick<Grant, 'scope'>;
  const { accountId: userId } = oidc.account!;
  if ((await findPerson(req))?.userId !== userId) throw anotherAccount();
  const { agentId, sessionId } = await ledger.grants.create({
    userId,
    scope,
    agentId: oidc.client!.clientId,
    name: nameOf(oidc.client!),
    host: hostOf(oidc.params!.redirect_uri as string),
    resources: Object.keys(oidc.resourceServers!),
  });
  telemetry.audit?.({ event: 'session-created', userId, agentId, sessionId });
  // The person's choice takes the place of what the client asked for.
  oidc.params!.scope = oauthScopeOf(scope);
  return oidc.provider.Grant.find(sessionId);
}

function redirect(response: ServerResponse, location: string): void {
  response.writeHead(303, { location, 'cache-control': 'no-store', 'content-length': 0 }).end();
}

function lapsed(): DirectoryError {
  return new DirectoryError('INVALID_REQUEST', LAPSED);
}

/** Turns what the library throws back into a refusal of the gateway's. */
function throwIfLapsed(error: unknown): never {
  if (!(error instanceof errors.OIDCProviderError)) throw error;
  throw error.cause instanceof DirectoryError ? error.cause : lapsed();
}
