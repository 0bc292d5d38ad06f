import type { Dispose } from '../../src/core/action.js';
import { setBounded } from '../../src/core/bounded-map.js';
import { unheard } from '../../src/markup/witnesses/causes.js';
import { readStored, removeStored, writeStored } from '../../src/transports/web-storage.js';
import type { SurfaceElement } from '../surface/host.js';
import type { Entry } from './entry.js';
import {
  ACTIVITY,
  MAX_ENTRIES,
  readEntry,
  removeEntry,
  storableUndo,
  storedIds,
  writeEntry,
} from './storage.js';
import { appOf, userOf } from './user.js';

/** Changes are stored and shown together after this long, so that no call waits for either. */
const FLUSH_MS = 40;

/** An entry that this document made or changed. */
interface Own {
  entry: Entry;
  /** A copy of its Undo that can be stored. `entry` holds the handler's result itself. */
  undo?: Entry['undo'];
  isStored?: boolean;
  isDirty?: boolean;
}

/** What agents did, in this document and in the origin's earlier ones. */
class Log {
  readonly #own = new Map<string, Own>();
  readonly #listeners = new Set<() => void>();
  /** Whom each surface last belonged to. */
  readonly #users = new WeakMap<SurfaceElement, string | undefined>();
  #isKept = false;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #count = 0;

  constructor() {
    // A closing page withdraws its calls in earlier listeners, so this stores how they ended.
    addEventListener('pagehide', () => this.flush());
    addEventListener('pageshow', () => this.#changed());
    addEventListener('storage', ({ key, newValue }) => {
      if (key === ACTIVITY && newValue === null) this.#own.clear();
      if ((key ?? ACTIVITY).startsWith(ACTIVITY)) this.#changed();
    });
  }

  add(facts: Omit<Entry, 'id' | 'at'>): string {
    const at = Date.now();
    // The count orders the entries of one millisecond, and the random part tells tabs apart.
    const id = `${at}-${1e9 + ++this.#count}-${Math.random().toString(36).slice(2, 8)}`;
    this.#hold({ entry: { ...facts, id, at } });
    return id;
  }

  /** Does nothing to an entry that was erased. */
  update(id: string, change: Partial<Entry>): void {
    const entry = this.find(id);
    if (!entry) return;
    const own = this.#own.get(id) ?? { undo: entry.undo, isStored: true };
    const undo = 'undo' in change ? storableUndo(change.undo) : own.undo;
    this.#hold({ ...own, entry: { ...entry, ...change }, undo });
  }

  /** Another tab may have undone or erased what this one stored, so storage has the last word. */
  find(id: string): Entry | undefined {
    const own = this.#own.get(id);
    if (own && !own.isStored) return own.entry;
    const stored = readEntry(id);
    if (!stored) return void this.#own.delete(id);
    if (!own) return stored;
    return stored.undoing && !own.entry.undoing ? stored : own.entry;
  }

  /** Newest first. */
  all(): Entry[] {
    const ids = new Set([...storedIds(), ...this.#own.keys()]);
    return [...ids]
      .sort()
      .reverse()
      .flatMap((id) => this.find(id) ?? []);
  }

  /** Those that the surface's person may see. */
  of(surface: SurfaceElement): Entry[] {
    const user = this.follow(surface);
    const isTheirs = (entry: Entry): boolean => entry.app === appOf(surface) && entry.user === user;
    return this.all().filter(isTheirs).slice(0, MAX_ENTRIES);
  }

  /** Gives the page's current user. If that has changed, removes other users' entries. */
  follow(surface: SurfaceElement): ReturnType<typeof userOf> {
    const [app, user] = [appOf(surface), userOf(surface)];
    const last = this.#users.get(surface);
    // A page that has not learned its user yet is no sign-out.
    if (user === null || user === last || (!user && !last)) return user;
    this.#users.set(surface, user);
    for (const entry of this.all()) {
      if (entry.app !== app || entry.user === user || entry.user === '') continue;
      if (user && entry.user === undefined) this.update(entry.id, { user });
      else this.#remove(entry.id);
    }
    return user;
  }

  /** The user has signed out. */
  erase(): void {
    this.#own.clear();
    const wasKept = readStored('localStorage', ACTIVITY);
    // This removes every entry, and the `ACTIVITY` key too, which tells other tabs to drop the
    // entries that they hold in memory.
    removeStored('localStorage', ACTIVITY);
    writeStored('localStorage', ACTIVITY, wasKept);
    this.#changed();
  }

  /** From now on, entries outlive this origin's pages. */
  keep(): void {
    this.#isKept = true;
    writeStored('localStorage', ACTIVITY, 'kept');
    this.#changed();
  }

  onChange(listener: () => void): Dispose {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const dirty = [...this.#own.values()].filter(
      (own) => own.isDirty && own.entry.user !== undefined,
    );
    if (dirty.length && (this.#isKept || readStored('localStorage', ACTIVITY))) {
      for (const own of dirty.filter(({ entry }) => this.find(entry.id))) {
        own.isDirty = false;
        own.isStored = writeEntry({ ...own.entry, undo: own.undo });
        // An earlier copy must not offer an Undo that has run.
        if (!own.isStored) removeEntry(own.entry.id);
      }
      storedIds();
    }
    for (const listener of this.#listeners) listener();
  }

  #hold(own: Own): void {
    setBounded(this.#own, own.entry.id, { ...own, isDirty: true }, MAX_ENTRIES);
    this.#changed();
  }

  #remove(id: string): void {
    this.#own.delete(id);
    removeEntry(id);
    this.#changed();
  }

  #changed(): void {
    this.#timer ??= unheard(() => setTimeout(() => this.flush(), FLUSH_MS));
  }
}

export const log = new Log();
