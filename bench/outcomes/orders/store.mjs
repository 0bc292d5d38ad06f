import { setTimeout as sleep } from 'node:timers/promises';
import { NOTICES } from '../plan.mjs';
import { ROW_FATES } from './plan.mjs';

const FEED_MS = 250;
const FEED_ROWS = 3;

/**
 * The server's side of the orders: what each tab lists, and a ledger of every save. With `wrongRow`,
 * it saves to a row beside the one that was meant.
 */
export function createOrders({ jobs, random, wrongRow }) {
  const jobOf = new Map(jobs.flatMap((job) => job.order.map((id) => [id, job])));
  /** By the app's name for each: Chromium sends a request again when its connection is cut. */
  const sends = new Map();
  const ledger = [];
  const tabs = new Map();

  function tabOf(app) {
    if (!tabs.has(app)) tabs.set(app, { rows: [], feeds: new Set() });
    return tabs.get(app);
  }

  const write = (feed, news) => feed.write(`data: ${JSON.stringify(news)}\n\n`);
  const whole = ({ job, rows }) => ({ job: job?.id, app: job?.app, rows });

  /** Changes a job's rows, if a tab still lists them. `news` has `put`, `remove` or `order`. */
  function change(job, news, isTold = true) {
    const tab = [...tabs.values()].find((one) => one.job === job);
    if (!tab) return;
    const { put, remove, order } = news;
    tab.rows = tab.rows
      .filter(({ id }) => id !== remove)
      .map((row) => (row.id === put?.id ? put : row));
    if (order) tab.rows.sort((a, b) => order.indexOf(a.id) - order.indexOf(b.id));
    if (isTold) for (const feed of tab.feeds) write(feed, news);
  }

  async function decide({ id: meant, action, city }) {
    const job = jobOf.get(meant);
    const { fate = 'accepted', delayMs = 0 } = job?.saves[meant] ?? {};
    const { stores, status } = ROW_FATES[fate];
    const id = wrongRow && job ? job.bystanders[0] : meant;
    const line = { id, action, city, isStored: false, isInDoubt: !status || status > 500 };
    ledger.push(line);
    await sleep(delayMs);
    line.isStored = stores;
    if (stores && job) {
      const news = action === 'delete' ? { remove: id } : { put: { id, text: city ?? action } };
      change(job, news, job.echoed);
    }
    return { status, notice: job?.announced ? NOTICES[status] : '' };
  }

  return {
    change,
    /** The saves that have arrived for a row. */
    savesOf: (id) => ledger.filter((line) => line.id === id),
    /** Those for rows that came by the feed, which no job names. */
    strays: () => ledger.filter(({ id }) => !jobOf.has(id)),

    /** Gives a tab a job's rows, in place of the last one's. */
    deal(app, job) {
      const tab = Object.assign(tabOf(app), {
        job,
        rows: job.order.map((id) => ({ id, text: 'new' })),
      });
      for (const feed of tab.feeds) write(feed, whole(tab));
    },

    /** Resolves to the status to answer with, which a cut connection lacks. */
    save(values) {
      const send = values.get('send');
      if (!sends.has(send)) sends.set(send, decide(Object.fromEntries(values)));
      return sends.get(send);
    },

    feed(app, response) {
      const tab = tabOf(app);
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      tab.feeds.add(response);
      write(response, whole(tab));
      const timer = setInterval(() => {
        const id = `f${Math.floor(random() * FEED_ROWS)}`;
        write(
          response,
          random() < 0.7 ? { add: { id, text: random().toFixed(4) } } : { remove: id },
        );
      }, FEED_MS);
      response.on('close', () => (clearInterval(timer), tab.feeds.delete(response)));
    },
  };
}
