import { execFileSync } from 'node:child_process';
import dns from 'node:dns';
import { once } from 'node:events';
import { createServer } from 'node:https';
import ipaddr from 'ipaddr.js';
import { expect, onTestFinished, test, vi } from 'vitest';
import { isPublicAddress } from '../../../src/server/gateway/oauth/public-fetch.js';
import { listenOn, startApp } from './app.js';
import { advance, browserOf, CALLBACK, clientOf, publish, register } from './by-hand.js';

const DOCUMENT = 'https://assistant.example/client.json';
const described = (rest?) => ({ client_id: DOCUMENT, redirect_uris: [CALLBACK], ...rest });
const visit = (app, id) => browserOf(app, 'north').go(clientOf(app, id).authorizeUrl());

/** A server of the test's own, which stands for a private service. Every name resolves to it. */
async function privateService() {
  const { server } = await listenOn(() => {});
  const service = { port: server.address().port, connections: 0 };
  server.on('connection', () => service.connections++);
  const { lookup } = dns;
  const spy = vi
    .spyOn(dns, 'lookup')
    .mockImplementation((_name, ...rest) => lookup('127.0.0.1', ...rest));
  onTestFinished(() => spy.mockRestore());
  return service;
}

test.for([
  '127.0.0.1',
  'localhost',
  'a.localhost',
  '2130706433',
  '0x7f.1',
  '[::ffff:127.0.0.1]',
  'inner.example',
])('no connection is made for a document at %s', async (host) => {
  const [app, service] = [await startApp(), await privateService()];
  expect((await visit(app, `https://${host}:${service.port}/client.json`)).status).toBe(400);
  expect(service.connections).toBe(0);
  expect(app.logs.join('')).toContain('no public address');
});

test.for([
  ['https://inner.example', 'no public address'],
  ['http://127.0.0.1', 'not an https address'],
])('nor for a client’s keys at %s', async ([origin, reason]) => {
  const [app, service] = [await startApp(), await privateService()];
  const { client_id } = await register(app, {
    token_endpoint_auth_method: 'private_key_jwt',
    jwks_uri: `${origin}:${service.port}/keys`,
    sector_identifier_uri: `https://inner.example:${service.port}/sector`,
  });
  const part = (json) => Buffer.from(JSON.stringify(json)).toString('base64url');
  const claims = { iss: client_id, sub: client_id, aud: app.issuer, jti: 'a', exp: 2e9 };
  const refused = await clientOf(app, client_id).redeem('code', {
    client_assertion_type: 'urn:ietf:params:oauth:client-assertion-type:jwt-bearer',
    client_assertion: `${part({ alg: 'RS256' })}.${part(claims)}.AAAA`,
  });
  expect(refused.error).toMatch(/^invalid_client/);
  expect(service.connections).toBe(0);
  expect(app.logs.join('')).toContain(reason);
});

test('a document is fetched over TLS from an address that counts as public', async () => {
  const make = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=a -keyout -';
  const pem = execFileSync('openssl', make.split(' '), { stdio: 'pipe' });
  const server = createServer({ key: pem, cert: pem }, ({ headers }, response) => {
    const client_id = `https://${headers.host}/client.json`;
    response.end(JSON.stringify(described({ client_id, client_name: headers['user-agent'] })));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const app = await startApp();
  await privateService();
  const range = vi.spyOn(ipaddr.IPv4.prototype, 'range').mockReturnValue('unicast');
  vi.stubEnv('NODE_TLS_REJECT_UNAUTHORIZED', '0');
  onTestFinished(() => {
    range.mockRestore();
    vi.unstubAllEnvs();
    server.close().closeAllConnections();
  });
  const { text } = await visit(
    app,
    `https://assistant.example:${server.address().port}/client.json`,
  );
  expect(text).toContain('<bdi>pling-elements</bdi> wants');
});

test('only unicast addresses on the internet count as public', () => {
  const inner = [
    '10.1.2.3',
    '172.16.0.1',
    '192.168.1.1',
    '169.254.1.1',
    '100.64.0.1',
    '0.0.0.0',
    '224.0.0.1',
  ];
  const inner6 = [
    '::',
    '::1',
    'fd00::1',
    'fe80::1',
    '::ffff:10.0.0.1',
    '64:ff9b::a00:1',
    '2002:a00:1::',
    '::a00:1',
  ];
  expect([...inner, ...inner6].filter(isPublicAddress)).toEqual([]);
  expect(['93.184.215.14', '2606:2800:21f::1'].filter(isPublicAddress)).toHaveLength(2);
});

test.for([
  ['redirects', Response.redirect('https://inner.example/client.json')],
  ['names another client', described({ client_id: 'https://other.example/client.json' })],
  ['is too large', described({ client_name: 'x'.repeat(17_000) })],
  ['is not JSON', new Response('<html>')],
])('a document that %s is refused', async ([, document]) => {
  const app = await startApp();
  const asked = publish({ [DOCUMENT]: document });
  const { status, text } = await visit(app, DOCUMENT);
  expect([status, text]).toEqual([400, expect.stringContaining('metadata document')]);
  expect(new Set(asked)).toEqual(new Set([DOCUMENT]));
});

test('the consent page says where the name comes from', async () => {
  const app = await startApp();
  publish({ [DOCUMENT]: described({ client_name: 'Helper' }) });
  expect((await visit(app, DOCUMENT)).text).toContain('name comes from assistant.example');
});

test('while a document cannot be read, its client is told to try again and loses nothing', async () => {
  const app = await startApp();
  const documents = { [DOCUMENT]: described() };
  publish(documents);
  const client = clientOf(app, DOCUMENT);
  const tokens = await client.signIn();
  advance(3_600_000);
  documents[DOCUMENT] = new Response(null, { status: 502 });
  expect(await client.refresh(tokens)).toMatchObject({
    status: 503,
    error: 'temporarily_unavailable',
  });
  documents[DOCUMENT] = described();
  expect((await client.refresh(tokens)).status).toBe(200);
});

test('an address can have only so many documents fetched', async () => {
  const app = await startApp({ limits: { registrationsPerMinute: 1 } });
  const asked = publish({});
  let answer;
  for (let n = 0; n < 11; n++) answer = await clientOf(app, `${DOCUMENT}?${n}`).redeem('code');
  expect(answer).toMatchObject({ status: 429, error: 'too_many_requests' });
  expect(asked).toHaveLength(10);
});
