import { readFileSync } from 'node:fs';
import { json as readJson } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';
import { serve } from '../differential/run.mjs';
import { RECORDS } from './plan.mjs';

const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

async function bundle(entry) {
  const [{ output }] = await build({
    configFile: false,
    logLevel: 'silent',
    define: { 'process.env.NODE_ENV': '"production"' },
    build: { write: false, minify: false, lib: { entry, formats: ['es'] } },
  });
  return output[0].code;
}

const row = (id) => `<li data-pling-record="${id}">
  <button id="${id}" data-pling-field="name">Customer ${id}</button></li>`;

// The editor keeps to the left, so that a click meant for it never hits a prompt's button.
const page = ({ number, style, fields, records, alwaysAsks }) => `<!doctype html>
<html lang="en">
<title>Customers</title>
<link rel="icon" href="data:,">
<style>.field { display: block; width: 300px; resize: none }</style>
<script src="/watch.js"></script>
<script src="/pling.js"></script>
<script type="module" src="/app.js"></script>
<script type="application/json" id="plan">${JSON.stringify({ style, fields, records, alwaysAsks })}</script>
<pling-surface app="customers${number}" expose="save">
  <ul data-pling-records="customers">${RECORDS.map(row).join('')}</ul>
  <h2 data-pling-state="open">${RECORDS[0]}</h2>
  <div id="editor"></div>
  <pling-approval></pling-approval>
</pling-surface>`;

/** Serves each session at `/NUMBER/`, and lists the saves that it receives from each. */
export async function startSite(plans, script) {
  const planned = new Map(plans.map((plan) => [String(plan.number), plan]));
  const received = new Map(plans.map(({ number }) => [number, []]));
  const scripts = {
    '/pling.js': script,
    '/watch.js': readFileSync(beside('watch.js')),
    '/app.js': readFileSync(beside('app.js')),
    '/react-editor.js': await bundle(beside('react-editor.js')),
  };

  const server = await serve(scripts, async ({ pathname, searchParams }, request) => {
    const [, number, path] = pathname.split('/');
    const plan = planned.get(number);
    if (!path) return page(plan);
    if (path === 'save') {
      const save = { number: Number(searchParams.get('number')), ...(await readJson(request)) };
      received.get(plan.number).push(save);
    }
    await sleep(path === 'save' ? plan.saveMs : plan.checkMs);
    return '';
  });
  return { ...server, received };
}
