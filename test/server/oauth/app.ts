import { once } from 'node:events';
import { createServer } from 'node:http';
import express from 'express';
import { pino } from 'pino';
import { onTestFinished } from 'vitest';
import { createGateway } from '../../../src/server/gateway/gateway.js';
import { drive, ORIGIN, SECRET } from '../gateway/harness.js';

const SCOPES = {
  write: { description: 'Add notes', capabilities: ['note.add'] },
  look: { description: 'See who is connected', capabilities: ['who'] },
};

export const userOf = ({ headers }) => /(?:^|; )user=(\w+)/.exec(headers.cookie ?? '')?.[1];

export async function listenOn(handler, port = 0) {
  const server = createServer(handler).listen(port, '127.0.0.1');
  await once(server, 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return { server, close, origin: `http://127.0.0.1:${server.address().port}` };
}

/** An app whose login is a cookie that names the user. `before` is middleware ahead of the gateway. */
export async function startApp({ port, before = [], oauth, ...options } = {}) {
  const [events, logs] = [[], []];
  const { basePath = '/pling' } = options;
  const gateway = await createGateway({
    origins: [ORIGIN],
    secret: SECRET,
    scopes: SCOPES,
    basePath,
    logger: pino({ level: 'debug' }, { write: (line) => logs.push(line) }),
    onAudit: (event) => events.push(event),
    oauth: {
      currentUser: (request) => ({ userId: userOf(request), name: userOf(request) }),
      loginUrl: '/login',
      ...oauth,
    },
    ...options,
    limits: { drainMs: 200, bridgeCallTimeoutMs: 20_000, ...options.limits },
  });
  const app = express()
    .use(...before, gateway.handle)
    .get('/login', (_request, response) => {
      response.send('<form method="post"><input name="user" aria-label="User"></form>');
    })
    .post('/login', express.urlencoded(), ({ body, query }, response) => {
      response.cookie('user', body.user).redirect(303, query.return_to);
    })
    .get('/theme.css', (_request, response) => {
      response.type('css').send(':root { --pling-accent: rgb(0, 90, 60) } h1 { font-size: 30px }');
    });
  const { server, close, origin } = await listenOn(app, port);
  server.on('upgrade', gateway.upgrade);
  const stop = () => gateway.close().then(close);
  onTestFinished(stop);
  const issuer = (options.publicUrl ?? origin) + basePath;
  return {
    ...drive(gateway, origin + basePath),
    origin,
    port: server.address().port,
    issuer,
    resource: `${issuer}/mcp`,
    options,
    events,
    logs,
    stop,
  };
}
