import type { DataRecord, FoundRecords, RecordSearch } from '../core/action.js';
import { abortable } from '../core/bounded-wait.js';
import { isCallError } from '../core/call-error.js';
import { clipText } from '../core/clip.js';
import type { Declarations } from '../core/declarations.js';
import { isObject } from '../core/json.js';
import type { Limits } from '../core/limits.js';
import type { Allows } from '../core/session.js';
import type { NamedServerList, RecordList } from '../core/source.js';
import { shownTo } from '../core/view.js';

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
  isObject(one) && (typeof one.id === 'string' || typeof one.id === 'number');

function toList(name: string, answer: unknown, { offset, limit, ids }: RecordSearch): RecordList {
  const { records, total } = Object(answer) as FoundRecords;
  // A count that was read from a header is text.
  const count = typeof (total as unknown) === 'string' ? Number(total) : total;
  if (
    !Array.isArray(records) ||
    !records.every(isRecord) ||
    !Number.isInteger(count) ||
    count < 0
  ) {
    throw new TypeError('search() must give { records: [{ id, fields }], total }.');
  }
  const window = new Map(
    (records as DataRecord[])
      .filter(({ id }) => !ids || ids.includes(String(id)))
      .slice(0, limit)
      .map(({ id, label, fields }) => [
        String(id),
        { id: String(id), label, fields: fields ?? {} },
      ]),
  );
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

  /** `before` counts the records that come ahead of theirs. Rejects only if `signal` aborts. */
  async search(
    lists: readonly NamedServerList[],
    request: RecordSearch,
    before: number,
  ): Promise<Found> {
    if (this.#open >= MAX_SEARCHES) {
      const busy = `${MAX_SEARCHES} searches are under way. Ask again later.`;
      return new Map(lists.map(({ name }) => [name, busy]));
    }
    const { searchMs } = this.#limits;
    const overdue = new AbortController();
    const timer = setTimeout(() => overdue.abort(), searchMs);
    const signal = AbortSignal.any([request.signal, overdue.signal]);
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
          signal.throwIfAborted();
          const answer = await abortable(
            this.#page.aside(() => search(asked)),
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
    if (isCallError(error)) return clipText(error.message, 300);
    this.#onError(error, list);
    return 'Its search failed.';
  }
}
