import { elementAt, own, parentOf } from '../dom.js';
import { STRUCTURAL } from './attribute-names.js';
import { hasCaption } from './caption.js';
import type { Assignment } from './rule.js';
import { dependenciesOf, parses, type Reach } from './selector-syntax.js';

/** Told of an element that matches differently. `isDeep` says that what it holds may too. */
export type OnChange = (element: Element, isDeep: boolean) => void;

/** A selector that each element is tested against. */
interface Probe {
  readonly id: number;
  readonly selector: string;
  readonly assignments: Assignment[];
  isDeep?: true;
  reach?: Reach;
}

type Gap = Pick<MutationRecord, 'target' | 'previousSibling' | 'nextSibling'>;

const GROUP = 8;
/** How many captions one element's change may have read again. */
const MAX_CAPTIONS = 8;
const DIRECTIONS = ['nextSibling', 'previousSibling'] as const;

export const matchesAsIs = (element: Element, selector: string): boolean =>
  own(element, 'matches').call(element, selector);

const further = (one: Reach, other: Reach = one): Reach =>
  one === other ? one : [Math.max(one[0], other[0]), Math.max(one[1], other[1])];

/** Remembers how each element matched the rules, to tell which of them a mutation bears on. */
export class Marks {
  /** Whether what matches depends on more than the attributes of an element and its ancestors. */
  readonly looksAround: boolean;
  /** Most elements match few probes, so one test rules out a group of them. */
  readonly #groups: [anyOf: string, probes: Probe[]][] = [];
  readonly #looksInside: boolean;
  readonly #onChange: OnChange;
  /** Each element's matching probes: those that affect its descendants, a NUL, then the others. */
  readonly #marks = new WeakMap<Element, string>();
  /** The parents among whose children position counts. */
  readonly #reaches = new WeakMap<Node, Reach>();
  /** Under each element, the first matches of a rule with `text` whose parts its classes may hide. */
  readonly #captions = new WeakMap<Node, Set<Element>>();

  constructor(near: Element, assignments: readonly Assignment[], onChange: OnChange) {
    const probes = new Map<string, Probe>();
    const probe = (selector: string): Probe =>
      probes.get(selector) ??
      probes.set(selector, { id: probes.size, selector, assignments: [] }).get(selector)!;
    let looksInside = false;
    for (const assignment of assignments) {
      const { beginnings, anchors, onContent } = dependenciesOf(assignment.selector);
      probe(assignment.selector).assignments.push(assignment);
      if (STRUCTURAL.test(assignment.name)) beginnings.push(assignment.selector);
      for (const selector of beginnings) probe(selector).isDeep = true;
      for (const [selector, reach] of anchors)
        probe(selector).reach = further(reach, probe(selector).reach);
      looksInside ||= onContent || assignment.source === 'content' || !!assignment.text;
    }
    const sound = [...probes.values()].filter(({ selector }) => parses(near, selector));
    for (let at = 0; at < sound.length; at += GROUP) {
      const group = sound.slice(at, at + GROUP);
      this.#groups.push([group.map(({ selector }) => selector).join(), group]);
    }
    this.#looksInside = looksInside;
    this.looksAround = looksInside || sound.some(({ reach }) => reach);
    this.#onChange = onChange;
  }

  /** Notes how an element matches now, and gives that. */
  note(element: Element): string {
    const parts = ['', ''];
    for (const probe of this.#matchedBy(element)) {
      parts[probe.isDeep ? 0 : 1] += `${probe.id} `;
      for (const assignment of probe.assignments) {
        if (assignment.text && own(element, 'firstElementChild')) this.#noteCaption(element);
        if (assignment.text && !hasCaption(element, assignment.text)) continue;
        const value = assignment.source && assignment.read(element);
        if (value || assignment.text)
          parts[STRUCTURAL.test(assignment.name) ? 0 : 1] +=
            `${assignment.name} ${assignment.text}=${value}\n`;
        assignment.isGiven ||= value !== '';
      }
      const parent = probe.reach && own(element, 'parentNode');
      if (parent) this.#reaches.set(parent, further(probe.reach!, this.#reaches.get(parent)));
    }
    const mark = parts[0] || parts[1] ? parts.join('\0') : '';
    if (mark) this.#marks.set(element, mark);
    else this.#marks.delete(element);
    return mark;
  }

  /** Reports an element that matches differently than was noted, and gives whether it does. */
  check(element: Element): boolean {
    const old = this.#marks.get(element) ?? '';
    const mark = this.note(element);
    if (mark !== old) this.#onChange(element, mark.split('\0')[0] !== old.split('\0')[0]);
    return mark !== old;
  }

  /** Checks each element that these mutations bear on, up to the `tops` of what is observed. */
  follow(mutations: readonly MutationRecord[], tops: ReadonlySet<Node>): void {
    const checked = new Set<Element>();
    const climbed = new Set<Element>();
    /** Where children came, went or changed, which may bear on the siblings to both sides. */
    const gaps: Gap[] = [];
    const look = (node: Node): void => {
      const element = node as Element;
      if (own(node, 'nodeType') !== 1 || checked.has(element)) return;
      checked.add(element);
      if (!this.check(element) || tops.has(element)) return;
      gaps.push({
        target: own(node, 'parentNode')!,
        previousSibling: own(node, 'previousSibling'),
        nextSibling: own(node, 'nextSibling'),
      });
    };
    for (const mutation of mutations) {
      const { target, type, addedNodes } = mutation;
      if (type === 'attributes') look(target);
      if (!this.looksAround) continue;
      if (type === 'attributes') this.#captions.get(target)?.forEach(look);
      if (type === 'childList') gaps.push(mutation);
      // One that came may be the first among its siblings for which position counts.
      for (const node of addedNodes) look(node);
      let at = this.#looksInside ? elementAt(target) : undefined;
      for (; at && !climbed.has(at); at = tops.has(at) ? undefined : parentOf(at)) {
        climbed.add(at);
        look(at);
      }
    }
    const passed = DIRECTIONS.map(() => new Set<Node>());
    for (const gap of gaps) {
      this.#reaches.get(gap.target)?.forEach((left, way) => {
        const next = DIRECTIONS[way]!;
        for (let at = gap[next]; at && left && !passed[way]!.has(at); at = own(at, next)) {
          if (left === Infinity) passed[way]!.add(at);
          if (own(at, 'nodeType') === 1) left--;
          look(at);
        }
      });
    }
  }

  #noteCaption(element: Element): void {
    for (let at = parentOf(element); at; at = parentOf(at)) {
      const held = this.#captions.get(at) ?? new Set();
      for (const one of held) if (!own(one, 'isConnected')) held.delete(one);
      if (held.has(element) || held.size >= MAX_CAPTIONS) return;
      this.#captions.set(at, held.add(element));
    }
  }

  #matchedBy(element: Element): Probe[] {
    const matched: Probe[] = [];
    for (const [anyOf, probes] of this.#groups) {
      if (!matchesAsIs(element, anyOf)) continue;
      for (const probe of probes) if (matchesAsIs(element, probe.selector)) matched.push(probe);
    }
    return matched;
  }
}
