import { once } from 'node:events';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { Option, program } from 'commander';
import express from 'express';
import { html } from 'hono/html';
import { createGateway } from 'pling-elements/server';
import { createBackend } from './backend.js';
import { controls } from './controls.js';

const TOKEN_TTL_MS = 7 * 24 * 60 * 60_000;
const userId = 'demo';

/** Middleware that answers with one file. */
export const file = (url) => (request, response) =>
  response.sendFile(fileURLToPath(url), { dotfiles: 'allow' });

/**
 * Runs a demo from the command line, on loopback: the app, its back end's controls and a gateway.
 * The first of `modes` is the default. `createApp(backend, pairing)` gives the app's routes, which
 * put the tag `pairing` in the head of each page.
 */
export async function serve({ port: defaultPort, modes, createApp }) {
  const names = Object.keys(modes);
  const flags = program
    .option('--port <number>', 'the port, or 0 for a free one', Number, defaultPort)
    .addOption(new Option('--mode <name>', 'how the app saves').choices(names).default(names[0]))
    .parse()
    .opts();

  const server = createServer();
  await once(server.listen(flags.port, '127.0.0.1'), 'listening').catch((error) => {
    program.error(`${error.message}. Choose another port with --port.`);
  });
  const { port } = server.address();
  const origins = ['127.0.0.1', 'localhost'].map((host) => `http://${host}:${port}`);

  const gateway = await createGateway({ origins, basePath: '/pling', logger: 'warn' });
  const pageToken = await gateway.createPageToken({ userId, ttlMs: TOKEN_TTL_MS });
  const bridge = `ws://127.0.0.1:${port}/pling/bridge`;
  const pairing = html`<meta
    name="pling-pairing"
    content="${pageToken}"
    data-bridge="${bridge}"
  />`;

  const backend = createBackend(flags.mode);
  const app = express()
    .use(gateway.handle)
    .use(ownPagesOnly(origins))
    .get('/pages.css', file(new URL('../pages.css', import.meta.url)))
    .use('/backend', controls(backend, modes))
    .use(await createApp(backend, pairing));
  server.on('request', app).on('upgrade', gateway.upgrade);

  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.once(signal, async () => {
      await gateway.close();
      server.close().closeAllConnections();
    });
  }

  const agent = { userId, agentId: 'demo', agentName: 'Assistant', ttlMs: TOKEN_TTL_MS };
  const { token } = await gateway.createSession(agent);
  const headers = { Authorization: `Bearer ${token}` };
  const pling = { type: 'http', url: `${origins[0]}/pling/mcp`, headers };
  console.log(`Open      ${origins[0]}/
Back end  ${origins[0]}/backend  (refuse, stall or drop saves, and read the ledger)

Give your MCP client this configuration. Its token ends with this process.

${JSON.stringify({ mcpServers: { pling } }, null, 2)}`);
}

/** The demo has no sign-in and its pages hold a token, so other sites may not read or post here. */
function ownPagesOnly(origins) {
  return ({ headers }, response, next) => {
    const named = [`http://${headers.host}`, headers.origin ?? origins[0]];
    if (named.every((origin) => origins.includes(origin))) next();
    else response.status(403).type('text').send(`Open this demo at ${origins[0]}/`);
  };
}
