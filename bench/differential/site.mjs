import { readFileSync } from 'node:fs';
import { text as readText } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { optionsHtml } from './controls.mjs';
import { page } from './page.mjs';
import { optionsUnder } from './plan.mjs';
import { serve } from './run.mjs';

const APP = readFileSync(new URL('app.js', import.meta.url));
const THANKS = '<!doctype html><title>Sent</title><link rel="icon" href="data:,"><p>Thank you.';

/** Each boundary is random, so a part is kept as its name and its content. */
const withoutBoundaries = (body) =>
  body.replace(/(\r\n)?-+WebKitFormBoundary\w+(--)?\r\n(Content-Disposition: form-data;)?/g, '|');

/** Serves each form at `/NUMBER/SIDE/`, and lists what each side of it went on to request. */
export async function startSite(plans, script) {
  const planned = new Map(plans.map((plan) => [String(plan.number), plan]));
  const received = new Map(plans.map(({ number }) => [number, { call: [], person: [] }]));

  const server = await serve({ '/pling.js': script, '/app.js': APP }, async (url, request) => {
    const [, number, side, path] = /^\/(\d+)\/(call|person)\/(.*)$/.exec(url.pathname);
    const plan = planned.get(number);
    if (!path) return page(plan, side);
    const body = withoutBoundaries(await readText(request));
    received.get(plan.number)[side].push({
      isWrite: path.startsWith('write/'),
      text: `${request.method} ${path}${url.search} ${body}`,
    });
    await sleep(plan.latencyMs);
    return path === 'options' ? optionsHtml(optionsUnder(url.searchParams.get('under'))) : THANKS;
  });
  return { ...server, received };
}
