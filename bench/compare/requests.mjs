import { newPage, newSite, startPling } from './contenders.mjs';
import { interleave, median } from './timing.mjs';

const FRAME_MS = 16.7;
/** With both, an answer that waited for a poll or a fixed time would be late for one of them. */
const LATENCIES_MS = [7, 52];

/** Runs in the page. Makes the form save in one way, and note when that work has ended. */
function saveBy([way, latency]) {
  const [form] = document.forms;
  const address = `/api?ms=${latency}`;
  const show = (text) => window.app.tools.todo_add.run({ text });
  const post = (text) => fetch(address, { method: 'POST', body: text });
  const ways = {
    async fetch(text) {
      await (await post(text)).json();
      show(text);
    },
    async optimistic(text) {
      show(text);
      await post(text);
    },
    async refetch(text) {
      await post(text);
      await (await fetch(address)).json();
      show(text);
    },
    async frame(text) {
      await post(text);
      await new Promise((resolve) => requestAnimationFrame(resolve));
      show(text);
    },
    async toast(text) {
      await post(text);
      const toast = Object.assign(document.createElement('p'), { role: 'status' });
      document.body.appendChild(toast).append('Saved');
      setTimeout(() => toast.remove(), 3000);
    },
    async xhr(text) {
      const request = new XMLHttpRequest();
      request.open('POST', address);
      request.send(text);
      await new Promise((resolve) => request.addEventListener('load', resolve));
      show(text);
    },
  };
  form.onsubmit = async (event) => {
    event.preventDefault();
    window.lastWork = NaN;
    await ways[way](form.text.value);
    form.reset();
    window.lastWork = performance.now();
  };
}

/** The time from the end of an app's work on a save until the answer leaves the page. */
export async function* saves(scale) {
  const { page, call, reset } = await startPling({ expose: 'todo.add' });
  await page.evaluate(() => {
    window.delays = [];
    WebSocket.prototype.send = new Proxy(Reflect.get(WebSocket.prototype, 'send'), {
      apply(send, socket, [text]) {
        if (text.includes('"type":"result"'))
          window.delays.push(performance.now() - window.lastWork);
        return send.call(socket, text);
      },
    });
  });
  const medians = {};
  for (const way of ['fetch', 'optimistic', 'refetch', 'frame', 'toast', 'xhr']) {
    for (const latency of LATENCIES_MS) {
      await reset(10);
      await page.evaluate(saveBy, [way, latency]);
      for (let at = 0; at < 15 * scale; at++) {
        const { status, basis } = JSON.parse(await call('todo_add', { text: `Task ${at}` }));
        if (status !== 'done' || basis !== 'server') throw new Error(`${way}: ${status}, ${basis}`);
      }
      const delays = await page.evaluate(() => window.delays.splice(0));
      if (delays.some(Number.isNaN)) throw new Error(`${way} was answered before the app's end.`);
      medians[way] = Math.max(medians[way] ?? 0, median(delays));
    }
  }
  yield {
    measure: "Milliseconds from the app's last work on a save to our answer",
    most: FRAME_MS,
    values: { Pling: Math.max(...Object.values(medians)) },
    detail: Object.entries(medians)
      .map(([way, ms]) => `${way} ${ms.toFixed(1)}`)
      .join(', '),
  };
}

/** Runs in the page. Its clock is too coarse for one request, so this gives the mean of several. */
async function timeRequests([kind, count]) {
  const send = {
    fetch: async () => (await fetch('/api')).json(),
    XHR: () =>
      new Promise((resolve) => {
        const request = new XMLHttpRequest();
        request.addEventListener('load', resolve);
        request.open('GET', '/api');
        request.send();
      }),
  }[kind];
  const began = performance.now();
  for (let done = 0; done < count; done++) await send();
  return [(performance.now() - began) / count];
}

/** What the wrappers add to a request outside any call, on a page that has had one. */
export async function* wrappers(scale) {
  const [wrapped, bare] = [await startPling({ expose: 'todo.add' }), await newPage()];
  await wrapped.call('todo_add', { text: 'Buy milk' });
  await bare.goto((await newSite()).show({}));
  const ratios = {};
  for (const kind of ['fetch', 'XHR']) {
    const times = await interleave(
      { wrapped: wrapped.page, bare },
      (page) => page.evaluate(timeRequests, [kind, 10]),
      { rounds: 100 * scale, warmUp: 20 * scale },
    );
    ratios[kind] = times.wrapped / times.bare;
  }
  yield {
    measure: 'A request outside any call: wrapped, over bare',
    most: 1.05,
    values: { Pling: Math.max(...Object.values(ratios)) },
    detail: Object.entries(ratios)
      .map(([kind, ratio]) => `${kind} ${ratio.toFixed(2)}`)
      .join(', '),
  };
}
