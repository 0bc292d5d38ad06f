import type { DataRecord, FoundRecords, RecordSearch } from '../core/action.js';
import { abortable } from '../core/bounded-wait.js';
import { isCallError } from '../core/call-error.js';
import { clipShown } from '../core/clip.js';
import type { Declarations } from '../core/declarations.js';
import { isObject } from '../core/json.js';
import type { Limits } from '../core/limits.js';
import { shownTo, type Allows } from '../core/session.js';
import type { NamedServerList, RecordList } from '../core/source.js';
import { sum } from './record-window.js';

/** Descriptions that wait for a server at once. */
const MAX_SEARCHES = 32;

/** What each list's server gave, as a list of that one window, or why it gave nothing. */
export type Found = ReadonlyMap<string, RecordList | string>;

/** One that shares its name with a list on the page is that list, and has its requirements too. */
export function visibleServerLists(page: Declarations, allows: Allows): NamedServerList[] {
  const all = page.serverLists();
  const lists = all.length ? [...page.lists()] : [];
  return all.filter((list) =>
    [list, ...lists.filter(({ name }) => name === list.name)].every(shownTo(allows)),
  );
}

const isRecord = (one: unknown): boolean =>
  isObject(one) && /^(string|number)$/.test(typeof one.id) && isObject(one.fields);

function toList(name: string, answer: unknown, { offset, limit, ids }: RecordSearch): RecordList {
  const { records, total } = Object(answer) as FoundRecords;
  // A count that was read from a header is text.
  if (!Array.isArray(records) || !records.every(isRecord) || !/^\d+$/.test(String(total))) {
    throw new TypeError('search() must give { records: [{ id, fields }], total }.');
  }
  const count = Number(total);
  const given = (records as DataRecord[]).map((one) => ({ ...one, id: String(one.id) }));
  // A server that has few records may give them all, whatever it was asked.
  const isAll = given.length === count;
  const asked = ids
    ? given.filter(({ id }) => ids.includes(id))
    : given.slice(isAll && count > limit ? offset : 0).slice(0, limit);
  // Otherwise the records that it did not look for would pass for ones that do not exist.
  if (ids && !isAll && asked.length < Math.min(given.length, ids.length)) {
    throw new TypeError('search() must give the records that `ids` names.');
  }
  const window = new Map(asked.map((one) => [one.id, one]));
  return {
    name,
    total: Math.max(count, window.size && offset + window.size),
    ids: (from, most) =>
      from < offset ? [] : [...window.keys()].slice(from - offset).slice(0, most),
    get: (id) => window.get(id),
  };
}

/** Asks the lists that live on a server for their part of a window. */
export class ServerSearch {
  readonly #page: Declarations;
  readonly #limits: Limits;
  readonly #onError: (error: unknown, list: string) => void;
  #open = 0;

  constructor(page: Declarations, limits: Limits, onError: (error: unknown, list: string) => void) {
    this.#page = page;
    this.#limits = limits;
    this.#onError = onError;
  }

  /** `onPage` are the page's own lists, of the records that match. Rejects only if `signal` aborts. */
  async search(
    lists: readonly NamedServerList[],
    request: RecordSearch,
    onPage: readonly RecordList[],
  ): Promise<Found> {
    request.signal.throwIfAborted();
    if (this.#open >= MAX_SEARCHES) {
      const busy = `${MAX_SEARCHES} searches are under way. Ask again later.`;
      return new Map(lists.map(({ name }) => [name, busy]));
    }
    const { searchMs } = this.#limits;
    const searching = new AbortController();
    const { signal } = searching;
    const timer = setTimeout(() => searching.abort(), searchMs);
    request.signal.addEventListener('abort', () => searching.abort(request.signal.reason));
    let before = sum(onPage.filter(({ name }) => !lists.some((list) => list.name === name)));
    const found = new Map<string, RecordList | string>();
    this.#open++;
    try {
      // In turn, since each one's part of the window begins where the last one's records end.
      for (const { name, search } of lists) {
        const from = request.offset - before;
        // With no room left it is still asked, for its total.
        const limit = Math.max(1, request.limit + Math.min(0, from));
        const asked = {
          ...request,
          ...(!request.ids && { offset: Math.max(0, from), limit }),
          signal,
        };
        try {
          const answer = await abortable(
            this.#page.aside(() => (signal.throwIfAborted(), search(asked))),
            signal,
          );
          const list = toList(name, answer, asked);
          found.set(name, list);
          before += list.total;
        } catch (error) {
          request.signal.throwIfAborted();
          found.set(
            name,
            signal.aborted ? `Its search took over ${searchMs} ms.` : this.#explain(error, name),
          );
          // What the page shows of it stands in.
          before += sum(onPage.filter((list) => list.name === name));
        }
      }
      return found;
    } finally {
      this.#open--;
      clearTimeout(timer);
    }
  }

  /** Only a `CallError` is passed on: any other error's text may hold secrets. */
  #explain(error: unknown, list: string): string {
    if (isCallError(error)) return clipShown(error.message, 300);
    this.#onError(error, list);
    return 'Its search failed.';
  }
}
