// Does the job of each seeded form twice, by a call and by real keys and clicks, in Chromium.
//
//   node bench/differential.mjs [--forms N] [--seed N] [--only N] [--abreast N] [--script FILE]
//
// The server must get the same requests from both, or the call is refused and writes nothing.
// Exits with 1 otherwise, or if over 10% of the jobs that a person can do are refused. `--only` runs
// the form of that number and prints its page. `--script` names another build's `pling.js`.
import { createSurfaceClient } from 'pling-elements/core';
import { page as pageHtml } from './differential/page.mjs';
import { doByHand, settled } from './differential/person.mjs';
import { argumentsOf, planForm } from './differential/plan.mjs';
import { report } from './differential/report.mjs';
import { numbers, playAll, readFlags } from './differential/run.mjs';
import { startSite } from './differential/site.mjs';

const { forms, seed, only, abreast, script } = readFlags({ forms: 500, abreast: 4 });
const plans = numbers(forms, only).map((number) => planForm(seed, number));
const site = await startSite(plans, script);

async function doByCall(page, plan) {
  let hasLeft = false;
  const client = createSurfaceClient((envelope) =>
    page
      .evaluate((envelope) => {
        const surface = document.querySelector('pling-surface');
        surface.confirm = () => true;
        return surface.handle(envelope);
      }, envelope)
      .catch((error) => {
        hasLeft = /context was destroyed/.test(error.message);
        throw error;
      }),
  );
  // A caller in the page ends with that page.
  const answer = await client.invoke('send', argumentsOf(plan)).catch((error) => {
    if (!hasLeft) throw error;
  });
  return hasLeft ? { status: 'left the page' } : answer;
}

async function openTabs(context) {
  const tabs = { call: await context.newPage(), person: await context.newPage() };
  let agrees;
  context.on('dialog', (dialog) => (agrees ? dialog.accept() : dialog.dismiss()));

  return async (plan) => {
    agrees = plan.agreesToConfirm;
    const open = async (side) => {
      await tabs[side].goto(`${site.origin}/${plan.number}/${side}/`);
      return tabs[side];
    };
    try {
      const answer = await doByCall(await open('call'), plan);
      // The call's page stays open meanwhile, so what it sends after its answer counts too.
      const obstacle = await doByHand(await open('person'), plan);
      await Promise.all(Object.values(tabs).map(settled));
      return { plan, answer, obstacle, ...site.received.get(plan.number) };
    } catch (cause) {
      throw new Error(`Form ${plan.number} of seed ${seed} could not be played.`, { cause });
    }
  };
}

try {
  if (only) console.log(pageHtml(plans[0], 'call'));
  const { results: jobs, seconds } = await playAll(plans, abreast, openTabs);
  if (!report({ seed, seconds, jobs })) process.exitCode = 1;
} finally {
  site.close();
}
