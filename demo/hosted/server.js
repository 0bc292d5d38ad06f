// An app with its own sign-in that mounts the gateway. After `npm run build`:
//   node demo/hosted/server.js
import { once } from 'node:events';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import express from 'express';
import { createGateway } from 'pling-elements/server';
import { accounts } from './accounts.js';
import { createApi } from './api.js';
import { findLogin } from './logins.js';

const server = createServer().listen(Number(process.env.PORT ?? 7470), '127.0.0.1');
await once(server, 'listening');
const { port } = server.address();
// A hosted assistant needs a public HTTPS address, such as a tunnel's.
const publicUrl = process.env.PUBLIC_URL && new URL(process.env.PUBLIC_URL).origin;
const origins = publicUrl ? [publicUrl] : [`http://127.0.0.1:${port}`, `http://localhost:${port}`];

const gateway = await createGateway({
  origins,
  publicUrl: publicUrl || undefined,
  appUrl: origins[0],
  basePath: '/pling',
  scopes: {
    add: { description: 'See and add invoices', capabilities: ['invoice.add'] },
    void: {
      description: 'See invoices, and void those that you approve',
      capabilities: ['invoice.void'],
    },
  },
  oauth: {
    currentUser(request) {
      const userId = findLogin(request)?.account.id;
      return userId && { userId, name: userId };
    },
    loginUrl: '/',
    appName: 'Invoices',
    stylesheet: '/theme.css',
  },
  // Keeps each tab's list of agents up to date.
  onAudit({ event, userId }) {
    if (['session-created', 'call', 'revoked'].includes(event)) accounts.get(userId)?.changed();
  },
  logger: 'warn',
});

const elements = new URL('.', import.meta.resolve('pling-elements/dist/browser/pling.js'));
const app = express()
  .use(gateway.handle)
  .use((request, response, next) => {
    const policy = "default-src 'self'; require-trusted-types-for 'script'; frame-ancestors 'none'";
    response.set('content-security-policy', policy);
    next();
  })
  .use('/api', createApi(gateway, origins))
  .use('/browser', express.static(fileURLToPath(elements)))
  .use(express.static(fileURLToPath(new URL('public', import.meta.url))));

server.on('request', app).on('upgrade', gateway.upgrade);
console.log(`Open ${origins[0]}`);

for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, async () => {
    await gateway.close();
    server.close().closeAllConnections();
  });
}
