import type { Diagnostic } from '../../core/diagnostic.js';
import { parentOf, setGiver, tagOf, viewOf, type Giver } from '../dom.js';
import { Marks, matchesAsIs, type OnChange } from './marks.js';
import { file, first, toggle, type Multimap } from './multimap.js';
import { isFor, isRuleAttribute, readRule, type Assignment, type Rule } from './rule.js';

const TAG = 'pling-declare';

const all = new Set<Selectors>();
/** The `Selectors` of the surfaces that have at least one rule. */
let giving: Selectors[] = [];

/** Whether a surface's rules hold for an element. One in a portal may be any surface's. */
function reaches({ root }: Selectors, element: Element): boolean {
  if (all.size === 1) return true;
  for (let at: Element | undefined = element; at; at = parentOf(at)) {
    if (at === root) return true;
    if (tagOf(at) === 'pling-surface') return false;
  }
  return ![...all].some((other) => other.root.contains(element));
}

const giver: Giver = {
  attribute(element, name, value) {
    // As requirements add up down the tree, so they do on one element: none lifts another.
    const adds = name === 'data-pling-requires';
    for (const one of giving) {
      for (const assignment of one.assignments.get(name) ?? []) {
        if (value !== null && !adds) return value;
        if (!isFor(assignment, element) || !reaches(one, element)) continue;
        const given = assignment.read(element);
        value = value === null ? given : `${value.trim() || '?'} ${given.trim() || '?'}`;
      }
    }
    return value;
  },
  widen(element, selector, isForContent) {
    for (const one of giving) {
      const wide = one.widen(element, selector);
      if (wide === selector) continue;
      // Finding whose it is climbs the tree, so that is spared where the rule changes nothing.
      const isMoot =
        all.size > 1 &&
        !isForContent &&
        matchesAsIs(element, wide) === matchesAsIs(element, selector);
      if (!isMoot && reaches(one, element)) selector = wide;
    }
    return selector;
  },
};

/** One surface's `<pling-declare>` elements, kept current. */
export class Selectors {
  /** By name. The later rule comes first. */
  readonly assignments: Multimap<Assignment> = new Map();
  /** Absent while there are no rules, so that such a page pays nothing for them. */
  marks: Marks | undefined;
  readonly #host: Element;
  readonly #observer: MutationObserver;
  readonly #onChange: OnChange;
  readonly #misplaced = new Set<Element>();
  readonly #widened = new Map<string, string>();
  /** The assignments that depend on an element's words. */
  #worded: Assignment[] = [];
  #rules = new Map<Element, Rule>();
  /** The root and its ancestors: a selector may begin outside it, as with a class on the body. */
  #outer: Element[] = [];

  /** `flush` is called once `onChange` has been told of changes that came by themselves. */
  constructor(
    readonly root: Element,
    host: Element,
    onChange: OnChange,
    flush: () => void,
  ) {
    this.#host = host;
    this.#onChange = onChange;
    this.#observer = new (viewOf(host).MutationObserver)((records) => {
      if (this.#take(records)) flush();
    });
    all.add(this);
    this.#read();
  }

  sync(): void {
    this.#take(this.#observer.takeRecords());
    // What lies beside the root is not observed.
    if (this.marks?.looksAround) for (const element of this.#outer) this.marks.check(element);
  }

  stop(): void {
    this.#observer.disconnect();
    all.delete(this);
    announce();
  }

  /** CSS cannot test words, so a rule with `text` counts only if `element` itself has them. */
  widen(element: Element, selector: string): string {
    const met = this.#worded.filter(
      (assignment) => selector.includes(`[${assignment.name}]`) && isFor(assignment, element),
    );
    let wide = met[0] ? undefined : this.#widened.get(selector);
    if (wide === undefined) {
      wide = selector.replace(/\[(data-pling-[a-z]+)\]/g, (test, name: string) => {
        const given = this.assignments
          .get(name)
          ?.filter((assignment) => !assignment.text || met.includes(assignment));
        return given?.[0]
          ? `:is(${test},${given.map((assignment) => assignment.selector).join()})`
          : test;
      });
      if (!met[0]) this.#widened.set(selector, wide);
    }
    return wide;
  }

  /** Told of each element that is indexed, or taken out of the index. */
  follow(element: Element, tag: string, present: boolean): void {
    if (tag === TAG) toggle(this.#misplaced, element, present && element.parentNode !== this.#host);
    if (present) this.marks?.note(element);
  }

  diagnostics(): Diagnostic[] {
    const rules = [...this.#rules.values()];
    const isRead = !rules.some(({ withholds }) => withholds);
    return [
      ...rules.flatMap((rule) => rule.diagnostics(isRead)),
      ...first(this.#misplaced, 1).map((element) => ({
        code: 'IGNORED_DECLARATION',
        message: 'A <pling-declare> that is not a child of the surface is ignored.',
        fix: 'Put it directly inside <pling-surface>.',
        element,
      })),
    ];
  }

  /** Gives whether any declaration may have changed. */
  #take(records: MutationRecord[]): boolean {
    let isReworded = false;
    let hasChanged = false;
    for (const { target, attributeName: name, oldValue, addedNodes, removedNodes } of records) {
      const element = target as Element;
      if (!name) isReworded ||= [...addedNodes, ...removedNodes].some(isRule);
      else if (!isRule(element)) hasChanged = !!this.marks?.check(element) || hasChanged;
      else if (isRuleAttribute(element, name) && element.getAttribute(name) !== oldValue) {
        this.#rules.delete(element);
        isReworded = true;
      }
    }
    if (isReworded) {
      this.#read();
      this.#onChange(this.root, true);
    }
    return isReworded || hasChanged;
  }

  #read(): void {
    const { root } = this;
    const host = this.#host;
    const elements = [...host.children].filter(isRule);
    this.#rules = new Map(elements.map((one) => [one, this.#rules.get(one) ?? readRule(one)]));
    const assignments = [...this.#rules.values()].flatMap((rule) => rule.assignments).reverse();
    this.assignments.clear();
    this.#widened.clear();
    this.#worded = assignments.filter(({ text }) => text);
    for (const assignment of assignments) file(this.assignments, assignment.name, assignment, true);
    this.marks = assignments.length
      ? new Marks(host, assignments, (element, isDeep) =>
          this.#onChange(this.#outer.includes(element) ? root : element, isDeep),
        )
      : undefined;
    announce();

    this.#observer.disconnect();
    this.#outer = [];
    for (let at = this.marks && root; at; at = parentOf(at)) {
      this.#outer.push(at);
      this.marks!.note(at);
      if (at !== root) this.#observer.observe(at, { attributes: true });
    }
    this.#observer.observe(host, { childList: true, attributes: this.#outer.indexOf(host) > 0 });
    for (const element of elements) this.#observer.observe(element, { attributeOldValue: true });
  }
}

const isRule = (node: Node): boolean => tagOf(node as Element) === TAG;

function announce(): void {
  giving = [...all].filter(({ marks }) => marks);
  setGiver(giving.length ? giver : undefined);
}
