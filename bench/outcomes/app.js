// The app in the page. It knows nothing of the package.
import { after, offerUndo, send } from './shared.js';

const DEBOUNCE_MS = 300;
const QUEUE_MS = 800;
const ROWS = 20;

const list = document.getElementById('entries');

function showRow(id, text) {
  let row = document.getElementById(id);
  if (!row) {
    row = Object.assign(document.createElement('li'), { id });
    row.dataset.plingRecord = id;
    row.appendChild(document.createElement('span')).dataset.plingField = 'text';
    list.append(row);
    if (list.children.length > ROWS) list.querySelector('[id^=e]').remove();
  }
  row.firstChild.textContent = text;
  return row;
}

const post = (by, entry) => send(by, '/entries', { entry });

/** Shows the entry at once, posts it after `wait`, and takes it back if that fails. */
async function showThenPost(by, entry, wait) {
  const row = showRow(entry, entry);
  if (wait) await wait();
  if (!(await post(by, entry))) row.remove();
}

const saves = {
  optimistic: (by, entry) => showThenPost(by, entry),
  async pessimistic(by, entry) {
    if (await post(by, entry)) showRow(entry, entry);
  },
  undoable: (by, entry) => showThenPost(by, entry, offerUndo),
  queued: (by, entry) => showThenPost(by, entry, () => after(QUEUE_MS)),
};

for (const form of document.querySelectorAll('form:not([method])')) {
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    void saves[form.dataset.style](form.dataset.by, form.entry.value);
    form.reset();
  });
}

for (const input of document.querySelectorAll('[data-style=debounced]')) {
  let timer;
  input.addEventListener('input', () => {
    clearTimeout(timer);
    timer = setTimeout(
      () => input.value && showThenPost(input.dataset.by, input.value),
      DEBOUNCE_MS,
    );
  });
}

// Other people's work arrives in the same list.
new EventSource('/feed').addEventListener('message', ({ data }) => {
  const { id, text } = JSON.parse(data);
  if (text) showRow(id, text);
  else document.getElementById(id)?.remove();
});
