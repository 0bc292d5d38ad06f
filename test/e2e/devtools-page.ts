import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/pling.js';

const html = (scripts) => `<!doctype html>
<html lang="en"><head>
  <meta charset="utf-8"><title>Tasks</title>
  <meta http-equiv="Content-Security-Policy" content="default-src 'self'; require-trusted-types-for 'script'">
  <script src="/violations.js"></script>
  ${scripts.map((name) => `<script src="/${name}"></script>`).join('')}
  <script type="module" src="/app.js"></script>
</head><body>
  <pling-surface app="todo" expose="todo.add todo.toggle todo.clear todo.archve">
    <form data-pling-action="todo.add" data-pling-description="Add a task">
      <input name="text" aria-label="Task" required maxlength="40"> <button>Add</button>
    </form>
    <ul data-pling-records="todo">
      <li data-pling-record="t1">
        <input type="checkbox" aria-label="Done" data-pling-field="done"
               data-pling-action="todo.toggle" data-pling-description="Tick a task">
        <span data-pling-field="text">Buy milk</span>
      </li>
    </ul>
    <button id="clear" data-pling-action="todo.clear" data-pling-effect="destructive">Clear</button>
    <button data-pling-action="todo.archive">Archive</button>
    <pling-approval></pling-approval>
  </pling-surface>
</body></html>`;

const app = `
const list = document.querySelector('ul');
const template = list.firstElementChild.cloneNode(true);
let count = 1;
window.clears = 0;
document.querySelector('form').addEventListener('submit', (event) => {
  event.preventDefault();
  const row = template.cloneNode(true);
  row.dataset.plingRecord = 't' + ++count;
  row.querySelector('span').textContent = event.target.text.value;
  list.append(row);
  event.target.reset();
});
document.querySelector('#clear').addEventListener('click', () => {
  window.clears++;
  list.lastElementChild.remove();
});`;

/** A small app under a strict policy, with the panel's script first, last and not at all. */
export const taskApp = () => ({
  'index.html': html(['pling-devtools.js', 'pling.js']),
  'after.html': html(['pling.js', 'pling-devtools.js']),
  'bare.html': html(['pling.js']),
  'app.js': app,
  'violations.js': `window.violations = [];
    addEventListener('securitypolicyviolation', (event) => violations.push(event.violatedDirective));`,
  'pling-devtools.js': readFileSync(join(ROOT, 'dist/pling-devtools.js')),
});

/** The panel's parts, in a page or in the extension's frame. */
export function panelIn(frame) {
  const root = frame.locator('pling-devtools-panel');
  const tidy = (text) => text.replace(/\s+/g, ' ').trim();
  return {
    root,
    view: (name) => root.getByRole('tablist', { name: 'Views' }).getByRole('tab', { name }).click(),
    tab: (name) => root.locator('.detail').getByRole('tab', { name }).click(),
    press: (name) => root.getByRole('button', { name, exact: true }).click(),
    row: (hasText) => root.locator('.rows .row', { hasText }).last(),
    rows: async () => (await root.locator('.rows .row').allInnerTexts()).map(tidy),
    text: async (selector = '.split') => tidy(await root.locator(selector).innerText()),
  };
}
