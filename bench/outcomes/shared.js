// What both apps have: their requests, notices and polls.
const UNDO_MS = 900;
const POLL_MS = 400;

// The browser's own functions, if the page put them aside before the package loaded.
const { native } = window;
const [notices, online] = ['notices', 'online'].map((id) => document.getElementById(id));

export const after = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Each resolves to `{ ok, text }`, also when the connection is lost. */
export const clients = {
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

function showNotice(...content) {
  const notice = Object.assign(document.createElement('p'), { role: 'alert' });
  notice.append(...content);
  notices.replaceChildren(notice);
  return notice;
}

/** Posts `values`, shows what the server says, and gives whether it accepted them. */
export async function send(by, url, values) {
  const { ok, text } = await clients[by]('POST', url, new URLSearchParams(values));
  if (text) showNotice(text);
  return ok;
}

/** Resolves once the notice has gone. */
export async function offerUndo() {
  const undo = Object.assign(document.createElement('button'), { textContent: 'Undo' });
  const toast = showNotice('Done. ', undo);
  await after(UNDO_MS);
  toast.remove();
}

let polls = 0;
setInterval(async () => {
  const client = clients[++polls % 4 < 2 ? 'fetch' : 'xhr'];
  const { ok, text } = await (polls % 2 ? client('GET', '/online') : client('POST', '/presence'));
  if (ok && text) online.textContent = text;
}, POLL_MS);
