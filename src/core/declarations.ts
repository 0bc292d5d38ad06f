import type { Dispose } from './action.js';
import type { Diagnostic } from './diagnostic.js';
import { ledgerOf, type Registry } from './registry.js';
import { createScriptSource, declaredTwice, type ScriptSource } from './script-source.js';
import { shownTo, type Scope } from './session.js';
import type { Binding, ChangeListener, RecordList, Source } from './source.js';

/** All of a registry's sources, read as one. */
export interface Declarations extends Source, Pick<ScriptSource, 'flows' | 'serverLists'> {
  aside: NonNullable<Source['aside']>;
  catchUp: NonNullable<Source['catchUp']>;
  bindings(): Binding[];
  /** Finds an action by its id, or a row action by `id:RECORD`. */
  resolve(id: string): { binding: Binding; record?: string } | undefined;
  /** Whether any change could be seen at all. */
  watchable(): boolean;
  diagnostics(): Diagnostic[];
  attach(source: Source): Dispose;
  /** Hands a promise of the app's to the steps that are running, if any are. */
  waitUntil(promise: unknown): void;
  onPromise(listener: (promise: unknown) => void): Dispose;
  /** Set by an element. Once that has left the document, it gives the one that took its place. */
  successor?: () => Successor | 'awaited' | undefined;
}

export interface Successor {
  readonly page: Declarations;
  readonly expose: Scope;
}

const opened = new WeakMap<Registry, Declarations>();

export function declarationsOf(registry: Registry): Declarations {
  if (!opened.has(registry)) opened.set(registry, open(registry));
  return opened.get(registry)!;
}

function open(registry: Registry): Declarations {
  const ledger = ledgerOf(registry);
  const script = createScriptSource(ledger);
  let sources: Source[] = [script];
  const listeners = new Set<ChangeListener>();
  const changed: ChangeListener = (ids) => listeners.forEach((listener) => listener(ids));
  script.onChange(changed);
  const promiseListeners = new Set<(promise: unknown) => void>();

  const every = <Item>(read: (source: Source) => Iterable<Item>): Item[] => {
    const items: Item[] = [];
    for (const source of sources) for (const item of read(source)) items.push(item);
    return items;
  };

  function binding(id: string): Binding | undefined {
    let found: Binding | undefined;
    for (const source of sources) {
      const own = source.binding(id);
      if (own && found) return undefined;
      found ??= own;
    }
    return found;
  }

  function catchUp(): Promise<void> | undefined {
    for (const source of sources) {
      const waiting = source.catchUp?.();
      // Another source may have taken its place by then.
      if (waiting) return waiting.then(catchUp);
    }
    return undefined;
  }

  const requiredOf = (list: string): string | undefined =>
    script.serverLists().find(({ name }) => name === list)?.requires;

  /** What a server list `requires` also applies to the page's own rows under that name. */
  function withServersTerms(list: RecordList): RecordList {
    const more = requiredOf(list.name);
    if (!more) return list;
    return Object.create(list, {
      requires: { value: `${list.requires ?? ''} ${more}`.trim() },
    }) as RecordList;
  }

  return {
    sync: () => sources.forEach((source) => source.sync()),
    catchUp,
    binding,
    bindings: () => every((source) => source.bindings()).filter(({ id }) => binding(id)),
    lists: () => every((source) => source.lists()).map(withServersTerms),
    states: () => every((source) => source.states()),
    feedback: () => every((source) => source.feedback()),
    page: () => sources.at(-1)?.page?.() ?? {},
    ticks: () => sources.at(-1)?.ticks?.() ?? {},
    aside: (act) => sources.at(-1)?.aside?.(act) ?? Promise.resolve(act()),
    flows: () => script.flows(),
    serverLists: () => script.serverLists(),
    resolve(id) {
      const whole = binding(id);
      if (whole) return { binding: whole };
      // Ids of actions and of records may both hold colons. Eight is more than any action has.
      const parts = id.split(':', 9);
      for (let count = 1; count < parts.length; count++) {
        const prefix = parts.slice(0, count).join(':');
        const row = binding(prefix);
        if (row?.rows) return { binding: row, record: id.slice(prefix.length + 1) };
      }
      return undefined;
    },
    watchable: () => every<unknown>((source) => [...source.lists(), ...source.states()]).length > 0,
    watch(target, onActivity) {
      const watches = sources.map((source) => source.watch(target, onActivity));
      return {
        rows: (allows) =>
          watches
            .flatMap((watch) => watch.rows(allows))
            .filter(({ list }) => shownTo(allows)({ requires: requiredOf(list) })),
        reordered: () => watches.some((watch) => watch.reordered()),
        busy: () => watches.some((watch) => watch.busy()),
        hidden: () => watches.some((watch) => watch.hidden()),
        stop: () => watches.forEach((watch) => watch.stop()),
      };
    },
    diagnostics: () => [
      ...script.diagnostics(),
      ...[...script.bindings()].filter(({ id }) => !binding(id)).map(({ id }) => declaredTwice(id)),
    ],
    onChange(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    waitUntil: (promise) => promiseListeners.forEach((listener) => listener(promise)),
    onPromise(listener) {
      promiseListeners.add(listener);
      return () => promiseListeners.delete(listener);
    },
    attach(source) {
      sources = [...sources, source];
      const stop = source.onChange(changed);
      changed();
      return () => {
        stop();
        sources = sources.filter((other) => other !== source);
        changed();
      };
    },
  };
}

/** Why a binding cannot run now, or `undefined` if it can. */
export function whyUnavailable(binding: Binding, record?: string): string | undefined {
  if (record !== undefined && !binding.rows?.has(record)) return 'its record is gone';
  const answer = binding.availability(record);
  const { available, reason } =
    answer && typeof answer === 'object' ? answer : { available: answer, reason: undefined };
  return available ? undefined : (reason ?? 'the page does not offer it now');
}
