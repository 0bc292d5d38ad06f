import { ask, until } from './unheard.js';
import { expect } from 'chai';
import { mount, unmount } from '../markup/page.js';

const cleanUps = [];

export function closeApps() {
  for (const cleanUp of cleanUps.splice(0)) cleanUp();
  unmount();
}

export const input = (name, more = '') => `<input name="${name}" aria-label="${name}" ${more}>`;

export const select = (name, options, more = '') =>
  `<select name="${name}" aria-label="${name}" ${more}>
    ${options.map((option) => `<option>${option}</option>`).join('')}</select>`;

export const form = (controls, attributes = '', buttons = '<button>Save</button>') =>
  `<form data-pling-action="save" data-pling-description="Save" ${attributes}>${controls}${buttons}</form>`;

/** Three invoices, `i1` to `i3`, each with what `inner` gives for its id. */
export const invoices = (inner) =>
  `<ul data-pling-records="invoices">${['i1', 'i2', 'i3']
    .map(
      (id) =>
        `<li data-pling-record="${id}"><span data-pling-field="title">Invoice ${id}</span> ${inner(id)}</li>`,
    )
    .join('')}</ul>`;

export const encoded = (form, submitter?) => new URLSearchParams(new FormData(form, submitter));

/**
 * Mounts an app with a server of its own. A form posts its values unless a listener has taken
 * over, and a click on an element with `data-post` posts that text. `page.answers` holds what the
 * person will say to each prompt: a decision, or a function that gives one. Then they deny.
 */
export function openApp(html, options = {}) {
  const store = `/store/${crypto.randomUUID()}`;
  const posts = [];
  const prompts = [];
  const answers = [];
  function confirm(request) {
    prompts.push(request);
    const answer = answers.shift() ?? false;
    return typeof answer === 'function' ? answer(request) : answer;
  }
  const mounted = mount(html, { confirm, ...options });
  const page = {
    ...mounted,
    prompts,
    answers,
    /** The query of each write: see `server/store.mjs`. */
    saving: {},
    onSaved(_form) {},
    onClose: (cleanUp) => cleanUps.push(cleanUp),
    field: (name) => mounted.$(`[name="${name}"]`),
    url: (query = {}) => `${store}/api?${new URLSearchParams(query)}`,
    get: async (query) => (await fetch(page.url(query))).text(),
    post: (body, headers = {}) => {
      const posting = fetch(page.url(page.saving), { method: 'POST', body, headers });
      posts.push(posting);
      return posting;
    },
    /** Lets the server answer the requests that it holds. */
    release: () => ask(`${store}/release`),
    received: () => until(async () => (await ask(`${store}/writes`)).length),
    /** What the server holds, once every write that has left is answered. */
    async writes() {
      await Promise.allSettled(posts);
      return ask(`${store}/writes`);
    },
    /** Invokes, and insists that the call fails with this code and that nothing is written. */
    async refuses(code, id, args?) {
      await page.expectRefused(code, mounted.invoke(id, args));
    },
    async expectRefused(code, call) {
      const { error } = await call;
      const writes = await page.writes();
      expect({ code: error?.code, writes }).to.eql({ code, writes: [] }, error?.message);
    },
    /** Invokes, and insists that the call is done and that the server holds just these. */
    async sends(writes, id, args?) {
      await mounted.run(id, args);
      expect(await page.writes()).to.eql(writes);
    },
  };
  page.surface.addEventListener('submit', async (event) => {
    if (event.defaultPrevented || event.target.target) return;
    event.preventDefault();
    const response = await page.post(encoded(event.target, event.submitter)).catch(() => {});
    if (response?.ok) page.onSaved(event.target);
  });
  page.surface.addEventListener('click', (event) => {
    const text = event.composedPath().find((node) => node.dataset?.post)?.dataset.post;
    if (text) void page.post(text);
  });
  return page;
}

/** Mounts one of `react-apps.jsx`. */
export async function openReactApp(name, props = {}) {
  const { render } = await import('./react-apps.jsx');
  const page = openApp('<div></div>');
  const root = render(name, page.$('div'), { post: page.post, portal: page.surface, ...props });
  page.onClose(() => root.unmount());
  return page;
}
