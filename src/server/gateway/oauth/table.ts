import { hash } from 'node:crypto';
import { DirectoryError } from '../../directory.js';

/** Raise it with a change of form that the last release would misread. */
const FORMAT_VERSION = 1;
/** Each failed attempt means that another writer got through. */
const MAX_ATTEMPTS = 20;

/** How long a row is kept, and among which others. */
export interface Terms {
  /** Unix milliseconds. */
  readonly until: number;
  readonly group: string;
  /** Past this many rows, the group loses those that would lapse first. */
  readonly max: number;
}

/** Text that lapses, in the data folder or in Redis. A failure is a `BACKEND_UNAVAILABLE`. */
export interface RowStore {
  get(key: string): Promise<string | undefined>;
  /** With `expected`, only if the row still has that text, or for `null` is absent. */
  put(key: string, text: string, terms: Terms, expected?: string | null): Promise<boolean>;
  delete(key: string, group: string): Promise<void>;
  list(group: string): Promise<string[]>;
}

/** What is stored of a secret. All of ours are long and random, so one round is enough. */
export function hashOf(secret: string): string {
  return hash('sha256', secret, 'base64url');
}

/** One kind of record. Ids are stored only as hashes, since some of them are tokens. */
export class Table<Row> {
  readonly #store: RowStore;
  readonly #kind: string;
  readonly #termsOf: (row: Row) => Terms;

  constructor(store: RowStore, kind: string, termsOf: (row: Row) => Terms) {
    this.#store = store;
    this.#kind = kind;
    this.#termsOf = termsOf;
  }

  async get(id: string): Promise<Row | undefined> {
    const text = await this.#store.get(this.#nameOf(id));
    return text === undefined ? undefined : this.#parse(text);
  }

  async list(group: string): Promise<Row[]> {
    return (await this.#store.list(this.#nameOf(group))).map((text) => this.#parse(text));
  }

  async put(id: string, row: Row): Promise<void> {
    await this.#write(id, row);
  }

  /** Resolves to false, and writes nothing, if the id is taken. */
  add(id: string, row: Row): Promise<boolean> {
    return this.#write(id, row, null);
  }

  /** As one step, on any number of nodes. Resolves to false if there is no row, or no change. */
  async update(id: string, change: (row: Row) => Row | undefined): Promise<boolean> {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const text = await this.#store.get(this.#nameOf(id));
      const changed = text === undefined ? undefined : change(this.#parse(text));
      if (!changed) return false;
      if (await this.#write(id, changed, text)) return true;
    }
    throw new DirectoryError('BACKEND_UNAVAILABLE', 'Too many changes came at once. Try again.');
  }

  /** Resolves to the row that was there. */
  async delete(id: string): Promise<Row | undefined> {
    const row = await this.get(id);
    if (row) await this.#store.delete(this.#nameOf(id), this.#nameOf(this.#termsOf(row).group));
    return row;
  }

  #write(id: string, row: Row, expected?: string | null): Promise<boolean> {
    const { until, group, max } = this.#termsOf(row);
    const text = JSON.stringify({ version: FORMAT_VERSION, row });
    const terms = { until: Math.ceil(until), group: this.#nameOf(group), max };
    return this.#store.put(this.#nameOf(id), text, terms, expected);
  }

  #nameOf(id: string): string {
    return `${this.#kind}:${hashOf(id)}`;
  }

  #parse(text: string): Row {
    const { version, row } = JSON.parse(text) as { version: number; row: Row };
    if (version === FORMAT_VERSION) return row;
    throw new DirectoryError(
      'BACKEND_UNAVAILABLE',
      `A sign-in record has format ${version}, from a newer pling-elements. Upgrade this node.`,
    );
  }
}
