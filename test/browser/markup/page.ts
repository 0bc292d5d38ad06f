import { expect } from 'chai';
import '../../../components/index.js';
import { createMarkupSource } from '../../../src/markup/source.js';

// Diagnostics are asserted where they matter.
console.warn = () => {};

let mounted = [];
let requests = 0;

export function unmount() {
  for (const dispose of mounted) dispose();
  mounted = [];
}

/** Mounts markup in a surface that exposes everything and approves whatever it is asked. */
export function mount(html, options = {}) {
  const surface: any = document.createElement('pling-surface');
  const prompts = [];
  surface.innerHTML = html;
  Object.assign(surface, { expose: () => true, confirm: (request) => !!prompts.push(request) });
  Object.assign(surface, options);
  document.body.append(surface);
  mounted.push(() => surface.remove());
  const send = (request, caller?) =>
    surface.handle({ protocol: 'pling.surface/0.1', id: `r${++requests}`, ...request }, caller);
  const describe = async (input?) => (await send({ method: 'describe', input })).result;
  const invoke = async (capability, input?) => {
    const response = await send({ method: 'invoke', capability, input });
    return {
      ...response.result?.result,
      error: response.error ?? response.result.error,
      after: response.after,
    };
  };
  const capability = async (id) => (await describe()).capabilities.find((item) => item.id === id);
  return {
    surface,
    prompts,
    describe,
    invoke,
    capability,
    $: (selector) => surface.querySelector(selector),
    context: async (input?) => (await describe(input)).context,
    ids: async () => (await describe()).capabilities.map(({ id }) => id),
    properties: async (id) => (await capability(id)).inputSchema.properties,
    /** Invokes, and insists on success. */
    async run(id, input?) {
      const result = await invoke(id, input);
      expect(result.error).to.equal(undefined, JSON.stringify(result.error));
      return result;
    },
    /** The final outcome. A call that is cancelled once started answers before it has ended. */
    async outcomeOf(capability, input, signal) {
      const id = `r${++requests}`;
      let audits = 0;
      const ended = new Promise((resolve) => {
        surface.addEventListener('pling-audit', ({ detail }) => {
          if (detail.requestId === id && ++audits === 2) resolve();
        });
      });
      const { result } = await send({ id, method: 'invoke', capability, input }, { signal });
      if (!result.error?.unknown) return result;
      await ended;
      return (await send({ method: 'result', input: { request: id } })).result;
    },
    diagnostics() {
      const source = createMarkupSource({ root: surface, host: surface });
      const found = source.diagnostics();
      source.dispose();
      return found;
    },
  };
}

/** Mounts a form under the id `save`, which records what it sends and counts it in state. */
export function mountForm(controls, attributes = '', options = {}) {
  const page = mount(
    `<form id="f" data-pling-action="save" data-pling-description="Save" ${attributes}>${controls}</form>
     <b data-pling-state="saves">0</b>`,
    options,
  );
  const form = page.$('form');
  const sent = [];
  EventTarget.prototype.addEventListener.call(form, 'submit', (event: any) => {
    event.preventDefault();
    page.$('b[data-pling-state]').textContent = sent.push([...new FormData(form, event.submitter)]);
  });
  return { ...page, form, sent };
}

export const row = (id, text = id) =>
  `<li data-pling-record="${id}">
    <input type="checkbox" data-pling-field="done" data-pling-action="toggle">
    <span data-pling-field="text">${text}</span>
    <button data-pling-action="remove">Remove ${text}</button>
  </li>`;

export const rows = (count) => Array.from({ length: count }, (_, at) => row(`t${at}`)).join('');

export async function eventually(check) {
  while (!check()) await new Promise((resolve) => setTimeout(resolve, 10));
}

/** All that a source holds once it has caught up, in a form that can be compared. */
export function contentsOf(source) {
  source.sync();
  const lists = [...source.lists()].map((list) => [
    list.name,
    list.requires,
    list.total,
    list.ids(0, 9999).map((id) => list.get(id, () => true)),
  ]);
  const actions = [...source.bindings()].map(({ id, rows }) => [id, rows?.total]);
  const states = [...source.states()].map((state) => [state.key, state.requires, state.read()]);
  return [...lists, ...actions, ...states].map((item) => JSON.stringify(item)).sort();
}
