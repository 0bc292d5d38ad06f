import { setTimeout as sleep } from 'node:timers/promises';
import { invocation } from './page.mjs';

/** How long a page gets to load, and then to connect, on a busy machine. */
export const PATIENCE_MS = 120_000;
/** How long the person looks at the browser's error page. */
const REOPEN_MS = 300;

export async function untilConnected(agent, app) {
  const deadline = Date.now() + PATIENCE_MS;
  while ((await agent.call('pling_describe', { surface: app })).status !== 'done') {
    if (Date.now() > deadline) throw new Error(`${app} did not connect in time.`);
    await sleep(50);
  }
}

/** Calls a tool, and looks its call up for as long as that is pending. */
export async function finalAnswer(agent, tool, input, options) {
  let answer = await agent.call(tool, input, options);
  while (answer.status === 'pending') {
    answer = await agent.call('pling_result', { call: answer.call }, options);
  }
  return answer;
}

/** One person's tab of the app, and an agent that writes in it with no pause between calls. */
export async function openTab({ browser, agent, site, app }) {
  const address = `${site.origin}/pages/${app}`;
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);

  async function open() {
    await page.goto(address);
    await untilConnected(agent, app);
  }

  let reopened;
  page.on('load', () => {
    if (page.url().startsWith('chrome-error:')) reopened = sleep(REOPEN_MS).then(open);
  });

  /** The answer, and whether the server held the entry at that moment. */
  async function ask(write) {
    const answer = await finalAnswer(agent, 'pling_invoke', { surface: app, ...invocation(write) });
    const held = site.ledger.get(write.entry).stored > 0;
    await reopened;
    return { write, answer, held };
  }

  await open();
  return {
    /** Makes a planned write, and resolves to all that the agent was told about it. */
    async write(write) {
      const first = await ask(write);
      return write.keyed && write.repeated ? [first, await ask(write)] : [first];
    },
  };
}
