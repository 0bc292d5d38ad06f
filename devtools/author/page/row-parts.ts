import { hasCaption } from '../../../src/markup/declarations/caption.js';
import { attribute, isWithin, matches, own } from '../../../src/markup/dom.js';
import type { Target } from '../contract.js';
import { isField, labelOf, namesIn } from './controls.js';
import { MAX_IN_ROW, textsOf, type Rows } from './rows.js';
import { findSelector, type Search } from './selector.js';
import { steadyWordsInRow } from './steady-words.js';
import {
  outlineOf,
  ownTraits,
  positionTrait,
  SAYS,
  tagTrait,
  traitsOf,
  type Trait,
} from './traits.js';
import { descendantsOf, selfAndAncestors, perTask, queryAll, tagText } from './tree.js';
import { isVerb } from './verbs.js';

/** What a selector costs for missing the part in every other row. */
const MISSED_ROWS = 30;
const VAGUE_TABLE = 10;
/** What a list's selector costs for resting on its rows, since it then misses an empty list. */
const BY_ROWS = 14;
const MAX_PATHS = 12;

/** Knows a list by something that each of its rows has, such as a link to `/orders/…`. */
function rowTraits({ container, row, sample }: Rows): Trait[] {
  if (own(row, 'parentElement') !== container) return [];
  const stepTo = (at: Element): string =>
    tagTrait(at).css + (matches(at, 'td') ? positionTrait(at).css : '');
  const paths = [row, ...descendantsOf(row, MAX_IN_ROW)].flatMap((part) => {
    const line = selfAndAncestors(part);
    const path = line
      .slice(0, line.indexOf(row) + 1)
      .reverse()
      .map(stepTo)
      .join(' > ');
    const named = row.contains(part) ? ownTraits(part, textsOf(row)) : [];
    const isOwn = ({ says, css }: Trait): boolean =>
      says === SAYS.subject && !/^\[(aria-)?(label|title|alt|placeholder)/.test(css);
    return named.filter(isOwn).map(({ css }) => path + css);
  });
  const isShared = (path: string): boolean =>
    container.querySelectorAll(`:scope > ${path}`).length >= sample.length;
  const addresses = paths.filter((one) => /\[(href|action)/.test(one));
  const path = [...addresses, ...paths].slice(0, MAX_PATHS).find(isShared);
  return path ? [{ css: `:has(> ${path})`, cost: BY_ROWS, says: SAYS.subject }] : [];
}

/** The selectors of a list and of its rows. */
export const listTargets = perTask((rows: Rows): { container: Target; row: Target } => {
  const { container: element, row, sample } = rows;
  // A table's classes are most often those of a component that other screens use too.
  const isVague = ({ css, says }: Trait): boolean =>
    matches(row, 'tr,[role=row]') &&
    (says < SAYS.subject || !/#(?!(app|root) )|:has|\[(?!role|class)/.test(css));
  // A board's columns are one list, if their rows say what they are.
  const isBoard = (found: readonly Element[], { css }: Trait): boolean =>
    css.includes(':has(> ') &&
    !matches(row, 'tr,[role=row]') &&
    found.every((one) => selfAndAncestors(one).length === selfAndAncestors(element).length);
  const container = findSelector(element, {
    rate: (found, selector) => {
      if (found.length > 1) return isBoard(found, selector) ? 0 : undefined;
      return isVague(selector) ? VAGUE_TABLE : 0;
    },
    traits: rowTraits(rows),
    varying: textsOf(row),
    looksInside: matches(element, 'table,[role=table],[role=grid]'),
  });
  const start = `${container.select}${own(row, 'parentElement') === element ? ' > ' : ' '}`;
  const reach = element.contains(row) ? start : '';
  const tag = tagTrait(row).css;
  const traits = traitsOf(row, textsOf(row), false).map(({ css }) => tag + css);
  const holdsAll = (select: string): boolean => sample.every((one) => matches(one, select));
  // Headings, spacers and notes lie among the rows, and are told apart by being left out of the sample.
  const strays = (select: string): number => {
    const found = queryAll(select);
    const upToLast = found.slice(0, Math.max(found.indexOf(sample.at(-1)!) + 2, sample.length));
    return upToLast.filter((one) => !sample.includes(one)).length;
  };
  const [select = reach + tag] = [
    ...(/^(div|span)$/.test(tag) ? [] : [tag]),
    ...traits,
    tag,
    `${tag}:has(> td + td)`,
    ...(rows.heading ? [`${traits[0] ?? tag}:not(:first-child)`] : []),
  ]
    .map((css) => reach + css)
    .filter(holdsAll)
    .sort((a, b) => strays(a) - strays(b));
  return { container, row: { select, tag: tagText(row) } };
});

export const rowOf = (part: Element, { sample }: Rows): Element | undefined =>
  selfAndAncestors(part).find((at) => sample.includes(at));

/** The texts by which this row differs from the others, longest first. */
export function varyingIn(row: Element, { sample }: Rows): string[] {
  const others = sample.filter((one) => one !== row).slice(0, 3);
  const isShared = (text: string): boolean =>
    others.length > 0 && others.every((other) => textsOf(other).includes(text));
  const ids = own(row, 'getAttributeNames')
    .call(row)
    .filter((name) => /^data-.*(id|key|slug)$/.test(name) && !/test/.test(name));
  return [...textsOf(row), ...ids.map((name) => attribute(row, name)!)]
    .filter((text) => text.length > 1 && !isShared(text))
    .sort((a, b) => b.length - a.length);
}

/** A control's label without its row's own words: "Delete" for "Delete Buy milk". */
export function gistOf(control: Element, rows: Rows): string {
  const row = rowOf(control, rows);
  const varying = row ? varyingIn(row, rows) : [];
  const label = labelOf(control);
  // A link that few rows have, or the only row, would otherwise pass for that row's data.
  const isRepeated = (): boolean =>
    rows.sample.some((one) => one !== row && textsOf(one).includes(label));
  if (isVerb(label.toLowerCase()) || (matches(control, 'a[href="#"]') && isRepeated()))
    return label;
  return without(varying, label);
}

/** A label without these texts of a row, and without its numbers. */
export function without(varying: readonly string[], label: string): string {
  return varying
    .reduce((text, part) => text.replaceAll(part, ' '), label)
    .replace(/\S*\d\S*|["“”'‘’]/g, ' ')
    .replace(/\s+/g, ' ')
    .trim();
}

const elementsOf = perTask(({ sample }: Rows): Element[] =>
  sample.flatMap((row) => descendantsOf(row, MAX_IN_ROW)),
);

/** Accepts a selector that finds one element at most in each row, and prefers one that finds it in all. */
function oncePerRow(rows: Rows, isSame: (one: Element, tells: boolean) => boolean): Search['rate'] {
  return (found, { says }) => {
    const holders = new Set(found.map((one) => rowOf(one, rows)));
    if (holders.size < found.length || !found.every((one) => isSame(one, says > 0)))
      return undefined;
    return MISSED_ROWS * (1 - holders.size / rows.sample.length);
  };
}

/** The selector for the same part of every row. With `isOperated`, all must do the same thing. */
export function partTarget(part: Element, rows: Rows, isOperated = false): Target {
  const { row } = listTargets(rows);
  if (part === rows.row) return row;
  const kindOf = (one: Element): string =>
    isField(one) || matches(one, 'form')
      ? ''
      : gistOf(one, rows) || namesIn(one).join() || (outlineOf(one) ?? '');
  const kind = isOperated && kindOf(part);
  const varying = varyingIn(rows.row, rows);
  const text = isOperated ? steadyWordsInRow(part, rows, varying) : undefined;
  // Where its words can be tested, a similar button with other words is another action.
  const rate = oncePerRow(rows, (one, tells) =>
    text ? hasCaption(one, text) : !isOperated || tells || kindOf(one) === kind,
  );
  const search = { text, varying, looksInside: isOperated };
  if (rows.row.contains(part)) {
    const within = { element: rows.row, select: row.select };
    return findSelector(part, { ...search, rate, within, among: elementsOf(rows) });
  }
  // In a shadow root no selector can begin at the row, so it must match nothing outside the list.
  return findSelector(part, {
    ...search,
    rate: (found, selector) =>
      found.every((one) => isWithin(one, rows.container))
        ? rate(
            found.filter((one) => rowOf(one, rows)),
            selector,
          )
        : undefined,
  });
}

/** The selector by which a row finds one of its own parts. */
export function innerSelector(part: Element, rows: Rows): string {
  const rate = oncePerRow(rows, () => true);
  const { select } = listTargets(rows).row;
  const among = elementsOf(rows);
  const varying = varyingIn(rows.row, rows);
  const within = { element: rows.row, select };
  const whole = findSelector(part, { rate, among, varying, within }).select;
  const short = whole.startsWith(select) ? whole.slice(select.length).replace(/^[ >]+/, '') : whole;
  // Without its start it may match deeper in the row too.
  const isAlone = rate(
    among.filter((one) => matches(one, short)),
    { css: short, cost: 0, says: 0 },
  );
  return isAlone === undefined ? whole : short;
}
