import { setTimeout as sleep } from 'node:timers/promises';
import { finalAnswer, PATIENCE_MS, untilConnected } from '../tab.mjs';
import { invocation } from './page.mjs';

const CLICK_MS = 1000;

/**
 * One person's tab of the orders, and an agent that does jobs in it. With `freshKeys`, the agent
 * gives each retry a new key.
 */
export async function openOrdersTab({ browser, agent, site, orders, app, freshKeys }) {
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  await page.goto(`${site.origin}/orders?app=${app}`);
  await untilConnected(agent, app);

  const approve = page.getByRole('button', { name: 'Approve', exact: true });
  const click = (locator) => locator.click({ timeout: CLICK_MS }).catch(() => {});
  const openOtherMenu = (job) => click(page.locator(`#${job.bystanders[0]} [value=menu]`));
  const whenListed = (job) =>
    page.waitForFunction((id) => document.querySelector('main').dataset.job === id, job.id);

  /** A route change of the app's calls off a reload that has not committed, so they press again. */
  const pressReload = () =>
    page.reload().catch((error) => {
      if (!error.message.includes('ERR_ABORTED')) throw error;
      return pressReload();
    });

  /** The person approves whatever they are asked until `work` ends. */
  async function approving(work) {
    const ended = work.then(() => true);
    while (!(await Promise.race([ended, sleep(200)]))) {
      if (await approve.isVisible().catch(() => false)) await click(approve);
    }
  }

  /** Resolves to all that the agent was told, each with the effects that the server held just then. */
  async function write(job) {
    const told = [];
    const cancel = new AbortController();
    let tries = 0;

    async function ask(tool, input, options) {
      const answer = await finalAnswer(agent, tool, input, options);
      const stored = (id) => orders.savesOf(id).filter(({ isStored }) => isStored).length;
      told.push({ answer, held: Object.fromEntries(job.records.map((id) => [id, stored(id)])) });
      return answer;
    }

    function invoke(options) {
      const input = { surface: app, ...invocation(job) };
      if (tries++ && freshKeys) input.key += `.${tries}`;
      return ask('pling_invoke', input, options);
    }

    const strike = {
      'person opens a menu': () => openOtherMenu(job),
      'rows move': () => orders.change(job, { order: job.reordered }),
      'row leaves': () => orders.change(job, { remove: job.victim }),
      'row changes': () => orders.change(job, { put: { id: job.victim, text: 'changed' } }),
      cancellation: () => cancel.abort(),
      'retry meanwhile': () => invoke(),
      async reload() {
        await pressReload();
        await whenListed(job);
        await untilConnected(agent, app);
      },
    }[job.mishap];

    let beats = 0;
    let striking;
    function hear(message) {
      const { record, beat, afterMs } = job.cue;
      if (strike && message.text() === record && beats++ === beat) {
        striking = sleep(afterMs).then(strike);
      }
    }

    async function converse() {
      const first = await invoke({ signal: cancel.signal });
      page.off('console', hear);
      await striking;
      const isUnknown = first.status === 'unknown';
      if (isUnknown && first.call) await ask('pling_result', { call: first.call });
      if (job.keyed && (job.repeated || isUnknown)) await invoke();
    }

    orders.deal(app, job);
    await whenListed(job);
    if (job.app.stray) await openOtherMenu(job);
    page.on('console', hear);
    const conversation = converse();
    await (job.action === 'delete' ? approving(conversation) : conversation);
    return { job, told, missed: !!strike && !striking };
  }

  return { write };
}
