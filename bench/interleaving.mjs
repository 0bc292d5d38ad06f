// A seeded person types and clicks in a customer editor, in Chromium, while an agent calls.
//
//   node bench/interleaving.mjs [--sessions N] [--rounds N] [--seed N] [--only N] [--abreast N]
//                               [--script FILE]
//
// The seed fixes what each does, and in which stage of a call the person cuts in. The exact moment
// is up to the machine. Exits with 1 if a character of the person's is lost, a value lands in
// another record, something is sent that neither gave nor saw, or a kind of event never happened.
// `--only` plays the session of that number and prints its log. `--script` names another build's
// `pling.js`.
import { setTimeout as sleep } from 'node:timers/promises';
import { createSurfaceClient } from 'pling-elements/core';
import { numbers, playAll, readFlags } from './differential/run.mjs';
import { personAt } from './interleaving/person.mjs';
import { planSession } from './interleaving/plan.mjs';
import { report } from './interleaving/report.mjs';
import { startSite } from './interleaving/site.mjs';

/** Longer than a call may wait for the person and then for the page. */
const ROUND_MS = 120_000;
/** How long the page is watched after the last call, for anything that comes late. */
const AFTERMATH_MS = 1000;

const { sessions, rounds, seed, only, abreast, script } = readFlags({
  sessions: 120,
  rounds: 5,
  abreast: 12,
});
const plans = numbers(sessions, only).map((number) => planSession(seed, number, rounds));
const site = await startSite(plans, script);

async function playRound({ agent, person, style }, round, number) {
  const { call, before, stage, during, approves } = round;
  async function callAsAgent() {
    await sleep(call.afterMs);
    if (call.describesFirst) await agent.describe();
    return agent.invoke('save', style === 'lone input' ? { value: call.values.note } : call.values);
  }
  async function actAsPerson() {
    await person.perform(before, approves);
    await person.attend(number, stage, approves);
    await person.perform(during, approves);
    await person.attend(number, 'over', approves);
  }
  const [answer] = await Promise.all([callAsAgent(), actAsPerson()]);
  return answer;
}

async function play(context, plan) {
  const page = await context.newPage();
  // Closing the page ends every wait in it.
  const limit = setTimeout(() => page.close(), ROUND_MS * rounds);
  try {
    await page.goto(`${site.origin}/${plan.number}/`);
    await page.waitForFunction(() => window.app);
    const agent = createSurfaceClient((envelope) =>
      page.evaluate((envelope) => window.watch.handle(envelope), envelope),
    );
    const players = { agent, person: await personAt(page, plan), style: plan.style };
    const answers = [];
    for (const [number, round] of plan.rounds.entries()) {
      answers.push(await playRound(players, round, number));
    }
    await sleep(AFTERMATH_MS);
    const log = await page.evaluate(() => (window.watch.look(), window.watch.log));
    return { plan, answers, log, received: site.received.get(plan.number) };
  } catch (cause) {
    throw new Error(`Session ${plan.number} of seed ${seed} could not be played.`, { cause });
  } finally {
    clearTimeout(limit);
    await page.close();
  }
}

try {
  const open = (context) => (plan) => play(context, plan);
  const { results: played, seconds } = await playAll(plans, abreast, open);
  if (!report({ seed, seconds, played, isSingle: !!only })) process.exitCode = 1;
} finally {
  site.close();
}
