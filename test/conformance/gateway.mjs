import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { chromium } from 'playwright-core';
import { createGateway } from '../../dist/server.js';
import { findChromium, QUIET_ARGS } from '../../scripts/browsers.mjs';

const read = (path) => readFileSync(new URL(path, import.meta.url));

/** The built gateway on a free loopback port, with the fixture page connected from Chromium. */
export async function startFixture() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  const gateway = await createGateway({ origins: [origin], logger: 'error' });
  const { token } = await gateway.createSession({ userId: 'tester', agentId: 'checker' });
  const files = {
    '/': ['text/html', read('page.html')],
    '/pling.js': ['text/javascript', read('../../dist/pling.js')],
    '/token': ['text/plain', await gateway.createPageToken({ userId: 'tester' })],
  };
  server.on('upgrade', gateway.upgrade).on('request', (request, response) => {
    // The suite has no option for a credential, so its session's token is added here.
    request.headers.authorization ??= `Bearer ${token}`;
    gateway.handle(request, response, () => {
      const [type, body] = files[request.url] ?? ['text/plain', ''];
      response.writeHead(body ? 200 : 404, { 'content-type': type }).end(body);
    });
  });

  const browser = await chromium.launch({ executablePath: findChromium(), args: QUIET_ARGS });
  const page = await browser.newPage();
  await page.goto(origin);
  await page.waitForFunction("document.querySelector('pling-surface').status === 'connected'");
  return {
    url: `${origin}/mcp`,
    async close() {
      await browser.close();
      await gateway.close();
      server.close().closeAllConnections();
    },
  };
}
