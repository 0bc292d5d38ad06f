import { attribute, matches, own } from '../../../src/markup/dom.js';
import { referenced, textOf } from '../../../src/markup/text.js';
import { isControl, namesOn } from './controls.js';
import { isFromLibrary, tellingWords, wordsIn } from './stable-names.js';
import { selfAndAncestors } from './tree.js';
import { isVerb } from './verbs.js';

const HEADINGS = 'h1,h2,h3,h4,legend,caption,[role=heading]';
/** How far up, and how many siblings back, a heading is looked for. */
const MAX_LEVELS = 8;
const MAX_BEFORE = 3;

export const isFiller = (word: string): boolean =>
  /^(a|an|the|my|your|our|all|this|to|of|for|and|as|by|go)$/.test(word);

export const camelCase = (words: readonly string[]): string =>
  words.map((word, at) => (at ? word[0]!.toUpperCase() + word.slice(1) : word)).join('');

export const isEnglish = (): boolean => /^(en|$)/i.test(document.documentElement.lang);

export const plural = (noun: string): string =>
  isEnglish() &&
  /^\w+$/.test(noun) &&
  !/(s|people|staff|data|media|stock|inventory|history|cart|inbox)$/i.test(noun)
    ? `${noun.replace(/(?<=[^aeiou])y$/, 'ie')}s`
    : noun;

const nounsIn = (words: readonly string[]): string[] =>
  words.filter((word) => !isVerb(word) && !isFiller(word));

function headingBefore(element: Element): Element | undefined {
  let at = own(element, 'previousElementSibling');
  for (let count = 0; at && count < MAX_BEFORE; count++, at = own(at, 'previousElementSibling')) {
    if (matches(at, HEADINGS)) return at;
    // A bar above a list or a form holds its heading. Another section holds its own.
    const [heading, another] = own(at, 'querySelectorAll').call(at, HEADINGS);
    const isBar = !matches(at, 'section,article,form,nav,:has(form,table,ul,ol)');
    if (heading && !another && isBar) return heading;
  }
  return undefined;
}

/** The label or heading of an element's part of the page. */
export function titleOf(element: Element): string {
  const first = own(element, 'firstElementChild');
  if (first && matches(first, HEADINGS)) return textOf(first);
  for (const at of selfAndAncestors(element).slice(0, MAX_LEVELS)) {
    const [label] = referenced(at, 'aria-labelledby');
    const named = !isControl(at) && (label ? textOf(label) : attribute(at, 'aria-label'));
    if (named) return named;
    const heading = headingBefore(at);
    if (heading) return textOf(heading);
  }
  return '';
}

/** The last word of the address that is no id, as `orders` in `/orders/17/edit`. */
function routeNoun(): string {
  const path = /^#!?\//.test(location.hash) ? location.hash : location.pathname;
  const parts = path.replace(/\?.*|\.\w+$/g, '').split('/');
  const isNoun = (part: string): boolean =>
    /^[a-z][a-z-]{2,}$/i.test(part) && !isVerb(part) && !/^(index|active|completed)$/.test(part);
  return parts.findLast(isNoun) ?? '';
}

/** What an element is about, from the nearest names and headings. */
export function nounOf(element: Element): string {
  const near = isControl(element) ? [] : selfAndAncestors(element).slice(0, 2);
  const written = near.flatMap(namesOn).filter((name) => !isFromLibrary(name));
  const title = titleOf(element);
  // A heading with a number in it is about one record.
  const said = /\d/.test(title) ? [] : nounsIn(tellingWords(title));
  const guesses = [
    said.length === 1 ? said : [],
    ...written
      .filter((name) => /(s|list|form|table|grid)[_-]*$/i.test(name))
      .map((name) => nounsIn(tellingWords(name))),
    wordsIn(routeNoun()),
    said,
    ...written.map((name) => nounsIn(tellingWords(name))),
    nounsIn(wordsIn(document.title)).slice(0, 1),
  ];
  return camelCase(guesses.find((words) => words[0])?.slice(0, 2) ?? ['page']);
}
