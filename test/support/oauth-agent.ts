import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import * as v2 from '@modelcontextprotocol/client';
import { UnauthorizedError } from '@modelcontextprotocol/sdk/client/auth.js';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { onTestFinished } from 'vitest';

export const SDKS = {
  '1.x': { Client, StreamableHTTPClientTransport, UnauthorizedError },
  '2.x': v2,
  '2.x, on the 2026 revision': { ...v2, options: { versionNegotiation: { mode: 'auto' } } },
};

/** A client of the MCP SDK that knows only the address, with a loopback server to come back to. */
export async function oauthAgent(address, { sdk = SDKS['2.x'], name = 'Helper', saveMs = 0 } = {}) {
  const callback = createServer((_request, response) => response.end('Connected'));
  await once(callback.listen(0, '127.0.0.1'), 'listening');
  const redirectUrl = `http://localhost:${callback.address().port}/callback`;
  const kept = {};
  const authProvider = {
    redirectUrl,
    clientMetadata: {
      client_name: name,
      redirect_uris: [redirectUrl],
      token_endpoint_auth_method: 'none',
    },
    redirectToAuthorization: (url) => void (kept.authorizeUrl = url.href),
    invalidateCredentials: () => {
      delete kept.tokens;
    },
  };
  for (const key of ['clientInformation', 'tokens', 'codeVerifier', 'discoveryState']) {
    authProvider[key] = () => kept[key];
    authProvider[`save${key[0].toUpperCase()}${key.slice(1)}`] = (value) =>
      void (kept[key] = value);
  }
  // As a keychain does.
  authProvider.saveTokens = (tokens) => delay(saveMs).then(() => (kept.tokens = tokens));
  let client, transport;
  onTestFinished(async () => {
    await client?.close();
    callback.close().closeAllConnections();
  });

  async function connect() {
    transport = new sdk.StreamableHTTPClientTransport(new URL(address), { authProvider });
    client = new sdk.Client({ name, version: '1' }, sdk.options);
    await client.connect(transport);
  }

  const agent = {
    kept,
    redirectUrl,
    async call(capability, input = {}) {
      const { content } = await client.callTool({
        name: 'pling_invoke',
        arguments: { capability, input },
      });
      return JSON.parse(content[0].text);
    },
    /** Resolves to the address that the client opens for the person, when `attempt` is turned away. */
    async sentToBrowser(attempt = connect) {
      kept.authorizeUrl = undefined;
      const error = await attempt().then(
        (answer) => new Error(`It was not refused: ${JSON.stringify(answer)}`),
        (refusal) => refusal,
      );
      if (!(error instanceof sdk.UnauthorizedError)) throw error;
      return kept.authorizeUrl;
    },
    /** Waits for the browser to come back, and redeems its code. */
    async finish(page) {
      await page.waitForURL(`${redirectUrl}?*`);
      const { searchParams } = new URL(page.url());
      await transport.finishAuth(sdk.Client === Client ? searchParams.get('code') : searchParams);
    },
    /** `consent` plays the person, on a page that the client has just opened. */
    async signIn(page, consent) {
      await page.goto(await agent.sentToBrowser());
      await consent();
      await agent.finish(page);
      await connect();
    },
  };
  return agent;
}
