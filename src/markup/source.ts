import type { Diagnostic } from '../core/diagnostic.js';
import type { Binding, RecordList, Source, StateEntry } from '../core/source.js';
import { createBinding, type BindingHost } from './binding.js';
import { joinCells, readCell } from './declarations/cells.js';
import { isPrivate } from './drivers/controls.js';
import { driverOf } from './drivers/drivers.js';
import { checkAction, checkContext, checkVerdict, fault } from './declarations/diagnostics.js';
import { own, viewOf } from './dom.js';
import { sampleOf, type Family } from './declarations/family.js';
import { readFeedback } from './declarations/feedback.js';
import { PageIndex } from './declarations/page-index.js';
import { toRecord, type List } from './declarations/records.js';
import type { RequestPattern } from './declarations/request-patterns.js';
import { ticksOf } from './declarations/ticks.js';
import { followPersonsSaves } from './run/persons-saves.js';
import { followPicks } from './run/picks.js';
import { nameOf } from './text.js';
import { watchPage } from './declarations/watch.js';

export interface MarkupOptions {
  /** The subtree to read. */
  readonly root: Element;
  /** The surface element. Any other one is a boundary. */
  readonly host: Element;
  /** The requests that decide nothing. */
  readonly ignored?: () => readonly RequestPattern[];
  /** Told of what only a call brings to light. */
  readonly report?: (diagnostic: Diagnostic) => void;
}

export interface MarkupSource extends Source {
  elementOf(id: string): Element | undefined;
  /** The mistakes that the markup has now. */
  diagnostics(): Diagnostic[];
  dispose(): void;
}

/** Reads actions, records and state from `data-pling-*` attributes. It indexes at first use. */
export function createMarkupSource(options: MarkupOptions): MarkupSource {
  const { root, host, ignored = () => [], report } = options;
  const listeners = new Set<() => void>();
  const bindings = new Map<string, Binding>();
  const bindingHost: BindingHost = {
    ignored,
    report: (diagnostic) => report?.(diagnostic),
    onVerdict(id, verdict) {
      const diagnostic = checkVerdict(id, verdict);
      if (diagnostic) report?.(diagnostic);
    },
  };
  const page: PageIndex = new PageIndex(root, host, (families) => {
    for (const { id } of families) rebind(id);
    for (const listener of listeners) listener();
  });

  const stops = [followPersonsSaves(page), followPicks(page)];

  function rebind(id: string): void {
    const family = page.families.get(id);
    if (!family || fault(family)) return void bindings.delete(id);
    const inRows = !family.places.has('');
    if (bindings.has(id) && !!bindings.get(id)!.rows === inRows) return;
    // Looked up at each use, so that a call outlives a render that replaces its form.
    const live = (): Family | undefined => (bindings.has(id) ? page.families.get(id) : undefined);
    bindings.set(id, undefined!);
    bindings.set(id, createBinding(id, page, live, bindingHost));
  }

  function toList(list: List): RecordList {
    const [container] = list.containers;
    return {
      name: list.name,
      get description() {
        return (container && nameOf(container, page)) || undefined;
      },
      requires: joined(list.requires),
      total: list.rows.size,
      ids: (offset, limit) => page.order(list, offset + limit).slice(offset, offset + limit),
      get(id, allows) {
        const row = list.rows.get(id)?.[0];
        return row && toRecord(row, allows);
      },
    };
  }

  function toState([key, all]: [string, Element[]]): StateEntry | [] {
    const elements = driverOf(all[0]!)?.group === 'one' ? all : all.slice(0, 1);
    if (driverOf(all[0]!) && isPrivate(all[0]!)) return [];
    return {
      key,
      requires: joined(elements.flatMap((element) => page.scopeOf(element)?.requires ?? [''])),
      read: () => joinCells(elements.flatMap((element) => readCell(element, key, []) ?? [])),
    };
  }

  return {
    sync: () => page.sync(),
    binding: (id) => bindings.get(id),
    bindings: () => bindings.values(),
    lists: () => [...page.lists.values()].map(toList),
    states: () => [...page.states].flatMap(toState),
    feedback: () => readFeedback(page),
    ticks: () => ticksOf(page),
    page() {
      const { location, document } = viewOf(root);
      // A fragment may hold a token, unless it is a route.
      const route = /^#!?\/[^?&=]*(?=$|\?)/.exec(location.hash)?.[0] ?? '';
      return { path: location.pathname + route, title: own(document, 'title') };
    },
    watch({ action, record }, onActivity) {
      const target = () => page.families.get(action)?.places.get(record ?? '')?.[0]?.row;
      return watchPage(page, target, onActivity);
    },
    onChange(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    elementOf(id) {
      page.sync();
      const family = page.families.get(id);
      return family && sampleOf(family).element;
    },
    diagnostics() {
      page.sync();
      return [
        ...[...page.families.values()].flatMap((family) => checkAction(family, page)),
        ...checkContext(page),
      ];
    },
    dispose() {
      for (const stop of stops) stop();
      listeners.clear();
      bindings.clear();
      page.dispose();
    },
  };
}

/** Several requirements are split at spaces. An empty one must stay one that nobody meets. */
function joined(requires: readonly string[]): string | undefined {
  return [...new Set(requires)].map((id) => id || '?').join(' ') || undefined;
}
