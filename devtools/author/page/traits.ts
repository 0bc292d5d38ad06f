import { attribute, isCustom, matches, own, tagOf } from '../../../src/markup/dom.js';
import {
  DEED_IN_QUERY,
  isFromLibrary,
  isGeneratedName,
  isLastingClass,
  isMadeByHand,
  moduleStem,
  tellingWords,
  wordsIn,
} from './stable-names.js';
import { isVerb } from './verbs.js';

/** How much a trait says: a kind of thing, what it does ("delete"), or what it is about ("order"). */
export const SAYS = { kind: 0, deed: 1, subject: 2 } as const;

/** One thing about an element that a selector can test. */
export interface Trait {
  readonly css: string;
  /** Higher for what is likelier to change. */
  readonly cost: number;
  /** One of `SAYS`. Only a subject tells it from a look-alike on another screen. */
  readonly says: number;
  /** The element's words, which a rule tests beside the CSS. */
  readonly text?: string;
}

const MAX_VALUE = 80;
const MAX_INNER = 200;
/** As much of an icon's outline as tells it from the others. */
const OUTLINE_LENGTH = 24;
/** Controls whose `value` the author wrote, so that a selector may test it. */
const CAPTIONED = ':is(button,[type=submit],[type=button]):not([role]),[role=menuitem]';

/** The attributes that hold a name, words or an address, with their cost. */
const COSTS: [RegExp, number][] = [
  [/^data-(test-?id|test|cy|qa|automation-?id)$/, 1],
  [/^(data-(action|command|field|column|col|col-id|name|role|resource)|resource)$/, 2],
  [/^(href|action|formaction|hx-(get|post|put|patch|delete))$/, 2.5],
  // A translation changes these.
  [/^(aria-label|title|placeholder|label|alt|data-label)$/, 3],
  [/^(data-(slot|part|component|icon|lucide|method|turbo-method)|icon|slot|part)$/, 4],
];

/** As a CSS string, so that no text of the page can end it. */
function quoted(text: string): string {
  const escape = (sign: string): string =>
    /["\\]/.test(sign) ? `\\${sign}` : `\\${sign.codePointAt(0)!.toString(16)} `;
  return /^[a-z][a-z-]*$/i.test(text) ? text : `"${text.replace(/["\\<>\p{Cc}]/gu, escape)}"`;
}

function saidBy(name: string): number {
  const isIcon = /^(mdi|fa|bi|pi|lucide|icon|glyphicon|anticon)-|Icon$/.test(name);
  if (isIcon || (isFromLibrary(name) && /danger|colorError/.test(name))) return SAYS.deed;
  if (/^(Mui|Ra)[A-Z]/.test(name)) return SAYS.kind;
  const isSubject = !isFromLibrary(name) && !tellingWords(name).every(isVerb);
  return isSubject ? SAYS.subject : wordsIn(name).some(isVerb) ? SAYS.deed : SAYS.kind;
}

/** Tests the ends of a value that stay the same, around any count, id or text of a row in it. */
function steadyTrait(
  { name, value }: Attr,
  cost: number,
  varying: readonly string[],
): Trait | undefined {
  const marked = varying.reduce((text, part) => text.replaceAll(part, '0'), value);
  // A query may hold a token, and changes as the person pages and sorts.
  const pieces = marked.split(/[\da-f]{8}-[\da-f-]+|[a-z]*\d[a-z\d]*|\?\w+=.*/i);
  const ends: [string, string][] =
    pieces[1] === undefined
      ? [['', value]]
      : [
          ['^', pieces[0]!],
          ['$', pieces.at(-1)!],
        ];
  const kept = ends.filter(([sign, end]) => !sign || /\p{L}{2}/u.test(end));
  if (!kept[0]) return undefined;
  return {
    css: kept.map(([sign, end]) => `[${name}${sign}=${quoted(end)}]`).join(''),
    cost: cost + pieces.length - 1,
    says: Math.max(saidBy(kept.map(([, end]) => end).join(' ')), cost < 4 ? SAYS.deed : SAYS.kind),
  };
}

function classTrait(name: string): Trait | undefined {
  const stem = moduleStem(name);
  if (stem) return { css: `[class*=${quoted(stem)}]`, cost: 4, says: saidBy(stem) };
  if (!isLastingClass(name)) return undefined;
  return { css: `.${CSS.escape(name)}`, cost: saidBy(name) ? 2 : 4.5, says: saidBy(name) };
}

function attributeTrait(
  element: Element,
  one: Attr,
  varying: readonly string[],
): Trait | undefined {
  const { name, value } = one;
  const css = `[${name}=${quoted(value)}]`;
  const [, deed] = DEED_IN_QUERY.exec(value) ?? [];
  if (deed && /^(href|(form)?action)$/.test(name))
    return { css: `[${name}*=${quoted(deed)}]`, cost: 2.5, says: SAYS.deed };
  if (!value || value.length > MAX_VALUE || /^(#$|javascript:)/i.test(value)) return undefined;
  if (name === 'role' || name === 'type' || name === 'aria-haspopup')
    return {
      css,
      cost: name === 'role' ? 3 : 4,
      says: saidBy(value) && Number(/submit|search/.test(value)),
    };
  if (isGeneratedName(value)) return undefined;
  if (name === 'id' && isMadeByHand(value) && !varying.some((text) => value.includes(text)))
    return { css: `#${CSS.escape(value)}`, cost: 1, says: saidBy(value) };
  if (name === 'name')
    return varying[0]
      ? steadyTrait(one, 1, varying)
      : { css, cost: 1, says: saidBy(value) || SAYS.deed };
  const isCaption = name === 'value' && matches(element, CAPTIONED);
  const cost = isCaption ? 3 : COSTS.find(([pattern]) => pattern.test(name))?.[1];
  return cost ? steadyTrait(one, cost, varying) : undefined;
}

/** `varying` are the texts of the element's row, which other rows do not share. */
export function ownTraits(element: Element, varying: readonly string[]): Trait[] {
  const classes = attribute(element, 'class')?.split(/\s+/) ?? [];
  // Beside its own `sc-` class, styled-components puts one of bare random letters.
  const isStyled = classes.some((name) => /(^|__|-)sc-/.test(name));
  return [
    ...[...own(element, 'attributes')].map((one) => attributeTrait(element, one, varying)),
    matches(element, 'input:not([type])')
      ? { css: ':not([type])', cost: 5, says: SAYS.kind }
      : undefined,
    ...classes.filter((name) => !isStyled || !/^[a-z]{5,7}$/i.test(name)).map(classTrait),
  ].filter((trait) => !!trait);
}

/** The start of the path that a control's icon draws. A production build may leave it no other mark. */
export const outlineOf = (control: Element): string | undefined =>
  own(control, 'querySelector')
    .call(control, 'path[d]:not([fill=none])')
    ?.getAttribute('d')!
    .slice(0, OUTLINE_LENGTH);

/** Knows an element by what it holds: a button by its icon, a form by its fields, a table by its columns. */
function heldTraits(element: Element, varying: readonly string[]): Trait[] {
  const [inner, wanted] = matches(element, 'table,[role=table],[role=grid]')
    ? ['th,[role=columnheader]', 3]
    : matches(element, 'button,a,[role=button],[role=menuitem]')
      ? ['*', 1]
      : ['input:not([type=hidden]),select,textarea', 3];
  const found = [...own(element, 'querySelectorAll').call(element, inner)].slice(0, MAX_INNER);
  const best = found.flatMap((one) => {
    const telling = ownTraits(one, varying).filter(({ says }) => says);
    return telling.sort((a, b) => a.cost - b.cost)[0] ?? [];
  });
  const held = [...new Map(best.map((one) => [one.css, one])).values()].slice(0, wanted);
  const css = held.map((one) => `:has(${one.css})`).join('');
  if (css) return [{ css, cost: 5, says: Math.max(...held.map(({ says }) => says)) }];
  const outline = wanted === 1 && outlineOf(element);
  return outline ? [{ css: `:has(path[d^=${quoted(outline)}])`, cost: 6, says: SAYS.deed }] : [];
}

/** The cheapest first. `looksInside` adds those that cost a surface more to follow. */
export function traitsOf(
  element: Element,
  varying: readonly string[],
  looksInside: boolean,
): Trait[] {
  const held = looksInside ? heldTraits(element, varying) : [];
  return [...ownTraits(element, varying), ...held].sort((a, b) => a.cost - b.cost);
}

export function tagTrait(element: Element): Trait {
  const tag = tagOf(element);
  const isOwn = isCustom(element) && !/^(sl|wa|md|mat|ion|pling)-/.test(tag);
  const says = isOwn ? saidBy(tag) : SAYS.kind;
  return { css: CSS.escape(tag), cost: /^(div|span)$/.test(tag) ? 3 : 0, says };
}

/**
 * Matches by the element's words. A translation changes those, so a name in the markup costs less.
 */
export const wordsTrait = (text: string): Trait => ({ css: '', cost: 5, says: SAYS.deed, text });

/** With `isCounted` it matches only among as many siblings, so a menu that lacks an entry has no match. */
export function positionTrait(element: Element, isCounted = false): Trait {
  const siblings = [...own(own(element, 'parentNode') as Element, 'children')];
  const at = siblings.indexOf(element);
  const fromEnd = isCounted ? `:nth-last-child(${siblings.length - at})` : '';
  return { css: `:nth-child(${at + 1})${fromEnd}`, cost: 14, says: SAYS.kind };
}
