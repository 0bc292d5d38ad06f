import type { Diagnostic } from './diagnostic.js';
import type { Declaration, Ledger } from './registry.js';
import { bindAction } from './script-binding.js';
import { diffList, scriptList, snapshotList } from './script-list.js';
import type { Binding, Source } from './source.js';

export function declaredTwice(id: string): Diagnostic {
  return {
    code: 'DUPLICATE_ACTION_ID',
    message: `${id} is declared twice, so it is withheld.`,
    fix: 'Rename one, or call the disposer of the old one first.',
    capability: id,
  };
}

type Kind<Name> = Extract<Declaration, { kind: Name }>;

/** What `register`, `records` and `state` declared, as a source. */
export function createScriptSource(ledger: Ledger): Source & { diagnostics(): Diagnostic[] } {
  let stale = true;
  let diagnostics: Diagnostic[] = [];
  const bindings = new Map<string, Binding>();
  const lists = new Map<string, Kind<'records'>>();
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

  return {
    sync() {
      if (!stale) return;
      stale = false;
      diagnostics = [];
      for (const map of [bindings, lists, states]) map.clear();
      const seen = new Set<string>();
      for (const declaration of ledger.declarations) {
        if (declaration.kind === 'action') addAction(declaration, seen);
        else if (declaration.kind === 'records') lists.set(declaration.name, declaration);
        else states.set(declaration.name, declaration);
      }
    },
    diagnostics: () => diagnostics,
    binding: (id) => bindings.get(id),
    bindings: () => bindings.values(),
    lists: () => [...lists.values()].map(({ name, read }) => scriptList(name, read)),
    states: () => [...states.values()].map(({ name, read }) => ({ key: name, read })),
    feedback: () => [],
    watch() {
      const before = new Map([...lists].map(([name, { read }]) => [name, snapshotList(read)]));
      let reordered = false;
      return {
        rows() {
          // By name, because a render may have declared the same list again.
          const diffs = [...new Set([...before.keys(), ...lists.keys()])].map((name) =>
            diffList(name, before.get(name) ?? new Map(), lists.get(name)?.read ?? (() => [])),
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
