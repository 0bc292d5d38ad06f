// The requests of a browser and of an OAuth client, written out so that a test can bend any one.
import { createHash, randomUUID } from 'node:crypto';
import { expect, onTestFinished, vi } from 'vitest';
import { WHO } from '../gateway/harness.js';

export const CALLBACK = 'https://agent.example/callback';

/** Every request goes to the app's own socket, whatever public address it names. */
function at(app, address) {
  const { pathname, search } = new URL(address, app.issuer);
  return app.origin + pathname + search;
}

/** Keeps cookies, and follows redirects for as long as they stay within the gateway. */
export function browserOf(app, user) {
  const cookies = new Map(user ? [['user', user]] : []);
  async function go(address, init = {}) {
    const cookie = [...cookies].map((pair) => pair.join('=')).join('; ');
    const headers = { accept: 'text/html', cookie, ...init.headers };
    const response = await fetch(at(app, address), { ...init, headers, redirect: 'manual' });
    for (const line of response.headers.getSetCookie()) {
      cookies.set(...line.split(';')[0].split('='));
    }
    const { status } = response;
    const text = await response.text();
    const location = response.headers.get('location');
    const next = location ? new URL(location, app.issuer) : undefined;
    if (next?.href.startsWith(`${app.issuer}/oauth/`)) return go(next.href);
    return { status, headers: response.headers, text, address, sentTo: next };
  }
  return {
    cookies,
    go,
    /** Submits the consent page, by default with the boxes that it came with. */
    answer(page, { scope = tickedOn(page), headers, ...fields } = {}) {
      const proof = /name="proof" value="(.*?)"/.exec(page.text)?.[1];
      const body = new URLSearchParams({ proof, answer: 'allow', ...fields });
      for (const name of scope) body.append('scope', name);
      const origin = new URL(app.issuer).origin;
      return go(page.address, { method: 'POST', body, headers: { origin, ...headers } });
    },
  };
}

export const tickedOn = (page) =>
  [...page.text.matchAll(/name="scope" value="(.*?)" checked/g)].map(([, name]) => name);

async function post(app, path, body, headers) {
  const response = await fetch(`${app.base}/oauth/${path}`, { method: 'POST', body, headers });
  const text = await response.text();
  return { status: response.status, headers: response.headers, ...(text && JSON.parse(text)) };
}

const formOf = (fields) =>
  new URLSearchParams(Object.entries(fields).filter(([, value]) => value !== undefined));

export function register(app, metadata) {
  const body = JSON.stringify({
    client_name: 'Helper',
    redirect_uris: [CALLBACK],
    token_endpoint_auth_method: 'none',
    ...metadata,
  });
  return post(app, 'register', body, { 'content-type': 'application/json' });
}

/** `credentials` gives more fields for each request to the token endpoint. */
export function clientOf(
  app,
  client_id,
  {
    redirect_uri = CALLBACK,
    credentials,
    headers,
    code_verifier = randomUUID() + randomUUID(),
  } = {},
) {
  const { resource } = app;
  const send = async (path, fields) =>
    post(app, path, formOf({ client_id, ...(await credentials?.()), ...fields }), headers);
  const client = {
    id: client_id,
    code_verifier,
    authorizeUrl: (params) =>
      `${app.issuer}/oauth/authorize?${formOf({
        response_type: 'code',
        client_id,
        redirect_uri,
        resource,
        state: 'the state',
        code_challenge: createHash('sha256').update(code_verifier).digest('base64url'),
        code_challenge_method: 'S256',
        ...params,
      }).toString()}`,
    async code(user = 'north', params?, answer?) {
      const browser = browserOf(app, user);
      const page = await browser.go(client.authorizeUrl(params));
      expect(page.status, page.sentTo?.href ?? page.text.split('<main>')[1]).toBe(200);
      return (await browser.answer(page, answer)).sentTo.searchParams.get('code');
    },
    redeem: (code, fields?) =>
      send('token', {
        grant_type: 'authorization_code',
        code,
        code_verifier,
        redirect_uri,
        resource,
        ...fields,
      }),
    refresh: ({ refresh_token }, fields?) =>
      send('token', { grant_type: 'refresh_token', refresh_token, resource, ...fields }),
    giveUp: (token) => send('revoke', { token }),
    async signIn(...consent) {
      const tokens = await client.redeem(await client.code(...consent));
      expect(tokens.status, tokens.error_description).toBe(200);
      return tokens;
    },
  };
  return client;
}

export const newClient = async (app, metadata?) =>
  clientOf(app, (await register(app, metadata)).client_id);

/** The code with which a token's call is refused, or `ok`. */
export async function verdictOn(app, { access_token }, call = WHO) {
  return (await app.post(access_token, call)).code ?? 'ok';
}

/** Answers for these addresses from memory, and returns the list of those that were asked for. */
export function publish(documents) {
  const asked = [];
  const realFetch = globalThis.fetch;
  const spy = vi.spyOn(globalThis, 'fetch').mockImplementation(async (address, init) => {
    if (new Request(address).url.startsWith('http://127.0.0.1:')) return realFetch(address, init);
    asked.push(address);
    const document = documents[address] ?? new Response(null, { status: 404 });
    return document instanceof Response ? document : Response.json(document);
  });
  onTestFinished(() => spy.mockRestore());
  return asked;
}

/** Moves the clock of this process, which is also the gateway's. */
export function advance(ms) {
  const now = Date.now() + ms;
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true, now });
  vi.setSystemTime(now);
  onTestFinished(() => {
    vi.useRealTimers();
  });
}
