import { join } from 'node:path';
import { expect } from 'vitest';
import { launchChromium } from './chromium.js';
import { createSandbox, eventually, ROOT } from './pling.js';

/** Longer than any wait that a call makes for a quiet page. */
const STALL_MS = 2500;

/** For each treatment of a save by the back end: the true answer, and whether the save is held. */
export const SAVES = [
  { writes: 'accept', held: true, answer: { status: 'done', basis: 'server' } },
  { writes: 'stall', held: true, answer: { status: 'done', basis: 'server' } },
  { writes: 'refuse', held: false, answer: { status: 'failed', started: true } },
  { writes: 'fail', held: false, answer: { status: 'failed', started: true } },
  { writes: 'drop-before', held: false, answer: { status: 'unknown' } },
  { writes: 'drop-after', held: true, answer: { status: 'unknown' } },
];

/** Starts a demo of the shop by its own command, and connects an agent as its output says. */
export async function startDemo(name) {
  const box = await createSandbox();
  const running = box.start(['--port', 0], { script: join(ROOT, 'demo', name, 'server.js') });
  const [[printed], browser] = await Promise.all([
    running.printed(/^\{\n.*^\}/ms),
    launchChromium(),
  ]);
  const { url: endpoint, headers } = JSON.parse(printed).mcpServers.pling;
  const url = new URL(endpoint).origin;
  const agent = await box.http({ url }, { endpoint, token: headers.Authorization.split(' ')[1] });

  /** The back end's settings, ledger and records, after changing the settings given. */
  async function backend(changes) {
    const body = JSON.stringify(changes);
    const post = { method: 'POST', headers: { 'content-type': 'application/json' }, body };
    const response = await fetch(`${url}/backend`, changes && post);
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }

  const { customers } = await backend({ latencyMs: 60, stallMs: STALL_MS });
  const byCustomer = {};
  const surfacesSeen = new Set();

  /** The id of the page that connected last. An answer for a page that is not there lists them. */
  const newSurface = () =>
    eventually(async () => {
      const { surfaces } = await agent.call('pling_describe', { surface: 'absent' });
      const { id } = surfaces.find((surface) => !surfacesSeen.has(surface.id));
      surfacesSeen.add(id);
      return id;
    });

  async function open({ mode, writes = 'accept' }, { onTestFinished }) {
    const customer = customers.pop();
    byCustomer[customer.id] = writes;
    await backend({ mode, writes: 'accept', byCustomer });

    const page = await browser.newPage();
    const elsewhere = [];
    page.on('request', (request) => {
      const { protocol, origin } = new URL(request.url());
      if (protocol.startsWith('http') && origin !== url) elsewhere.push(request.url());
    });
    onTestFinished(async () => {
      await page.close();
      expect(elsewhere, 'requests to other hosts').toEqual([]);
    });
    await page.goto(url);
    await page.getByRole('cell', { name: 'Alder Bakery' }).waitFor();

    const surface = await newSurface();
    const call = (tool, input) => agent.call(tool, { ...input, surface });
    return {
      page,
      customer,
      call,
      /** Calls a tool that must answer `done`. */
      async succeed(tool, input) {
        const answer = await call(tool, input);
        expect(answer.status, `${tool}: ${JSON.stringify(answer)}`).toBe('done');
        return answer;
      },
      /** The customer as the server holds it now. */
      stored: async () => (await backend()).customers.find(({ id }) => id === customer.id),
    };
  }

  let opening = Promise.resolve();
  return {
    url,
    backend,

    /**
     * The app in a new tab for the length of a test, with a customer of its own, from past the
     * list's first page, whose saves get the treatment `writes`. Tabs open one at a time, so that
     * each test knows its own, and may then be used at once.
     */
    open(settings, test) {
      const opened = opening.then(() => open(settings, test));
      opening = opened.catch(() => {});
      return opened;
    },

    async close() {
      await browser.close();
      await box.close();
    },
  };
}

/** The record with this name among those that an answer brought. */
export function recordIn(answer, name) {
  const { added = [], updated = [] } = answer.changed ?? {};
  const record = [...added, ...updated].find(({ fields }) => fields.name === name);
  expect(record, `${name} in ${JSON.stringify(answer)}`).toBeDefined();
  return record;
}
