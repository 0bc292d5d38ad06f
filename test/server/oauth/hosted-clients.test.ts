import { randomUUID } from 'node:crypto';
import express from 'express';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { describe, expect, test } from 'vitest';
import { http, mcpClient } from '../gateway/harness.js';
import { startApp } from './app.js';
import { browserOf, clientOf, newClient, publish, register, verdictOn } from './by-hand.js';

// The documents are made up, after the makers' descriptions, and are served from memory.
const CLAUDE_CALLBACK = 'https://claude.ai/api/mcp/auth_callback';
const CHATGPT_CALLBACK = 'https://chatgpt.com/connector_platform_oauth_redirect';
const DOCUMENT = 'https://assistant.example/oauth/client.json';
const KEYS = 'https://assistant.example/oauth/jwks.json';

async function startPublic(options) {
  const app = await startApp({ publicUrl: 'https://app.example', ...options });
  await app.page('north');
  return app;
}

async function worksAndRefreshes(app, client, params?) {
  const first = await client.signIn('north', params);
  const { tool } = await mcpClient(app.base, first.access_token);
  expect(
    await tool('pling_invoke', { capability: 'note.add', input: { text: 'Hi' } }),
  ).toMatchObject({
    status: 'done',
  });
  const second = await client.refresh(first, { scope: params?.scope });
  expect(second).toMatchObject({ status: 200, token_type: 'Bearer', expires_in: 3600 });
  expect(second.refresh_token).not.toBe(first.refresh_token);
  expect(await verdictOn(app, second)).toBe('ok');
}

describe('discovery', () => {
  test.for(['/pling', '', '/a/b'])(
    'leads from a 401 to every endpoint, under "%s"',
    async (basePath) => {
      const app = await startPublic({ basePath });
      const get = async (address) =>
        (await http(app.origin + new URL(address, app.issuer).pathname)).json;
      const { status, headers } = await http(`${app.base}/mcp`, { body: {} });
      expect(status).toBe(401);
      expect(headers['www-authenticate']).toContain('scope="write look"');

      const resource = await get(/resource_metadata="(.*?)"/.exec(headers['www-authenticate'])[1]);
      const issuer = `https://app.example${basePath}`;
      expect(resource).toMatchObject({
        resource: `${issuer}/mcp`,
        authorization_servers: [issuer],
      });
      expect(await get('/.well-known/oauth-protected-resource')).toEqual(resource);

      const server = await get(`/.well-known/oauth-authorization-server${basePath}`);
      expect(await get(`${issuer}/.well-known/openid-configuration`)).toEqual(server);
      expect(server).toMatchObject({
        issuer,
        authorization_endpoint: `${issuer}/oauth/authorize`,
        token_endpoint: `${issuer}/oauth/token`,
        registration_endpoint: `${issuer}/oauth/register`,
        revocation_endpoint: `${issuer}/oauth/revoke`,
        code_challenge_methods_supported: ['S256'],
        grant_types_supported: ['authorization_code', 'refresh_token'],
        scopes_supported: ['write', 'look', 'offline_access'],
        client_id_metadata_document_supported: true,
        authorization_response_iss_parameter_supported: true,
        token_endpoint_auth_methods_supported: expect.arrayContaining(['none', 'private_key_jwt']),
      });
      expect(JSON.stringify(await get(server.jwks_uri))).toMatch(/^(?!.*"d":).*"crv"/);
      await worksAndRefreshes(app, await newClient(app));
    },
  );

  test('takes no address from headers that anyone can send', async () => {
    const app = await startPublic();
    const headers = { 'x-forwarded-host': 'evil.example', 'x-forwarded-proto': 'http' };
    const { text } = await http(`${app.base}/.well-known/openid-configuration`, { headers });
    expect(text).toContain('"https://app.example/pling/oauth/token"');
    expect(text).not.toMatch(/evil|127\.0\.0\.1|http:/);
  });

  test('each tool says that it needs OAuth', async () => {
    const app = await startPublic();
    const { access_token } = await (await newClient(app)).signIn();
    const { client } = await mcpClient(app.base, access_token);
    const { tools } = await client.listTools();
    expect(tools.map(({ name }) => name)).toContain('note_add');
    for (const { _meta } of tools)
      expect(_meta.securitySchemes).toEqual([{ type: 'oauth2', scopes: [] }]);
    const body = { jsonrpc: '2.0', id: 1, method: 'tools/list' };
    const headers = { 'mcp-session-id': client.transport.sessionId };
    const { text } = await http(`${app.base}/mcp`, { token: access_token, body, headers });
    expect(text.match(/"securitySchemes"/g)).toHaveLength(2 * tools.length);
  });
});

describe('requests shaped like Claude’s', () => {
  const scope = 'write look offline_access';

  test('a metadata document, and offline_access with no prompt', async () => {
    const app = await startPublic();
    publish({
      [DOCUMENT]: {
        client_id: DOCUMENT,
        client_name: 'Claude',
        client_uri: 'https://claude.ai',
        redirect_uris: [CLAUDE_CALLBACK],
        grant_types: [
          'authorization_code',
          'refresh_token',
          'urn:ietf:params:oauth:grant-type:jwt-bearer',
        ],
        response_types: ['code'],
        token_endpoint_auth_method: 'none',
      },
    });
    await worksAndRefreshes(app, clientOf(app, DOCUMENT, { redirect_uri: CLAUDE_CALLBACK }), {
      scope,
    });
    expect(await app.gateway.listAgents('north')).toMatchObject([
      { agentId: DOCUMENT, name: 'Claude', host: 'claude.ai' },
    ]);
  });

  test.for(['none', 'client_secret_post'])('a registration, with %s', async (method) => {
    const app = await startPublic();
    const { client_id, client_secret } = await register(app, {
      redirect_uris: [CLAUDE_CALLBACK],
      grant_types: ['authorization_code', 'refresh_token'],
      token_endpoint_auth_method: method,
      scope: 'claudeai',
    });
    const credentials = () => ({ client_secret });
    await worksAndRefreshes(
      app,
      clientOf(app, client_id, { redirect_uri: CLAUDE_CALLBACK, credentials }),
      { scope },
    );
  });

  test.for(['localhost:3118', '127.0.0.1:50412'])('Claude Code, back at %s', async (host) => {
    const app = await startPublic();
    const redirect_uris = ['http://localhost/callback', 'http://127.0.0.1/callback'];
    publish({
      [DOCUMENT]: { client_id: DOCUMENT, redirect_uris, token_endpoint_auth_method: 'none' },
    });
    const client = clientOf(app, DOCUMENT, { redirect_uri: `http://${host}/callback` });
    await worksAndRefreshes(app, client, { scope });
  });
});

describe('requests shaped like ChatGPT’s', () => {
  async function withKey(app, published) {
    const { privateKey, publicKey } = await generateKeyPair('RS256');
    publish({
      [KEYS]: { keys: [{ ...(await exportJWK(publicKey)), kid: 'one' }] },
      [DOCUMENT]: {
        client_id: DOCUMENT,
        redirect_uris: [CHATGPT_CALLBACK],
        jwks_uri: KEYS,
        ...published,
      },
    });
    return async (key = privateKey) => ({
      client_assertion_type: 'urn:ietf:params:oauth:client-assertion-type:jwt-bearer',
      client_assertion: await new SignJWT({ iss: DOCUMENT, sub: DOCUMENT, jti: randomUUID() })
        .setProtectedHeader({ alg: 'RS256', kid: 'one' })
        .setAudience(`${app.issuer}/oauth/token`)
        .setExpirationTime('1m')
        .sign(key),
    });
  }

  test('a metadata document with private_key_jwt, whose assertion is good once', async () => {
    const app = await startPublic();
    const credentials = await withKey(app, {
      token_endpoint_auth_method: 'private_key_jwt',
      token_endpoint_auth_methods_supported: ['none', 'private_key_jwt'],
      token_endpoint_auth_signing_alg: 'RS256',
    });
    const client = clientOf(app, DOCUMENT, { redirect_uri: CHATGPT_CALLBACK, credentials });
    await worksAndRefreshes(app, client);

    const once = await credentials();
    const tokens = await client.refresh(await client.signIn(), once);
    expect(tokens.status).toBe(200);
    const forged = await credentials((await generateKeyPair('RS256')).privateKey);
    const none = { client_assertion: undefined, client_assertion_type: undefined };
    for (const fields of [once, forged, none]) {
      expect(await client.refresh(tokens, fields)).toMatchObject({ error: 'invalid_client' });
    }
  });

  test('a metadata document with none', async () => {
    const app = await startPublic();
    await withKey(app, { token_endpoint_auth_method: 'none' });
    await worksAndRefreshes(app, clientOf(app, DOCUMENT, { redirect_uri: CHATGPT_CALLBACK }));
  });

  test('the answer names its issuer, and gives the state back', async () => {
    const app = await startPublic();
    const { client_id } = await register(app, { redirect_uris: [CHATGPT_CALLBACK] });
    const client = clientOf(app, client_id, { redirect_uri: CHATGPT_CALLBACK });
    const browser = browserOf(app, 'north');
    const { sentTo } = await browser.answer(
      await browser.go(client.authorizeUrl({ ui_locales: 'en-US' })),
    );
    expect(sentTo.origin + sentTo.pathname).toBe(CHATGPT_CALLBACK);
    expect(Object.fromEntries(sentTo.searchParams)).toEqual({
      code: expect.any(String),
      state: 'the state',
      iss: 'https://app.example/pling',
    });
  });
});

describe('other clients', () => {
  test('a registration that names no method gets a secret, which is then required', async () => {
    const app = await startPublic();
    const { client_id, client_secret } = await register(app, {
      token_endpoint_auth_method: undefined,
    });
    const basic = (secret) => ({
      headers: { authorization: `Basic ${btoa(`${client_id}:${secret}`)}` },
    });
    const client = clientOf(app, client_id, basic(client_secret));
    await worksAndRefreshes(app, client);
    const refused = await clientOf(app, client_id, basic('wrong')).refresh(await client.signIn());
    expect(refused).toMatchObject({ status: 401, error: 'invalid_client' });
  });

  test.for([
    ['a scheme of its own', { redirect_uris: ['editor://extension/callback'] }, {}],
    [
      'nulls and empty strings',
      { client_name: '', logo_uri: null, contacts: ['nobody'], jwks: null },
      {},
    ],
    ['no resource', {}, { resource: undefined }],
    ['a slash after the resource', {}, { resource: 'https://APP.example/pling/mcp/' }],
    ['scopes of OpenID', {}, { scope: 'openid email profile', prompt: 'login consent' }],
  ])('signs in with %s', async ([, metadata, params]) => {
    const app = await startPublic();
    const { client_id, redirect_uris } = await register(app, metadata);
    const client = clientOf(app, client_id, { redirect_uri: redirect_uris[0] });
    const tokens = await client.redeem(await client.code('north', params), {
      resource: params.resource,
    });
    expect(tokens).toMatchObject({ scope: 'write look' });
    expect(tokens.id_token).toBeUndefined();
    expect(await verdictOn(app, tokens)).toBe('ok');
  });

  test.for([
    ['نامه\u200cها 👩\u200d💻', 'نامه\u200cها 👩\u200d💻'],
    [' Caf\u00e9\r\n\u2066helper ', 'Café helper'],
    ['\u3164\u200d', 'An unnamed agent'],
  ])('the name %j is listed as %j', async ([client_name, name]) => {
    const app = await startPublic();
    await (await newClient(app, { client_name })).signIn();
    expect(await app.gateway.listAgents('north')).toMatchObject([{ name }]);
  });

  test('sign-in works behind the app’s own body parsers', async () => {
    const app = await startPublic({ before: [express.json(), express.urlencoded()] });
    await worksAndRefreshes(app, await newClient(app));
  });
});
