import type { DataRecord } from './action.js';
import type { Diagnostic } from './diagnostic.js';
import { splitNames } from './names.js';
import type { Declaration, Ledger } from './registry.js';
import { bindAction } from './script-binding.js';
import { diffList, scriptList, snapshotList } from './script-list.js';
import type { Binding, NamedServerList, Source } from './source.js';

export function declaredTwice(id: string): Diagnostic {
  return {
    code: 'DUPLICATE_ACTION_ID',
    message: `${id} is declared twice, so it is withheld.`,
    fix: 'Rename one, or call the disposer of the old one first.',
    capability: id,
  };
}

type Kind<Name> = Extract<Declaration, { kind: Name }>;

export interface ScriptSource extends Source {
  diagnostics(): Diagnostic[];
  /** The actions that name steps, which only markup can run. The same array until they change. */
  flows(): readonly Binding[];
  serverLists(): NamedServerList[];
}

/** What `register`, `records` and `state` declared, as a source. */
export function createScriptSource(ledger: Ledger): ScriptSource {
  let stale = true;
  let diagnostics: Diagnostic[] = [];
  const bindings = new Map<string, Binding>();
  let flows: Binding[] = [];
  const lists = new Map<string, () => readonly DataRecord[]>();
  const serverLists = new Map<string, NamedServerList>();
  const states = new Map<string, Kind<'state'>>();
  // Converting a schema is slow, so a declaration is bound once.
  const bound = new WeakMap<Declaration, [Binding | undefined, Diagnostic[]]>();
  ledger.listeners.add(() => (stale = true));

  function addAction(declaration: Kind<'action'>, seen: Set<string>): void {
    const { name, action } = declaration;
    const faults: Diagnostic[] = [];
    if (!bound.has(declaration)) {
      bound.set(declaration, [bindAction(name, action, (fault) => faults.push(fault)), faults]);
    }
    const [binding, found] = bound.get(declaration)!;
    diagnostics.push(...found);
    if (seen.has(name)) {
      bindings.delete(name);
      diagnostics.push(declaredTwice(name));
    } else if (binding) bindings.set(name, binding);
    seen.add(name);
  }

  function addList({ name, read }: Kind<'records'>): void {
    for (const map of [lists, serverLists]) map.delete(name);
    if (typeof read === 'function') return void lists.set(name, read);
    // An empty requirement must stay one that nobody meets.
    const requires = read.requires == null ? undefined : splitNames(read.requires).join(' ') || '?';
    serverLists.set(name, { name, requires, search: (request) => read.search(request) });
  }

  return {
    sync() {
      if (!stale) return;
      stale = false;
      diagnostics = [];
      for (const map of [bindings, lists, serverLists, states]) map.clear();
      const seen = new Set<string>();
      for (const declaration of ledger.declarations) {
        if (declaration.kind === 'action') addAction(declaration, seen);
        else if (declaration.kind === 'records') addList(declaration);
        else states.set(declaration.name, declaration);
      }
      flows = [...bindings.values()].filter(({ steps }) => steps);
      for (const { id } of flows) bindings.delete(id);
    },
    diagnostics: () => diagnostics,
    flows: () => flows,
    serverLists: () => [...serverLists.values()],
    binding: (id) => bindings.get(id),
    bindings: () => bindings.values(),
    lists: () => [...lists].map(([name, read]) => scriptList(name, read)),
    states: () => [...states.values()].map(({ name, read }) => ({ key: name, read })),
    feedback: () => [],
    watch() {
      const before = new Map([...lists].map(([name, read]) => [name, snapshotList(read)]));
      let reordered = false;
      return {
        rows() {
          // By name, because a render may have declared the same list again.
          const diffs = [...new Set([...before.keys(), ...lists.keys()])].map((name) =>
            diffList(name, before.get(name) ?? new Map(), lists.get(name) ?? (() => [])),
          );
          reordered = diffs.some((diff) => diff.reordered);
          return diffs.flatMap((diff) => diff.rows);
        },
        reordered: () => reordered,
        busy: () => false,
        hidden: () => false,
        stop() {},
      };
    },
    onChange(listener) {
      ledger.listeners.add(listener);
      return () => ledger.listeners.delete(listener);
    },
  };
}
