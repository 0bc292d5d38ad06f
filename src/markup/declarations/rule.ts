import type { Diagnostic } from '../../core/diagnostic.js';
import { own } from '../dom.js';
import { ATTRIBUTE_NAME } from './attribute-names.js';

const GLOBAL = /^(select|record-text|id|class|style|slot|hidden|key|data-(?!pling-).*)$/;
/** No mutation tells when these begin or cease to match. */
const FLEETING = /:(hover|focus|active|visited|target|scope)\b/i;

/** One attribute that a rule gives. */
export interface Gift {
  /** The elements that get it. */
  readonly selector: string;
  read(element: Element): string;
  /** It is read from each element. */
  readonly varies?: true;
}

/** What one `<pling-declare>` says. */
export interface Rule {
  readonly element: Element;
  /** Absent if it is malformed. */
  readonly select: string | undefined;
  /** By name, with the prefix. */
  readonly gifts: ReadonlyMap<string, Gift>;
  readonly faults: readonly Diagnostic[];
}

export function parses(near: Element, selector: string): boolean {
  try {
    near.matches(selector);
    return true;
  } catch {
    return false;
  }
}

/** CSS closes what is left open at the end, which would swallow any selector put after it. */
const isSelector = (near: Element, text: string): boolean =>
  parses(near, text) && !parses(near, `${text})`) && !FLEETING.test(text);

function giftOf(select: string, name: string, value: string): Gift {
  const [, source] = /^@([a-z_][\w:.-]*)$/i.exec(value) ?? [];
  if (!source) return { selector: select, read: () => value };
  return {
    // A row whose id has not been rendered yet is still a row.
    selector: name === 'record' ? select : `:is(${select})[${source.replace(/[:.]/g, '\\$&')}]`,
    read: (element) => own(element, 'getAttribute').call(element, source) ?? '',
    varies: true,
  };
}

function textGiftOf(selector: string, part: string): Gift {
  const read = (element: Element): string =>
    own(element, 'querySelector').call(element, part)?.textContent.replace(/\s+/g, ' ').trim() ??
    '';
  return { selector, read, varies: true };
}

export function readRule(element: Element): Rule {
  const faults: Diagnostic[] = [];
  const gifts = new Map<string, Gift>();
  const hides = element.hasAttribute('ignore') || element.hasAttribute('requires');

  function selectorIn(name: string): string | undefined {
    const text = element.getAttribute(name)?.trim() ?? '';
    if (isSelector(element, text)) return text;
    const result = hides ? 'nothing of the page is read' : 'it declares nothing';
    faults.push({
      code: 'INVALID_SELECTOR',
      message: `<pling-declare ${name}="${text}"> is no selector that can be followed, so ${result}.`,
      fix: 'Write a CSS selector, without states such as :hover and :focus.',
      element,
    });
    return undefined;
  }

  const select = selectorIn('select');
  const part = element.hasAttribute('record-text') ? selectorIn('record-text') : '';
  const isSound = select !== undefined && part !== undefined;
  for (const name of element.getAttributeNames()) {
    const value = element.getAttribute(name)!.trim();
    const isOff = /^(submit|values)$/.test(name) && value.toLowerCase() === 'false';
    if (ATTRIBUTE_NAME.test(name)) {
      if (isSound && !isOff) gifts.set(`data-pling-${name}`, giftOf(select, name, value));
    } else if (!GLOBAL.test(name)) {
      const message = `<pling-declare> has the unknown attribute ${name}.`;
      const fix = 'Check its spelling, and leave out data-pling-.';
      faults.push({ code: 'UNKNOWN_ATTRIBUTE', message, fix, element });
    }
  }
  if (isSound && part) gifts.set('data-pling-record', textGiftOf(select, part));
  // What it was meant to hide could be anywhere.
  if (!isSound && hides) gifts.set('data-pling-ignore', { selector: '*', read: () => '' });
  return { element, select, gifts, faults };
}

/**
 * The beginnings of a selector, at each of its levels: `.a`, `.a b` and `c` for `.a b:not(c)`.
 * What it matches changes only where some element begins or ceases to match one of these.
 */
export function beginningsOf(selector: string): string[] {
  const found: string[] = [];
  const starts = [0];
  const tokens = /\\.|\[(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^\]])*\]|([\s>+~,()])|$/gs;
  for (const { 0: token, 1: mark, index } of selector.matchAll(tokens)) {
    if (mark === '(') starts.push(index + 1);
    else if (mark || !token) found.push(selector.slice(starts.at(-1), index).trim());
    if (mark === ')') starts.pop();
    if (mark === ',') starts[starts.length - 1] = index + 1;
  }
  return found;
}
