import { once } from 'node:events';
import { createServer } from 'node:http';
import { createAdaptorServer } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import express from 'express';
import { Hono } from 'hono';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { createGateway } from '../../../src/entries/server.js';
import { userOf } from '../oauth/app.js';
import { newClient, verdictOn } from '../oauth/by-hand.js';
import { add, drive, http, mcpClient, ORIGIN } from './harness.js';

// As in docs/gateway.md.
const hosts = {
  "Node's server": (gateway) =>
    createServer((request, response) =>
      gateway.handle(request, response, () => response.end('home')),
    ),

  Express(gateway) {
    const app = express();
    app.use(gateway.handle);
    app.get('/', (_, response) => response.send('home'));
    return createServer(app);
  },

  'Express, under a path and after its body parser'(gateway) {
    const app = express().use(express.json());
    app.use(['/pling', '/.well-known'], gateway.handle);
    app.get('/', (_, response) => response.send('home'));
    return createServer(app);
  },

  Hono(gateway) {
    const app = new Hono();
    app.on('ALL', ['/pling/*', '/.well-known/:name{oauth-.+}'], (c) => {
      gateway.handle(c.env.incoming, c.env.outgoing);
      return RESPONSE_ALREADY_SENT;
    });
    app.get('/', (c) => c.text('home'));
    return createAdaptorServer(app);
  },
};

test.each(Object.keys(hosts))('it mounts on %s, and leaves the rest to the host', async (name) => {
  const gateway = await createGateway({
    origins: [ORIGIN],
    basePath: '/pling',
    authorizationServers: ['https://login.example'],
    oauth: { currentUser: (request) => ({ userId: userOf(request) }), loginUrl: '/' },
    logger: false,
  });
  const server = hosts[name](gateway);
  const chat = new WebSocketServer({ noServer: true });
  server.on('upgrade', (request, socket, head) =>
    gateway.upgrade(request, socket, head, () =>
      chat.handleUpgrade(request, socket, head, (ws) => ws.close(4000)),
    ),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(async () => {
    await gateway.close();
    server.close().closeAllConnections();
  });
  const origin = `http://127.0.0.1:${server.address().port}`;
  const node = drive(gateway, `${origin}/pling`);

  const page = await node.page('north');
  const token = await node.token('north');
  await node.post(token, add('envelope'));
  for (const modern of [false, true]) {
    await (await mcpClient(node.base, token, { modern })).tool('note_add', { text: `${modern}` });
  }
  expect(page.notes).toEqual(['envelope', 'false', 'true']);

  const { headers } = await http(`${node.base}/mcp`, { body: {} });
  const [, metadata] = /resource_metadata="(.+)"/.exec(headers['www-authenticate']);
  expect((await http(metadata)).json.resource).toBe(`${node.base}/mcp`);
  const discovered = await http(`${origin}/.well-known/oauth-authorization-server/pling`);
  expect(discovered.json.token_endpoint).toBe(`${node.base}/oauth/token`);
  const app = { ...node, origin, issuer: node.base };
  expect(await verdictOn(app, await (await newClient(app)).signIn())).toBe('ok');
  expect((await http(origin, { headers: { host: 'www.example' } })).text).toBe('home');
  expect((await once(new WebSocket(`${origin}/chat`), 'close'))[0]).toBe(4000);
});
