import type { Diagnostic } from '../../core/diagnostic.js';
import { closest, elementAt, own, parentOf, setGiver, tagOf, viewOf, type Giver } from '../dom.js';
import { toggle } from './multimap.js';
import { beginningsOf, parses, readRule, type Gift, type Rule } from './rule.js';

const TAG = 'pling-declare';
/** Siblings are looked at from a change and from both ends, until this many in a row are as before. */
const SIBLINGS = 32;
const BY_POSITION = /:(nth|first|last|only)-|[+~](?!=)/i;
const BY_CONTENT = /:(has|empty)\b/i;

const all = new Set<Selectors>();

const matchesAsIs = (element: Element, selector: string): boolean =>
  own(element, 'matches').call(element, selector);

/** Those of the surface that reads an element. One in a portal may be any surface's. */
function selectorsFor(element: Element): Iterable<Selectors> {
  if (all.size === 1) return all;
  const each = [...all];
  const root = closest(element, (at) => each.some((one) => one.root === at));
  return root ? each.filter((one) => one.root === root) : each;
}

const giver: Giver = {
  attribute(element, name) {
    let value: string | undefined;
    if (name.startsWith('data-pling-'))
      for (const one of selectorsFor(element)) value ??= one.valueFor(element, name);
    return value ?? null;
  },
  widen(element, selector) {
    if (selector.includes('[data-pling-'))
      for (const one of selectorsFor(element)) selector = one.widen(selector);
    return selector;
  },
};

/** One surface's `<pling-declare>` elements, and which of the page's mutations bear on them. */
export class Selectors {
  readonly #host: Element;
  readonly #observer: MutationObserver;
  readonly #onChange: () => void;
  readonly #misplaced = new Set<Element>();
  readonly #widened = new Map<string, string>();
  readonly #matched = new WeakSet<Element>();
  #rules: Rule[] = [];
  /** The later rule comes first. */
  #gifts = new Map<string, Gift[]>();
  #probes: string[] = [];
  #varying: Gift[] = [];
  #unmatched: Rule[] = [];
  #looks = { around: false, up: false };
  /** How each element matched when it was indexed, unless it matched nothing. */
  #marks = new WeakMap<Element, string>();

  /** `onChange` says that any element's declarations may have changed. */
  constructor(
    readonly root: Element,
    host: Element,
    onChange: () => void,
  ) {
    this.#host = host;
    this.#onChange = onChange;
    this.#observer = new (viewOf(host).MutationObserver)((records) => this.#take(records));
    all.add(this);
    this.#read();
  }

  sync(): void {
    this.#take(this.#observer.takeRecords());
  }

  stop(): void {
    this.#observer.disconnect();
    all.delete(this);
    Selectors.#announce();
  }

  valueFor(element: Element, name: string): string | undefined {
    return this.#gifts
      .get(name)
      ?.find(({ selector }) => matchesAsIs(element, selector))
      ?.read(element);
  }

  widen(selector: string): string {
    let wide = this.#widened.get(selector);
    if (wide === undefined) {
      wide = selector.replace(/\[(data-pling-[a-z]+)\]/g, (test, name: string) => {
        const given = this.#gifts.get(name)?.map((gift) => gift.selector);
        return given ? `:is(${test},${given.join()})` : test;
      });
      this.#widened.set(selector, wide);
    }
    return wide;
  }

  /** Told of each element that is indexed, or taken out of the index. */
  follow(element: Element, tag: string, present: boolean): void {
    if (tag === TAG) toggle(this.#misplaced, element, present && element.parentNode !== this.#host);
    else if (present && this.#probes.length) this.#remark(element);
  }

  /** Adds to `changed` the elements whose declarations, or those inside, these changes may alter. */
  findChanged(mutations: readonly Partial<MutationRecord>[], changed: Set<Element>): void {
    if (!this.#probes.length) return;
    const seen = new Set<Element>();
    /** Gives whether it has changed, or nothing if it was looked at already. */
    const look = (element: Element): boolean | undefined => {
      if (seen.has(element)) return undefined;
      seen.add(element);
      return this.#remark(element) && !!changed.add(element);
    };
    const scan = (from: Node | null | undefined, next: 'nextSibling' | 'previousSibling'): void => {
      for (let at = from, calm = 0; at && calm < SIBLINGS; at = own(at, next)) {
        if (own(at, 'nodeType') === 1) calm = look(at as Element) ? 0 : calm + 1;
      }
    };
    const scanned = new Set<Node>();
    for (const { target, type, previousSibling, nextSibling } of mutations) {
      const element = elementAt(target!);
      if (!element) continue;
      const isList = type === 'childList';
      if (!isList || this.#looks.up) look(element);
      for (let at = this.#looks.up && element; at && at !== this.root;) {
        at = parentOf(at) ?? false;
        if (at && look(at) === undefined) break;
      }
      if (!this.#looks.around) continue;
      scan(isList ? previousSibling : element, 'previousSibling');
      scan(isList ? nextSibling : element, 'nextSibling');
      if (!isList || scanned.has(target!)) continue;
      scanned.add(target!);
      scan(own(target!, 'firstChild'), 'nextSibling');
      scan(own(target!, 'lastChild'), 'previousSibling');
    }
  }

  diagnostics(): Diagnostic[] {
    // A step's element is drawn only when a call opens it, and that call reports one that is missing.
    const unmatched = this.#unmatched.filter(({ gifts }) => !gifts.has('data-pling-step'));
    return [
      ...this.#rules.flatMap(({ faults }) => faults),
      ...unmatched.map(({ select, element }) => ({
        code: 'UNMATCHED_SELECTOR',
        message: `<pling-declare select="${select}"> has matched nothing so far.`,
        fix: 'Mend the selector, unless it is for another screen.',
        element,
      })),
      ...[...this.#misplaced].slice(0, 1).map((element) => ({
        code: 'IGNORED_DECLARATION',
        message: 'A <pling-declare> that is not a child of the surface is ignored.',
        fix: 'Put it directly inside <pling-surface>.',
        element,
      })),
    ];
  }

  /** Notes how an element matches now, and gives whether that is new. */
  #remark(element: Element): boolean {
    let mark = '';
    for (const [at, probe] of this.#probes.entries())
      if (matchesAsIs(element, probe)) mark += `${at} `;
    for (const gift of this.#varying) {
      if (mark && matchesAsIs(element, gift.selector)) mark += `\n${gift.read(element)}`;
    }
    if (mark === (this.#marks.get(element) ?? '')) return false;
    this.#marks.set(element, mark);
    this.#unmatched = this.#unmatched.filter(
      (rule) => !(matchesAsIs(element, rule.select!) && this.#matched.add(rule.element)),
    );
    return true;
  }

  #take(records: MutationRecord[]): void {
    const isRule = (node: Node): boolean => own(node as Element, 'localName') === TAG;
    let hasChanged = false;
    let isReworded = false;
    for (const { target, type, addedNodes, removedNodes } of records) {
      if (type === 'childList') isReworded ||= [...addedNodes, ...removedNodes].some(isRule);
      else if (isRule(target)) isReworded = (this.#matched.delete(target as Element), true);
      else hasChanged = this.#remark(target as Element) || hasChanged;
    }
    if (isReworded) this.#read();
    if (isReworded || hasChanged) this.#onChange();
  }

  #read(): void {
    const host = this.#host;
    const rules = [...host.children].filter((child) => tagOf(child) === TAG).map(readRule);
    const gifts = rules.flatMap((rule) => [...rule.gifts]);
    const selectors = gifts.map(([, { selector }]) => selector);
    this.#rules = rules;
    this.#gifts = new Map();
    for (const [name, gift] of gifts)
      this.#gifts.set(name, [gift, ...(this.#gifts.get(name) ?? [])]);
    this.#varying = gifts.flatMap(([, gift]) => (gift.varies ? gift : []));
    this.#probes = [...new Set(selectors.flatMap(beginningsOf))].filter((one) => parses(host, one));
    this.#unmatched = rules.filter(
      (rule) => rule.select && rule.gifts.size && !this.#matched.has(rule.element),
    );
    this.#looks = {
      around: BY_POSITION.test(selectors.join()),
      up:
        BY_CONTENT.test(selectors.join()) ||
        rules.some(({ element }) => element.hasAttribute('record-text')),
    };
    this.#marks = new WeakMap();
    this.#widened.clear();
    Selectors.#announce();

    this.#observer.disconnect();
    // A selector may begin outside the root, as with a class on the body.
    for (let at = gifts.length ? parentOf(this.root) : undefined; at; at = parentOf(at)) {
      this.#remark(at);
      this.#observer.observe(at, { attributes: true });
    }
    this.#observer.observe(host, {
      childList: true,
      attributes: host !== this.root && !!gifts.length,
    });
    for (const { element } of rules) this.#observer.observe(element, { attributes: true });
  }

  /** A page that has no rules pays nothing for them. */
  static #announce(): void {
    setGiver([...all].some((one) => one.#gifts.size) ? giver : undefined);
  }
}
