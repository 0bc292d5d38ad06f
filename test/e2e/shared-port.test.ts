import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { launchChromium } from '../support/chromium.js';
import { createSandbox, eventually, freePort, notesPage, surfaceIs } from '../support/pling.js';

const env = { PLING_PAGE_TOKEN: 'page-token' };

let browser;
let box;
let port;
let site;
beforeAll(async () => (browser = await launchChromium()));
afterAll(() => browser.close());

const newSite = () =>
  box.site(notesPage(`bridge="ws://127.0.0.1:${port}/bridge" token="page-token"`));
beforeEach(async () => {
  box = await createSandbox();
  port = await freePort();
  site = await newSite();
});
afterEach(async () => {
  for (const context of browser.contexts()) await context.close();
  await box.close();
});

const startAgent = ({ url } = site, name = 'agent') =>
  box.stdio(['--origin', url, '--port', port], { env, name });

async function open({ url } = site) {
  const page = await browser.newPage();
  await page.goto(url);
  await surfaceIs(page, 'connected');
  return page;
}

/** Retries are safe under one key, and a loaded machine may outlast the wait for a handover. */
const add = (agent, text, key = text) =>
  eventually(async () => {
    const answer = await agent.call('pling_invoke', {
      capability: 'notes.add',
      input: { text },
      key,
    });
    expect(answer).toMatchObject({ status: 'done' });
    return answer;
  });

describe('a shared port', () => {
  it('the second process joins, and takes over when the first exits', async () => {
    const first = await startAgent(site, 'first');
    const second = await startAgent(site, 'second');
    const page = await open();
    await page.getByText('first, second connected').waitFor();
    await add(first, 'one', 'same key');
    await add(second, 'two', 'same key');

    await first.close();
    await add(second, 'three');
    await add(second, 'two', 'same key');
    expect(await page.evaluate('notes')).toEqual(['one', 'two', 'three']);
    await page.getByText('second connected', { exact: true }).waitFor();
  });

  it('each process reaches only the pages of its own origins', async () => {
    const otherSite = await newSite();
    const first = await startAgent(site);
    const second = await startAgent(otherSite);
    const otherPage = await open(otherSite);
    await add(second, 'theirs');
    const { code, message } = await first.call('pling_describe');
    expect(code).toBe('NO_SURFACE');
    expect(message).not.toContain(otherSite.url);

    const page = await open(site);
    await add(first, 'mine');
    expect(await page.evaluate('notes')).toEqual(['mine']);
    expect(await otherPage.evaluate('notes')).toEqual(['theirs']);
  });

  it('a process with another config folder is not let in, and says so', async () => {
    await startAgent();
    const stranger = { env: { XDG_CONFIG_HOME: await box.folder({}) } };
    const { code, stderr } = await box.run(['mcp', '--origin', site.url, '--port', port], stranger);
    expect([code, stderr]).toEqual([1, expect.stringContaining(`PORT_UNTRUSTED: Port ${port}`)]);
  });

  it('settles on one owner when several start together, and again when it is killed', async () => {
    const agents = await Promise.all([startAgent(), startAgent(), startAgent()]);
    const page = await open();
    const owners = agents.filter((agent) => agent.stderr().includes('Accepting pages'));
    expect(owners).toHaveLength(1);

    process.kill(owners[0].pid, 'SIGKILL');
    for (const agent of agents) if (agent !== owners[0]) await add(agent, 'alive');
    expect(await page.evaluate('notes')).toEqual(['alive', 'alive']);
  });

  it('answers unknown for a write in flight when the owner dies, and finds its outcome', async () => {
    const owner = await startAgent();
    const member = await startAgent();
    const page = await open();
    await member.connected();
    await page.evaluate('hold()');
    const writing = member.call('notes_add', { text: 'once' });
    await page.waitForFunction('notes.length === 1');

    process.kill(owner.pid, 'SIGKILL');
    const { status, call } = await writing;
    expect(status).toBe('unknown');
    await page.evaluate('release()');
    await eventually(async () => {
      const outcome = await member.call('pling_result', { call });
      expect(outcome).toMatchObject({ status: 'done', data: { count: 1 } });
    });
    expect(await page.evaluate('notes')).toEqual(['once']);
  });

  it('remembers the keys of a process that is killed and started again', async () => {
    const before = await startAgent();
    const page = await open();
    await add(before, 'once');
    process.kill(before.pid, 'SIGKILL');
    await add(await startAgent(), 'once');
    expect(await page.evaluate('notes')).toEqual(['once']);
  });

  it.each([
    ['the owner exits', 0, 'SIGTERM'],
    ['a member is killed', 1, 'SIGKILL'],
  ])('withdraws the prompt of a pending call when %s', async (_, index, signal) => {
    const args = ['--origin', site.url, '--port', port, '--wait', 0.1];
    const agents = [await box.stdio(args, { env }), await box.stdio(args, { env })];
    const page = await open();
    await agents[index].connected();
    expect((await agents[index].call('notes_wipe')).status).toBe('pending');
    await page.getByRole('dialog').waitFor();
    process.kill(agents[index].pid, signal);
    await page.getByRole('dialog').waitFor({ state: 'hidden' });
  });

  it('is handed to pling serve, kept from a second one, and taken back', async () => {
    const agent = await startAgent();
    const page = await open();
    await add(agent, 'before');

    const server = await box.serve(['--origin', site.url, '--port', port], { env });
    await add(agent, 'shared');
    await add(await box.http(server), 'over HTTP');
    const second = await box.run(['serve', '--origin', site.url, '--port', port]);
    expect(second.stderr).toContain('PORT_IN_USE: Another "pling serve"');

    expect(await server.stop()).toBe(0);
    await add(agent, 'after');
    expect(await page.evaluate('notes')).toEqual(['before', 'shared', 'over HTTP', 'after']);
  });

  it('lets a running call finish when pling serve gets SIGTERM', async () => {
    const server = await box.serve(['--origin', site.url, '--port', port], { env });
    const agent = await box.http(server);
    const page = await open();
    await agent.connected();
    await page.evaluate('hold()');
    const writing = agent.call('notes_add', { text: 'last' });
    await page.waitForFunction('notes.length === 1');

    const stopped = server.stop();
    await eventually(async () => expect((await fetch(`${server.url}/healthz`)).status).toBe(503));
    await page.evaluate('release()');
    expect(await writing).toMatchObject({ status: 'done', data: { count: 1 } });
    expect(await stopped).toBe(0);
  });
});
