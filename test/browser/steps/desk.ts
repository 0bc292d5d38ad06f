import { openApp } from '../harm/app.js';
import { expect } from 'chai';
import { classify } from '../../../src/protocol/classify.js';
import { until } from '../harm/unheard.js';

export const $ = (selector): any => document.querySelector(selector);

export const declare = (steps, more = 'effect="destructive"') =>
  `<pling-action name="act" description="Act on an order" steps="${steps}" ${more}></pling-action>`;

/** The attribute of an action that takes these texts. */
export const taking = (...names) =>
  `input='${JSON.stringify({
    type: 'object',
    properties: Object.fromEntries(names.map((name) => [name, { type: 'string' }])),
  })}'`;

export const step = (name, more = '') =>
  `<button data-pling-step="${name}" ${more}>${name}</button>`;

export const idsUpTo = (count) => Array.from({ length: count }, (_, at) => `o${at + 1}`);

export const order = (id, inner) =>
  `<li id="${id}" data-pling-record="${id}"><b data-pling-field="item">Item ${id}</b>${inner}</li>`;

export const orders = (inner, count = 4) =>
  `<ul data-pling-records="orders">${idsUpTo(count)
    .map((id) => order(id, inner(id)))
    .join('')}</ul>`;

/** Which step each entry of `flow` names, with a `!` after the one that failed. */
export const stepsOf = ({ flow }) => flow.steps.map(({ id, ok }) => id + (ok ? '' : '!')).join(' ');

/**
 * An app of orders, whose person approves whatever they are asked. `page.on` holds what a click on
 * each step does, given the row that the app last saw clicked.
 */
export function openOrders(html, limits = {}) {
  const app = openApp(html, { limits: { expectMs: 120, quietMs: 30, ...limits } });
  const listening = new AbortController();
  const layers: Element[] = [];
  const session = { agentId: crypto.randomUUID(), sessionId: 's', userId: 'u' };
  app.answers.push(true, true, true);
  const page = Object.assign(app, {
    on: {} as Record<string, (id: string, target: any) => unknown>,
    /** Each step that was clicked, by anyone. */
    clicks: [] as string[],
    current: '',
    /** The statuses with which the server refuses some rows. */
    refusals: {},
    listen: (type, listener) => document.addEventListener(type, listener, listening),

    /** Opens a layer at the end of the body, in place of the last. Escape closes it. */
    layer(role, inner) {
      page.close();
      document.body.insertAdjacentHTML(
        'beforeend',
        `<div class="layer" role="${role}">${inner}</div>`,
      );
      layers.push(document.body.lastElementChild!);
      return layers[0] as any;
    },
    close: () => layers.pop()?.remove(),

    /** Has the server delete a row, which then leaves. */
    async remove(this: void, id) {
      const status = page.refusals[id];
      const saving = page.saving;
      if (status) page.saving = { status };
      const posting = page.post(status ? `refused ${id}` : id);
      page.saving = saving;
      if ((await posting).ok) $(`[data-pling-record=${id}]`)?.remove();
    },

    /** Sends a request, and gives its status beside its receipt or error. */
    async ask(request, { scope, ...caller }: any = {}) {
      const response = await app.surface.handle(
        { protocol: 'pling.surface/0.1', id: crypto.randomUUID(), ...request },
        {
          session: { ...session, scope: scope ?? (() => true), expiresAt: Date.now() + 60_000 },
          ...caller,
        },
      );
      const said = response.error ?? response.result.error ?? response.result.result;
      return { ...said, status: classify(response).status, text: JSON.stringify(response) };
    },
    act: (input, more = {}, caller = {}) =>
      page.ask({ method: 'invoke', capability: 'act', input, ...more }, caller),

    /** What a look-up of this key says, once that is no longer `unknown` or `pending`. */
    settled: (key) =>
      until(async () => {
        const answer = await page.ask({ method: 'result', input: { key } });
        return /done|failed/.test(answer.status) && answer;
      }),

    /** Insists on a status or a code, and on what the server then holds. */
    async ends(call, outcome, writes) {
      const answer = await call;
      const ended = `${answer.status} ${answer.code ?? ''}`.trim();
      expect([ended, await page.writes()]).to.eql([outcome, writes], answer.text);
      return answer;
    },
  });
  page.listen('click', ({ target }) => {
    const name = target.dataset.plingStep ?? target.dataset.plingAction;
    if (!name || target.matches('form')) return;
    page.current = target.closest('li')?.dataset.plingRecord ?? page.current;
    page.clicks.push(name);
    page.on[name]?.(page.current, target);
  });
  page.listen('keydown', ({ key }) => key === 'Escape' && page.close());
  page.onClose(() => (listening.abort(), page.close()));
  return page;
}

/** Each row has a menu, whose item opens a dialog, whose button deletes. Both are portals. */
export function openDesk({ count = 4, more = '', limits = {}, action } = {} as any) {
  const html = declare('menu delete confirm', action) + orders(() => step('menu'), count) + more;
  const page = openOrders(html, limits);
  page.on = {
    menu: () => setTimeout(() => page.layer('menu', step('delete', 'role="menuitem"'))),
    delete: () => page.layer('alertdialog', `<button>Cancel</button>${step('confirm')}`),
    confirm: (id) => (page.close(), page.remove(id)),
  };
  return page;
}

/** Has a step wait for the server before it goes on, and gives a promise that it has begun to. */
export function hold(page, name, only?) {
  const act = page.on[name];
  return new Promise<void>((resolve) => {
    page.on[name] = (id, target) => {
      if (only && id !== only) return act(id, target);
      page.on[name] = act;
      resolve();
      return page.get({ hold: true, ms: 0 }).then(() => act(id, target));
    };
  });
}
