import { STYLES } from './plan.mjs';

const actionOf = (style, by) => `${style}.${by}`;

const EXPOSED = STYLES.flatMap((style) =>
  (style === 'loading' ? ['form'] : ['fetch', 'xhr']).map((by) => actionOf(style, by)),
);

/** The arguments of `pling_invoke` that make a planned write. */
export const invocation = ({ style, by, entry, keyed }) => ({
  capability: actionOf(style, by),
  input: style === 'debounced' ? { value: entry } : { entry },
  ...(keyed && { key: entry }),
});

const declared = (style, by) =>
  `data-pling-action="${actionOf(style, by)}" data-pling-description="Post an entry"
   data-style="${style}" data-by="${by}"`;

const form = (style, by, attributes = '') => `<form ${declared(style, by)} ${attributes}>
  <input name="entry" aria-label="Entry" required><button>Post</button></form>`;

// Only a queued save is declared, since nothing on the page says that its request is yet to come.
const scripted = (by) => `
  ${form('optimistic', by)}
  ${form('pessimistic', by)}
  ${form('undoable', by)}
  ${form('queued', by, 'data-pling-request="POST /entries"')}
  <input ${declared('debounced', by)} aria-label="Entry">`;

const KEEP_NATIVE = `{
  const Request = XMLHttpRequest;
  const { open, send } = Request.prototype;
  window.native = {
    fetch: fetch.bind(window),
    createRequest: () => Object.assign(new Request(), { open, send }),
  };
}`;

/** With `unheard`, the app takes the browser's own fetch and XHR before the package wraps them. */
export const shell = (
  { app, bridge, token, unheard, notice },
  { script, exposed, body },
) => `<!doctype html>
<html lang="en">
<title>${app}</title>
<link rel="icon" href="data:,">
${unheard ? `<script>${KEEP_NATIVE}</script>` : ''}
<script src="/pling.js"></script>
<script type="module" src="${script}"></script>
<pling-surface app="${app}" expose="${exposed.join(' ')}" bridge="${bridge}" token="${token}">
  <div id="notices">${notice ? `<p role="alert">${notice}</p>` : ''}</div>
  <p><b id="online" data-pling-state="online">0</b> online</p>
  ${body}
</pling-surface>`;

export const page = (options) =>
  shell(options, {
    script: '/app.js',
    exposed: EXPOSED,
    body: `${scripted('fetch')}
      ${scripted('xhr')}
      ${form('loading', 'form', `method="post" action="/pages/${options.app}"`)}
      <ul id="entries" data-pling-records="entries"></ul>`,
  });
