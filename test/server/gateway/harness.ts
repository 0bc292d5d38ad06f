import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { onTestFinished } from 'vitest';
import { createGateway } from '../../../src/server/gateway/gateway.js';
import { dial, eventually, ORIGIN } from './page.js';

export { createNotes, dial, eventually, ORIGIN } from './page.js';

export const SECRET = 'a secret that only these tests ever use';

export const envelope = (rest) => ({ protocol: 'pling.surface/0.1', id: randomUUID(), ...rest });
export const DESCRIBE = { method: 'describe' };
export const CLEAR = { method: 'invoke', capability: 'note.clear' };
export const WHO = { method: 'invoke', capability: 'who' };
export const add = (text, rest) => ({
  method: 'invoke',
  capability: 'note.add',
  input: { text },
  ...rest,
});

/** Unlike fetch, it sends any Host. `code` is the refusal's, in either form. */
export async function http(url, { token, body, headers, ...options } = {}) {
  const outgoing = request(url, {
    method: body === undefined ? 'GET' : 'POST',
    agent: false,
    headers: {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...(token && { authorization: `Bearer ${token}` }),
      ...headers,
    },
    ...options,
  });
  outgoing.end(body?.constructor === Object ? JSON.stringify(body) : body);
  const [response] = await once(outgoing, 'response');
  outgoing.on('error', () => {});
  const raw = await text(response);
  const json =
    response.headers['content-type']?.includes('json') && raw ? JSON.parse(raw) : undefined;
  const error = json?.error ?? json?.result?.error;
  const code = error?.data?.code ?? error?.code;
  return { status: response.statusCode, headers: response.headers, text: raw, json, code };
}

/** A client of the SDK, on the 2025 revision unless `modern`. */
export async function mcpClient(base, token, { modern = false, fetch } = {}) {
  const client = new Client(
    { name: 'test', version: '1' },
    modern ? { versionNegotiation: { mode: 'auto' } } : {},
  );
  const transport = new StreamableHTTPClientTransport(new URL(`${base}/mcp`), {
    requestInit: { headers: { authorization: `Bearer ${token}` } },
    fetch,
  });
  await client.connect(transport);
  onTestFinished(() => client.close());
  async function tool(name, args = {}, options) {
    const { content } = await client.callTool({ name, arguments: args }, options);
    return JSON.parse(content[0].text);
  }
  return { client, transport, tool };
}

/** What the tests do with a gateway that is served at `base`. */
export function drive(gateway, base) {
  const pagesOf = (userId) =>
    gateway.directory.list({ userId, agentId: 'test', sessionId: 'test', expiresAt: Infinity });
  return {
    gateway,
    base,
    pagesOf,
    async token(userId, rest) {
      return (await gateway.createSession({ userId, agentId: 'helper', ...rest })).token;
    },
    /** Resolves when agents can reach the page. */
    async page(userId, { token, ...options } = {}) {
      const before = new Set((await pagesOf(userId)).map(({ id }) => id));
      const page = dial(base, token ?? (await gateway.createPageToken({ userId })), options);
      const fresh = async () => (await pagesOf(userId)).find(({ id }) => !before.has(id));
      await eventually(fresh).toBeDefined();
      return { ...page, id: (await fresh()).id };
    },
    post(token, fields, { surface, ...options } = {}) {
      const query = surface === undefined ? '' : `?surface=${encodeURIComponent(surface)}`;
      return http(`${base}/surface${query}`, { token, body: envelope(fields), ...options });
    },
    health: async () => (await http(`${base}/healthz`)).json.status,
  };
}

export async function startGateway(options = {}) {
  const events = [];
  const gateway = await createGateway({
    origins: [ORIGIN],
    secret: SECRET,
    logger: false,
    onAudit: (event) => events.push(event),
    ...options,
    limits: { drainMs: 200, bridgeCallTimeoutMs: 20_000, ...options.limits },
  });
  const { port, address } = await gateway.listen({ port: 0 });
  onTestFinished(() => gateway.close());
  return { ...drive(gateway, `http://127.0.0.1:${port}`), port, address, events };
}
