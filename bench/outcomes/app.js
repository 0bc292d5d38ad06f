// The app in the page. It knows nothing of the package.
const UNDO_MS = 900;
const DEBOUNCE_MS = 300;
const QUEUE_MS = 800;
const POLL_MS = 400;
const ROWS = 20;

// The browser's own functions, if the page put them aside before the package loaded.
const { native } = window;
const [list, notices, online] = ['entries', 'notices', 'online'].map((id) =>
  document.getElementById(id),
);

/** Each resolves to `{ ok, text }`, also when the connection is lost. */
const clients = {
  async fetch(method, url, body) {
    try {
      const response = await (native?.fetch ?? fetch)(url, { method, body });
      return { ok: response.ok, text: await response.text() };
    } catch {
      return { ok: false, text: '' };
    }
  },
  xhr: (method, url, body) =>
    new Promise((resolve) => {
      const request = native?.createRequest() ?? new XMLHttpRequest();
      request.onloadend = () => resolve({ ok: request.status === 200, text: request.responseText });
      request.open(method, url);
      request.send(body);
    }),
};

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

function showNotice(...content) {
  const notice = Object.assign(document.createElement('p'), { role: 'alert' });
  notice.append(...content);
  notices.replaceChildren(notice);
  return notice;
}

async function post(by, entry) {
  const { ok, text } = await clients[by]('POST', '/entries', new URLSearchParams({ entry }));
  if (text) showNotice(text);
  return ok;
}

/** Shows the entry at once, posts it after `wait`, and takes it back if that fails. */
async function showThenPost(by, entry, wait) {
  const row = showRow(entry, entry);
  if (wait) await wait();
  if (!(await post(by, entry))) row.remove();
}

const after = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

const saves = {
  optimistic: (by, entry) => showThenPost(by, entry),
  async pessimistic(by, entry) {
    if (await post(by, entry)) showRow(entry, entry);
  },
  undoable: (by, entry) =>
    showThenPost(by, entry, async () => {
      const undo = Object.assign(document.createElement('button'), { textContent: 'Undo' });
      const toast = showNotice('Posted. ', undo);
      await after(UNDO_MS);
      toast.remove();
    }),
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

let polls = 0;
setInterval(async () => {
  const client = clients[++polls % 4 < 2 ? 'fetch' : 'xhr'];
  const { ok, text } = await (polls % 2 ? client('GET', '/online') : client('POST', '/presence'));
  if (ok && text) online.textContent = text;
}, POLL_MS);
