import { join } from 'node:path';
import { expect, test } from 'vitest';
import { useProjects } from '../frameworks/projects.js';
import { eventually } from '../server/gateway/harness.js';
import { examples } from '../support/docs.js';
import { button } from '../support/hosted-demo.js';
import { oauthAgent } from '../support/oauth-agent.js';
import { freePort, ROOT, surfaceIs } from '../support/pling.js';

const projects = useProjects();
const [recipe, tokenScript] = examples('docs/gateway.md', 'js');

/** What the recipe leaves to its reader: an app with a login, and one form. */
const appWith = (html) => `
  import express from 'express';
  const orders = [];
  export function currentUser({ headers }) {
    const userId = /user=(\\w+)/.exec(headers.cookie)?.[1];
    return userId && { userId };
  }
  export const app = express()
    .get('/login', (_, response) => response.send('<form method="post"><button>Sign in</button></form>'))
    .post('/login', ({ query }, response) => response.cookie('user', 'north').redirect(303, query.return_to))
    .get('/orders', (_, response) => response.json(orders))
    .post('/orders', express.text(), ({ body }, response) => response.json(orders.push(body)))
    .get('/', (_, response) => response.send(${JSON.stringify(html)}))
    .use(express.static(${JSON.stringify(join(ROOT, 'dist'))}));`;

test('the first hosted recipe, of under 25 lines, takes an agent from its address to a saved order', async () => {
  expect(recipe.trim().split('\n').length).toBeLessThan(25);
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const local = (text) =>
    text
      .replaceAll('s://app.example.com', `://127.0.0.1:${port}`)
      .replace('(3000)', `(${port}, '127.0.0.1')`);
  const form = `<form data-pling-action="order.add"><input name="item" aria-label="Item"><button>Add</button></form>`;
  const html = `<script src="/pling.js"></script>
    ${local(examples('docs/gateway.md', 'html')[0]).replace('</pling', `${form}</pling`)}
    <script>
      const surface = document.querySelector('pling-surface');
      ${tokenScript.split('// At sign-out')[0]}
      onsubmit = (event) => {
        event.preventDefault();
        fetch('/orders', { method: 'POST', body: event.target.item.value });
      };
    </script>`;
  const folder = await projects.folder({ 'server.js': local(recipe), 'app.js': appWith(html) });
  const env = { PLING_SECRET: 'a secret of thirty-two characters' };
  projects.box.start([], { script: join(folder, 'server.js'), env });
  await eventually(async () => (await fetch(`${origin}/pling/healthz`)).status).toBe(200);

  const page = await projects.browser.newPage();
  const agent = await oauthAgent(`${origin}/pling/mcp`);
  await agent.signIn(page, async () => {
    await button(page, 'Sign in').click();
    await button(page, 'Allow').click();
  });
  const order = () => agent.call('order.add', { item: 'Tea' });
  expect((await order()).message).toContain(`open the app at ${origin} `);
  await page.goto(origin);
  await surfaceIs(page, 'connected');
  await eventually(async () => (await order()).status).toBe('done');
  expect(await (await fetch(`${origin}/orders`)).json()).toEqual(['Tea']);
});
