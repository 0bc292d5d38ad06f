// An app with its own sign-in that mounts the gateway. After `npm run build`:
//   node demo/hosted/server.js
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import express from 'express';
import { createGateway } from 'pling-elements/server';
import { accounts, record, SCOPES } from './accounts.js';

const server = createServer().listen(Number(process.env.PORT ?? 7470), '127.0.0.1');
await once(server, 'listening');
const { port } = server.address();
const origin = `http://127.0.0.1:${port}`;

const gateway = await createGateway({
  origins: [origin, `http://localhost:${port}`],
  basePath: '/pling',
  logger: 'warn',
  onAudit: record,
});

/** By cookie. A real app has its own login here. */
const logins = new Map();
const api = express.Router().use(express.json());

api.post('/login', (request, response) => {
  const account = accounts.get(request.body?.account);
  if (!account) return void response.sendStatus(401);
  const login = randomUUID();
  logins.set(login, account);
  response.cookie('login', login, { httpOnly: true, sameSite: 'strict' }).json({});
});

api.use((request, response, next) => {
  request.account = logins.get(/\blogin=([\w-]+)/.exec(request.headers.cookie)?.[1]);
  if (request.account) next();
  else response.sendStatus(401);
});

api.get('/account', ({ account }, response) => response.json(account.view()));

api.get('/events', ({ account }, response) => {
  response.type('text/event-stream').flushHeaders();
  const push = () => response.write(`data: ${JSON.stringify(account.view())}\n\n`);
  push();
  response.on('close', account.watch(push));
});

// 1. The signed-in user's page gets a token, and asks again whenever it reconnects.
api.post('/page-token', async ({ account }, response) => {
  response.json({ token: await gateway.createPageToken({ userId: account.id }) });
});

// 2. The user connects an agent, which can then reach that user's pages and no others.
api.post('/agents', async ({ account, body }, response) => {
  const name = textOf(body?.name);
  const scope = SCOPES.get(body?.access);
  if (!name || !scope) return void response.sendStatus(400);
  const agentId = randomUUID();
  const session = await gateway.createSession({
    userId: account.id,
    agentId,
    agentName: name,
    scope,
  });
  account.addAgent({ id: agentId, name, access: body.access, expiresAt: session.expiresAt });
  response.json({ agentId, token: session.token });
});

// 3. Revoking withdraws the agent's open prompt, and refuses its next call.
api.delete('/agents/:id', async ({ account, params }, response) => {
  if (!account.agents.has(params.id)) return void response.sendStatus(404);
  await gateway.revoke({ userId: account.id, agentId: params.id });
  account.removeAgent(params.id);
  response.json({});
});

api.post('/logout', async ({ account }, response) => {
  for (const [login, owner] of logins) if (owner === account) logins.delete(login);
  await gateway.revoke({ userId: account.id });
  for (const id of account.agents.keys()) account.removeAgent(id);
  response.clearCookie('login').json({});
});

api.post('/invoices', ({ account, body }, response) => {
  const item = textOf(body?.item);
  if (!item || !(body.amount > 0)) return void response.sendStatus(400);
  account.addInvoice(item, Number(body.amount));
  response.json(account.view());
});

api.delete('/invoices/:id', ({ account, params }, response) => {
  account.voidInvoice(params.id);
  response.json(account.view());
});

function textOf(value) {
  return typeof value === 'string' ? value.trim().slice(0, 80) : '';
}

const script = fileURLToPath(import.meta.resolve('pling-elements/dist/pling.js'));
const app = express()
  .use(gateway.handle)
  .use((request, response, next) => {
    const policy = "default-src 'self'; require-trusted-types-for 'script'; frame-ancestors 'none'";
    response.set('content-security-policy', policy);
    next();
  })
  .use('/api', api)
  .get('/pling.js', (request, response) => response.sendFile(script, { dotfiles: 'allow' }))
  .use(express.static(fileURLToPath(new URL('public', import.meta.url))));

server.on('request', app).on('upgrade', gateway.upgrade);
console.log(`Open ${origin}`);

for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, async () => {
    await gateway.close();
    server.close().closeAllConnections();
  });
}
