// The app's own API. The numbered steps are all that it needs for the gateway.
import { randomUUID } from 'node:crypto';
import express from 'express';
import { accounts } from './accounts.js';
import { COOKIE, findLogin, loginsOf, startLogin } from './logins.js';

const ACCESS = new Map([
  ['add', ['add']],
  ['all', ['add', 'void']],
]);
const MAX_AGENTS = 20;
const MAX_INVOICES = 500;
const MAX_CENTS = 100_000_000;
const MAX_TEXT = 80;

/** Its message is shown to the person. */
const refusal = (status, message) => Object.assign(new Error(message), { status, expose: true });
const signedOut = () => refusal(401, 'You are no longer signed in.');

export function createApi(gateway, origins) {
  const api = express.Router().use(express.json(), (request, response, next) => {
    // A SameSite cookie is also sent by pages on other ports and subdomains.
    const { origin } = request.headers;
    if (origin && !origins.includes(origin)) throw refusal(403, `Open the app at ${origins[0]}.`);
    response.set('cache-control', 'no-store');
    next();
  });

  api.post('/login', (request, response) => {
    const account = accounts.get(request.body?.account);
    if (!account) throw refusal(401, 'There is no such account.');
    findLogin(request)?.end();
    const { secret } = startLogin(account);
    response.cookie(COOKIE, secret, { httpOnly: true, sameSite: 'strict' }).json({});
  });

  api.use((request, response, next) => {
    const login = findLogin(request);
    // Tabs share the cookie, so one that still shows the last user must not act as the next.
    const shown = request.get('x-login');
    if (!login || (shown && shown !== login.id)) throw signedOut();
    Object.assign(request, { login, account: login.account });
    next();
  });

  /** The gateway lists the agents that signed in through it. */
  async function agentsOf(account) {
    const signedIn = await gateway.listAgents(account.id);
    return [
      ...signedIn.map(({ agentId: id, ...rest }) => ({ id, ...rest })),
      ...account.agents.values(),
    ];
  }

  api.get('/account', async ({ login, account }, response) => {
    const agents = await agentsOf(account);
    const invoices = [...account.invoices.values()];
    response.json({ login: login.id, id: account.id, invoices, agents });
  });

  api.get('/events', ({ login, account }, response) => {
    const push = () => response.write('data: changed\n\n');
    const unwatch = account.watch(push);
    function stop() {
      unwatch();
      login.ended.removeEventListener('abort', stop);
      response.end();
    }
    login.ended.addEventListener('abort', stop);
    response.on('close', stop).type('text/event-stream');
    push();
  });

  // 1. The page asks for a token when it connects, and again before an agent's call. So once a
  // login has ended, no agent gets anything from its tabs.
  api.post('/page-token', async ({ login, account }, response) => {
    const token = await gateway.createPageToken({ userId: account.id });
    if (login.ended.aborted) throw signedOut();
    response.json({ token });
  });

  // 2. For an agent that cannot sign in, the user makes a token. It reaches their pages alone.
  api.post('/agents', async ({ login, account, body }, response) => {
    const name = textOf(body?.name, 'name');
    const scope = ACCESS.get(body.access);
    if (!scope) throw refusal(400, 'Choose what the agent may do.');
    if (account.agents.size >= MAX_AGENTS) {
      throw refusal(409, `An account can have ${MAX_AGENTS} agents. Revoke one first.`);
    }
    const agentId = randomUUID();
    const who = { userId: account.id, agentId, agentName: name };
    const { token, expiresAt } = await gateway.createSession({ ...who, scope });
    if (login.ended.aborted) throw signedOut();
    account.addAgent({ id: agentId, name, scope, expiresAt });
    response.json({ agentId, token });
  });

  // 3. Revoking withdraws the agent's open prompt, and refuses its next call.
  api.delete('/agents/:id', async ({ account, params }, response) => {
    const isListed = (await agentsOf(account)).some(({ id }) => id === params.id);
    if (!isListed) throw refusal(404, 'That agent has already gone.');
    await gateway.revoke({ userId: account.id, agentId: params.id });
    account.removeAgent(params.id);
    response.json({});
  });

  // 4. Revoking the user ends all their pages and agents. The other logins go first, so that they
  // get no new token. This one goes last, so that after a failure the person can try again.
  api.post('/logout-everywhere', async ({ login, account }, response) => {
    for (const other of loginsOf(account)) if (other !== login) other.end();
    await gateway.revoke({ userId: account.id });
    login.end();
    for (const id of account.agents.keys()) account.removeAgent(id);
    response.clearCookie(COOKIE).json({});
  });

  // The user's agents stay, and reach the pages on their other devices.
  api.post('/logout', ({ login }, response) => {
    login.end();
    response.clearCookie(COOKIE).json({});
  });

  api.post('/invoices', ({ account, body }, response) => {
    if (account.invoices.size >= MAX_INVOICES) {
      throw refusal(409, `An account can have ${MAX_INVOICES} open invoices. Void one first.`);
    }
    account.addInvoice(textOf(body?.item, 'item'), centsOf(body.amount));
    response.json({});
  });

  api.delete('/invoices/:id', ({ account, params }, response) => {
    if (!account.invoices.has(params.id)) throw refusal(404, 'That invoice is no longer open.');
    account.voidInvoice(params.id);
    response.json({});
  });

  return api.use((error, request, response, _next) => {
    if (error.expose) return void response.status(error.status).json({ message: error.message });
    console.error(error);
    response.status(500).json({ message: 'The server failed. Try again.' });
  });
}

function textOf(value, what) {
  const text = typeof value === 'string' ? value.trim() : '';
  if (text && text.length <= MAX_TEXT) return text;
  throw refusal(400, `The ${what} needs 1 to ${MAX_TEXT} characters that are not all spaces.`);
}

function centsOf(amount) {
  const euros = ['string', 'number'].includes(typeof amount) ? Number(amount) : NaN;
  const cents = Math.round(euros * 100);
  if (cents / 100 === euros && cents > 0 && cents <= MAX_CENTS) return cents;
  throw refusal(400, `The amount must be from 0.01 to ${MAX_CENTS / 100}, in whole cents.`);
}
