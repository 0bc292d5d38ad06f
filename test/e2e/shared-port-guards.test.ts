import { afterEach, beforeEach, expect, it } from 'vitest';
import { ORIGIN } from '../server/gateway/page.js';
import { openDocument, SAVED } from '../server/gateway/raw-socket.js';
import { createSandbox, eventually, freePort } from '../support/pling.js';

let box;
beforeEach(async () => void (box = await createSandbox()));
afterEach(() => box.close());

/** Two `pling mcp` processes: the port's owner, and a peer that joined it. */
async function start() {
  const port = await freePort();
  const env = { PLING_PAGE_TOKEN: 'page-token' };
  const startAgent = () => box.stdio(['--origin', ORIGIN, '--port', port], { env });
  const agents = [await startAgent(), await startAgent()];
  const open = (fields) => openDocument(`http://127.0.0.1:${port}`, 'page-token', fields);
  const pageIds = (agent, count) =>
    eventually(async () => {
      const { surfaces = [] } = await agent.call('pling_describe', { surface: 'no such page' });
      expect(surfaces).toHaveLength(count);
      return surfaces.map(({ id }) => id);
    });
  return { agents, open, pageIds };
}

it('a call from the owner or a peer is finished by the page that it loads', async () => {
  const { agents, open, pageIds } = await start();
  let page = await open();
  for (const agent of agents) {
    await pageIds(agent, 1);
    const call = agent.call('order_save');
    await (await page.request()).pending('load');
    await page.leave();
    page = await open();
    (await page.request()).answer({ ...SAVED, replayed: true }, { confirm: true });
    expect(await call).toEqual({ status: 'done', data: 7 });
    expect((await page.next('fate')).fate).toBe('arrived');
  }
});

it('one key runs on one page, whether the owner or a peer sends it', async () => {
  const { agents, open, pageIds } = await start();
  const [laptop, phone] = [await open({ tab: 'laptop' }), await open({ tab: 'phone' })];
  for (const agent of agents) {
    const [first, second] = await pageIds(agent, 2);
    const save = (surface) =>
      agent.call('pling_invoke', { capability: 'order.save', key: 'k', surface });
    const call = save(first);
    (await laptop.request()).answer(SAVED);
    expect((await call).status).toBe('done');

    const retry = save(second);
    const asked = await phone.request();
    expect(asked.envelope.method).toBe('result');
    asked.answer({ ok: false, error: { code: 'OUTCOME_NOT_FOUND', message: '' } });
    expect(await retry).toMatchObject({ status: 'unknown', code: 'REPLAY_DETECTED' });
  }
});
