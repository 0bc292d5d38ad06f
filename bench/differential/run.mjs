// What the differential and the interleaving run share: flags, a server, a browser and a report.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { chromium } from 'playwright-core';
import { findChromium, QUIET_ARGS } from '../../scripts/browsers.mjs';
import { row, tally } from '../outcomes/report.mjs';

const BUILD = fileURLToPath(new URL('../../dist/pling.js', import.meta.url));
const EXAMPLES = 5;

/** Reads `--script`, `--seed`, `--only`, and the flags that `counts` names with their defaults. */
export function readFlags(counts) {
  const defaults = { seed: 1, only: undefined, ...counts };
  const names = ['script', ...Object.keys(defaults)];
  const options = Object.fromEntries(names.map((name) => [name, { type: 'string' }]));
  const { script = BUILD, ...given } = parseArgs({ options }).values;
  const flags = { ...defaults, script: readFileSync(script) };
  for (const [name, text] of Object.entries(given)) {
    if (!/^[1-9]\d*$/.test(text)) {
      console.error(`--${name} takes a whole number above 0.`);
      process.exit(2);
    }
    flags[name] = Number(text);
  }
  return flags;
}

/** The numbers of the cases to run. */
export const numbers = (total, only) =>
  only ? [only] : Array.from({ length: total }, (_, index) => index + 1);

/** Serves `scripts` by path. `route(url, request)` gives the HTML for any other request. */
export async function serve(scripts, route) {
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, 'http://site');
    const send = (type, cache, body) =>
      response
        .writeHead(200, { 'content-type': `${type}; charset=utf-8`, 'cache-control': cache })
        .end(body);
    const script = scripts[url.pathname];
    if (script) return send('text/javascript', 'max-age=3600', script);
    try {
      send('text/html', 'no-store', await route(url, request));
    } catch {
      response.writeHead(404).end();
    }
  });
  // The browser sends a request again if an idle connection closes under it.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  };
}

/** Plays the cases, `abreast` at a time. `open(context)` gives the function that plays one. */
export async function playAll(cases, abreast, open) {
  const browser = await chromium.launch({ executablePath: findChromium(), args: QUIET_ARGS });
  const started = performance.now();
  const waiting = cases.entries();
  const results = [];
  try {
    await Promise.all(
      Array.from({ length: Math.min(abreast, cases.length) }, async () => {
        const play = await open(await browser.newContext({ locale: 'en-US' }));
        for (const [index, next] of waiting) results[index] = await play(next);
      }),
    );
  } finally {
    await browser.close();
  }
  return { results, seconds: Math.round((performance.now() - started) / 1000) };
}

export function printTally(labels) {
  for (const [label, times] of tally(labels)) row(`  ${label} `, times);
}

/** Prints how many of `faults` are of each kind, and the first of them. */
export function printFaults(kinds, faults) {
  for (const kind of kinds) {
    const found = faults.filter((fault) => fault.kind === kind);
    row(kind, found.length);
    for (const { facts } of found.slice(0, EXAMPLES)) console.log(facts.replace(/^/gm, '    '));
    const rest = new Set(found.slice(EXAMPLES).map(({ number }) => number));
    if (rest.size) console.log(`    also in: ${[...rest].join(' ')}`);
  }
}
