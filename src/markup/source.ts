import type { Diagnostic } from '../core/diagnostic.js';
import { nextTask } from '../core/next-task.js';
import { declaredTwice } from '../core/script-source.js';
import { masked } from '../core/withheld.js';
import type { Binding, ChangeListener, RecordList, Source, StateEntry } from '../core/source.js';
import { createBinding } from './binding.js';
import { searchOf, wholeOf } from './declarations/extent.js';
import { createFlowBinding } from './flow-binding.js';
import type { ShowHandoff } from './run/operation.js';
import type { BindingHost } from './site.js';
import { causesIn } from './witnesses/causes.js';
import { loneField, readField } from './drivers/fields.js';
import { readForm } from './schema/form.js';
import { formOf } from './schema/holder.js';
import { joinCells, readCell } from './declarations/cells.js';
import { isBlank, isPrivate } from './drivers/controls.js';
import { driverOf } from './drivers/drivers.js';
import {
  checkAction,
  checkContext,
  checkSteps,
  checkVerdict,
  fault,
} from './declarations/diagnostics.js';
import { own, viewOf } from './dom.js';
import { sampleOf, type Family } from './declarations/family.js';
import { readFeedback } from './declarations/feedback.js';
import { PageIndex } from './declarations/page-index.js';
import { toRecord, type List } from './declarations/records.js';
import type { RequestPattern } from './declarations/request-patterns.js';
import { ticksOf } from './declarations/ticks.js';
import { followDialogs } from './reach/modals.js';
import { followPersonsSaves } from './run/persons-saves.js';
import { followPicks } from './run/picks.js';
import { nameOf } from './text.js';
import { watchPage } from './declarations/watch.js';

export interface MarkupOptions {
  /** The subtree to read. */
  readonly root: Element;
  /** The surface element. Any other one is a boundary. */
  readonly host: Element;
  /** The parent of its `<pling-declare>` elements. Default: `host`. */
  readonly rules?: Element;
  /** Elements that are not indexed, with all that they hold, where a sample of the page will do. */
  readonly passesOver?: (element: Element) => boolean;
  /** The requests that decide nothing. */
  readonly ignored?: () => readonly RequestPattern[];
  /** The actions that name steps. The same array until they change. */
  readonly flows?: () => readonly Binding[];
  /** Absent where no person is at the page. */
  readonly showHandoff?: ShowHandoff;
  /** Told of what only a call brings to light. */
  readonly report?: (diagnostic: Diagnostic) => void;
}

export interface MarkupSource extends Source {
  readonly index: PageIndex;
  elementOf(id: string): Element | undefined;
  /** The mistakes that the markup has now, or only those of some actions. */
  diagnostics(only?: ReadonlySet<string>): Diagnostic[];
  dispose(): void;
}

/** Reads actions, records and state from `data-pling-*` attributes. It indexes at first use. */
export function createMarkupSource(options: MarkupOptions): MarkupSource {
  const { root, host, rules, ignored = () => [], report, showHandoff } = options;
  const listeners = new Set<ChangeListener>();
  const bindings = new Map<string, Binding>();
  const flowBindings = new Map<string, Binding>();
  let flows: readonly Binding[] = [];
  const bindingHost: BindingHost = {
    ignored,
    showHandoff,
    report: (diagnostic) => report?.(diagnostic),
    onVerdict(id, verdict) {
      const diagnostic = checkVerdict(id, verdict);
      if (diagnostic) report?.(diagnostic);
    },
  };
  const page = new PageIndex(root, host, onIndexed, rules, options.passesOver);
  const stops = [followPersonsSaves(page), followPicks(page)];

  function onIndexed(families: Family[], affected?: ReadonlySet<Family>): void {
    for (const { id, isStep } of families) if (!isStep) rebind(id);
    for (const flow of flows)
      if (families.some(({ id }) => id === flow.steps![0])) rebindFlow(flow);
    const ids = affected && [...affected].flatMap(capabilitiesOf);
    for (const listener of listeners) listener(ids);
  }

  function capabilitiesOf({ id, isStep }: Family): string[] {
    return isStep ? flows.filter(({ steps }) => steps![0] === id).map((flow) => flow.id) : [id];
  }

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

  function rebindFlow(flow: Binding): void {
    const { id, steps } = flow;
    const live = (): Family | undefined => {
      const family = page.steps.get(steps![0]!);
      return family && !fault(family) ? family : undefined;
    };
    const family = live();
    if (!family) return void flowBindings.delete(id);
    if (flowBindings.has(id) && !flowBindings.get(id)!.rows === family.places.has('')) return;
    flowBindings.set(id, createFlowBinding(flow, createBinding(id, page, live, bindingHost)));
  }

  function sync(): void {
    page.sync();
    const now = options.flows?.() ?? flows;
    if (now === flows) return;
    flowBindings.clear();
    for (const flow of (flows = now)) rebindFlow(flow);
  }

  /** The elements at which a call begins. */
  function familyOf(id: string): Family | undefined {
    const flow = flows.find((one) => one.id === id);
    return flow ? page.steps.get(flow.steps![0]!) : page.families.get(id);
  }

  /** Whether the action that searches a list holds text. */
  function holdsText(search: string | undefined): boolean {
    const element = familyOf(search ?? '')?.places.get('')?.[0]!.element;
    if (!element) return false;
    const fields = formOf(element)
      ? [...readForm(element, page).fields.values()]
      : [loneField(element)];
    return fields.some((field) => field?.driver.typed && !isBlank(readField(field)));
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
      get whole() {
        return wholeOf(list, page.lists.values());
      },
      get search() {
        return searchOf(list);
      },
      get isFiltered() {
        return holdsText(searchOf(list));
      },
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
    index: page,
    sync,
    catchUp() {
      const indexing = page.catchUp();
      // On a page this large, the search for dialogs needs a task of its own too.
      if (indexing) void nextTask().then(() => followDialogs(own(root, 'ownerDocument')));
      return indexing;
    },
    binding: (id) =>
      bindings.has(id) && flowBindings.has(id)
        ? undefined
        : (bindings.get(id) ?? flowBindings.get(id)),
    bindings: () => [...bindings.values(), ...flowBindings.values()],
    aside: (act) => causesIn(viewOf(root)).aside(act),
    lists: () => [...page.lists.values()].map(toList),
    states: () => [...page.states].flatMap(toState),
    feedback: () => readFeedback(page),
    ticks: () => ticksOf(page),
    page() {
      const { location, document } = viewOf(root);
      // A fragment may hold a token, unless it is a route.
      const route = /^#!?\/[^?&=]*(?=$|\?)/.exec(location.hash)?.[0] ?? '';
      return { path: masked(location.pathname + route), title: masked(own(document, 'title')) };
    },
    watch({ action, record }, onActivity) {
      const target = () => familyOf(action)?.places.get(record ?? '')?.[0]?.row;
      return watchPage(page, target, onActivity);
    },
    onChange(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    elementOf(id) {
      sync();
      const family = familyOf(id);
      return family && sampleOf(family).element;
    },
    diagnostics(only) {
      sync();
      if (only) {
        return [...only].flatMap((id) => {
          const family = familyOf(id);
          return family ? checkAction(family, page).map((one) => ({ ...one, capability: id })) : [];
        });
      }
      return [
        ...flows.flatMap(({ id }) => (bindings.has(id) ? declaredTwice(id) : [])),
        ...checkSteps(page, flows),
        ...[...page.families.values()].flatMap((family) => checkAction(family, page)),
        ...checkContext(page),
      ];
    },
    dispose() {
      for (const stop of stops) stop();
      listeners.clear();
      bindings.clear();
      flowBindings.clear();
      page.dispose();
    },
  };
}

/** Several requirements are split at spaces. An empty one must stay one that nobody meets. */
function joined(requires: readonly string[]): string | undefined {
  return [...new Set(requires)].map((id) => id || '?').join(' ') || undefined;
}
