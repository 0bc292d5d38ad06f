import { isFollowable } from '../../../src/markup/declarations/selector-syntax.js';
import { matches, own, tagOf } from '../../../src/markup/dom.js';
import type { Target } from '../contract.js';
import { isControl, isField } from './controls.js';
import { wordsIn } from './stable-names.js';
import { positionTrait, SAYS, tagTrait, traitsOf, wordsTrait, type Trait } from './traits.js';
import { fits, queryAll, tagText } from './tree.js';
import { isVerb } from './verbs.js';

const MAX_TRAITS = 6;
const MAX_ANCESTORS = 14;
const MAX_TRIES = 1500;
/**
 * A selector's extra cost when its last part (`own`), or the whole of it (`all`), is too generic.
 */
const ANONYMOUS = { own: 7, all: 10 };

const BY_POSITION = 'It rests on position, which a new element beside it would change.';
const ONLY_KIND =
  'It is known only by its kind, so another of that kind beside it would match too.';
const NO_SUBJECT = 'Nothing in it says what it is about, so it may match on other screens too.';
const NOT_ALONE = 'No selector tells it from others like it. Give it an attribute in your source.';

export interface Search {
  /** What a selector costs for matching these, or nothing if it will not do. */
  rate(found: readonly Element[], selector: Trait): number | undefined;
  /** An ancestor that has a selector already, with which this one then begins. */
  readonly within?: { readonly element: Element; readonly select: string };
  /** It is a later step, which counts only when it appears in answer to the one before. */
  readonly isLater?: boolean;
  /** The texts of its row. */
  readonly varying?: readonly string[];
  /** It may be known by what it holds. */
  readonly looksInside?: boolean;
  /** Its words, if they are the same whatever the page's data. */
  readonly text?: string;
  /** Further ways to know it. */
  readonly traits?: readonly Trait[];
  /** What the element's selector is matched against. Default: the whole page. */
  readonly among?: readonly Element[];
}

const join = (between: string, ...traits: Trait[]): Trait => ({
  css: traits.map(({ css }) => css).join(between),
  cost: traits.reduce((sum, { cost }) => sum + cost, between ? 1 : 0),
  says: Math.max(...traits.map(({ says }) => says)),
  text: traits.find(({ text }) => text)?.text,
});

/** Whether it would leave a look-alike on another screen alone. */
const isClear = ({ says }: Trait, { within, isLater }: Search): boolean =>
  says === SAYS.subject || !!within || !!isLater;

/** Whether it says what its element does, and not only that it is dangerous or a submit button. */
const namesDeed = ({ css, says }: Trait): boolean =>
  says > SAYS.kind &&
  !/danger|destructive|error|\[type=submit\]/i.test(css) &&
  (/[#[]/.test(css) || wordsIn(css).some(isVerb));

/** The ways to name one element by itself, the cheapest first. */
function compounds(element: Element, varying: readonly string[], looksInside: boolean): Trait[] {
  const tag = tagTrait(element);
  const all = traitsOf(element, varying, looksInside);
  const traits = all.filter((trait, at) => at < MAX_TRAITS || trait.says);
  const pairs = traits.flatMap((one, at) => traits.slice(at + 1).map((other) => [one, other]));
  const tagged = (some: Trait[]): Trait =>
    /^(#|\[data-test)/.test(some[0]!.css) || (tag.cost && some[0]!.css[0] !== ':')
      ? join('', ...some)
      : join('', tag, ...some);
  return [tag, ...[...traits.map((one) => [one]), ...pairs].map(tagged)].sort(
    (a, b) => a.cost - b.cost,
  );
}

/** Those that a combinator can reach: none outside the element's own tree. */
function ancestorsOf(element: Element, end: Element | undefined): Element[] {
  const parent = own(element, 'parentElement');
  const isEnd = !parent || parent === end || parent === document.body;
  return isEnd ? [] : [parent, ...ancestorsOf(parent, end)];
}

function candidatesFor(element: Element, search: Search): Trait[] {
  const { within, text, varying = [], looksInside = false } = search;
  const ancestors = ancestorsOf(element, within?.element).slice(0, MAX_ANCESTORS);
  const rated = (one: Trait): Trait =>
    one.says ? one : { ...one, cost: one.cost + ANONYMOUS.own };
  const given = search.traits?.map((trait) => join('', tagTrait(element), trait)) ?? [];
  const plain = [...compounds(element, varying, looksInside), ...given];
  // A colour, a place or a bare tag may be another button's in another row, menu or build.
  const worded = (one: Trait): Trait =>
    text && !namesDeed(one) ? join('', one, wordsTrait(text)) : one;
  const selves = [
    ...plain.map(worded),
    ...(text ? [join('', plain[0]!, wordsTrait(text))] : []),
  ].map(rated);
  const few = selves.toSorted((a, b) => a.cost - b.cost).slice(0, 4);
  const isPressed = looksInside && isControl(element) && !isField(element);
  const isEntry = (at: Element): boolean => at === element || matches(at, 'li,form,span');
  const placed = (at: Element, name = tagTrait(at)): Trait =>
    join('', name, positionTrait(at, isPressed && isEntry(at)));
  const candidates = [...selves, ...few.map((self) => placed(element, self))];
  const inner = [...few, placed(element, few[0])];
  let chain = inner.at(-1)!;
  for (const [depth, ancestor] of ancestors.entries()) {
    if (tagOf(ancestor) === 'pling-surface') break;
    const isWhole = !within && matches(ancestor, 'form,table,[role=table],[role=grid]');
    const named = compounds(ancestor, varying, isWhole);
    const anchors = named.filter((one, at) => at < 3 || one.says).slice(0, 6);
    const far = { css: '', cost: depth / 4, says: SAYS.kind };
    for (const anchor of [...anchors, placed(ancestor)].map((one) => join('', one, far))) {
      candidates.push(...inner.map((self) => join(depth ? ' ' : ' > ', anchor, self)));
      if (depth) candidates.push(join(' > ', anchor, chain));
      // The same field or button in another cell or section is told apart by that one's place.
      const branch = ancestors[depth - 1];
      if (branch) candidates.push(join(' > ', anchor, join(' ', placed(branch), few[0]!)));
    }
    chain = join(' > ', placed(ancestor), chain);
  }
  const whole = [...candidates, chain];
  if (!within) {
    return whole.map((one) =>
      isClear(one, search) ? one : { ...one, cost: one.cost + ANONYMOUS.all },
    );
  }
  const start = { css: within.select, cost: 0, says: SAYS.kind };
  return [
    ...whole.map((one) => join(' ', start, one)),
    ...whole.map((one) => join(' > ', start, one)),
  ];
}

/** The selector for an element that is likeliest to outlive a rebuild. */
export function findSelector(element: Element, given: Search): Target {
  const { within, among } = given;
  const reaches = within && own(within.element, 'contains').call(within.element, element);
  const search = reaches ? given : { ...given, within: undefined };
  const candidates = candidatesFor(element, search).sort((a, b) => a.cost - b.cost);
  const pool = (among ?? queryAll(tagTrait(element).css)).filter(
    (one) => tagOf(one) === tagOf(element),
  );
  const usable = candidates.filter(({ css }) => matches(element, css));
  let best: Trait | undefined;
  for (const candidate of usable.slice(0, MAX_TRIES)) {
    if (best && candidate.cost >= best.cost) break;
    const isMatch = (one: Element): boolean =>
      fits(one, { select: candidate.css, text: candidate.text });
    // The pool rules most out cheaply. A selector with no tag may match other kinds as well.
    const isLikely = search.rate(pool.filter(isMatch), candidate);
    if (isLikely === undefined || !isFollowable(element, candidate.css)) continue;
    const found = (among ?? queryAll(candidate.css)).filter(isMatch);
    const cost = candidate.cost + (search.rate(found, candidate) ?? Infinity);
    if (cost < (best?.cost ?? Infinity)) best = { ...candidate, cost };
  }
  const chosen = best ?? usable.at(-1)!;
  const { css, text } = chosen;
  const ownPart = css.slice(search.within?.select.length);
  // A cell's position is its column, which is stable, so that raises no doubt.
  const isPlaced = /(?<!\bt[dh](\.[\w-]+)*|cell\]):nth-child/.test(ownPart);
  const doubts: [unknown, string][] = [
    [!best, NOT_ALONE],
    [isPlaced, BY_POSITION],
    [!isClear(chosen, search), NO_SUBJECT],
    [search.looksInside && chosen.says === SAYS.kind, ONLY_KIND],
  ];
  return { select: css, text, tag: tagText(element), doubt: doubts.find(([holds]) => holds)?.[1] };
}

/** Accepts a selector that matches this element and no other that counts. */
export const onlyThis =
  (element: Element, counts: (other: Element) => boolean = () => true): Search['rate'] =>
  (found) =>
    found.every((one) => one === element || !counts(one)) ? 0 : undefined;
