import type { Diagnostic } from '../../core/diagnostic.js';
import { attribute, closest, findAll, matches, own, parentOf } from '../dom.js';
import { squeeze, VALUES } from '../text.js';
import { ATTRIBUTE_NAME } from './attribute-names.js';
import { fold, hasCaption } from './caption.js';
import { isFollowable } from './selector-syntax.js';

/** Frameworks and libraries put attributes on any element, but under a prefix of their own. */
const MEANT_FOR_US = /^((data-)?pling-|record|(?!(class|key|is|tabindex)$)[a-z]+$)/;

/** As `record-text`, the text that lies directly in the row. */
const ITSELF = ':scope';

/** One attribute that a rule gives. */
export interface Assignment {
  /** With the prefix. */
  readonly name: string;
  /** The elements that get it. */
  readonly selector: string;
  /** Of those, only the ones with these words. */
  readonly text?: string;
  read(element: Element): string;
  /** What it is read from, if that is each element. */
  readonly source?: 'attribute' | 'content';
  /** Some element has got it. */
  isGiven?: boolean;
}

/** What one `<pling-declare>` says. */
export interface Rule {
  readonly element: Element;
  readonly assignments: readonly Assignment[];
  /** It has a mistake for which nothing of the page is read. */
  readonly withholds: boolean;
  /** The mistakes that it has now. Unless the page `isRead`, matching nothing is none. */
  diagnostics(isRead: boolean): Diagnostic[];
}

/** Whether an assignment is for an element, leaving aside whose surface that lies in. */
export const isFor = ({ selector, text }: Assignment, element: Element): boolean =>
  own(element, 'matches').call(element, selector) && (!text || hasCaption(element, text));

export const isRuleAttribute = (element: Element, name: string): boolean =>
  ATTRIBUTE_NAME.test(name) || (MEANT_FOR_US.test(name) && !(name in element));

function assignmentOf(select: string, word: string, value: string): Assignment {
  const name = `data-pling-${word}`;
  const [, source] = /^@([a-z_][\w:.-]*)$/i.exec(value) ?? [];
  if (!source) return { name, selector: select, read: () => value };
  return {
    name,
    // A row whose id has not been rendered yet is still a row.
    selector: word === 'record' ? select : `:is(${select})[${source.replace(/[:.]/g, '\\$&')}]`,
    read: (element) => own(element, 'getAttribute').call(element, source) ?? '',
    source: 'attribute',
  };
}

/** `source` names the attribute that holds the id. Without it, the part's text does. */
function idIn(row: Element, part: string, source: string | undefined): string {
  if (part === ITSELF) {
    const texts = [...own(row, 'childNodes')].filter(({ nodeType }) => nodeType === 3);
    return squeeze(texts.map(({ textContent }) => textContent).join(''));
  }
  const light = [...own(row, 'querySelectorAll').call(row, part)];
  const [first, ...others] = light[0]
    ? light
    : findAll(row, (at) => own(at, 'matches').call(at, part));
  const value = first && closest(parentOf(first), (at) => at === row || matches(at, VALUES));
  // A user may have written a match inside a field, to pass for the real one.
  const isInDoubt = value !== row && others.some((other) => !value?.contains(other));
  if (!first || isInDoubt) return '';
  return squeeze(
    source ? (own(first, 'getAttribute').call(first, source) ?? '') : first.textContent,
  );
}

/** A rule's attributes may be written with or without this prefix. */
const PREFIX = 'data-pling-';

export function readRule(element: Element): Rule {
  const faults: Diagnostic[] = [];
  const assignments: Assignment[] = [];
  const has = (...names: string[]): boolean =>
    names.some((name) => element.hasAttribute(name) || element.hasAttribute(PREFIX + name));
  /** It makes stricter what other markup declares, which must not then stand without it. */
  const restricts =
    has('ignore', 'requires') || (has('effect', 'confirm', 'handoff') && !has('action', 'step'));
  const about = (code: string, problem: string, fix: string, name = 'select'): Diagnostic => {
    const message = `<pling-declare ${name}="${attribute(element, name) ?? ''}"> ${problem}.`;
    return { code, message, fix, element };
  };

  function refuse(name: string, problem: string, fix: string): undefined {
    const result = restricts ? 'nothing of the page is read' : 'it declares nothing';
    faults.push(about('INVALID_SELECTOR', `${problem}, so ${result}`, fix, name));
    return undefined;
  }

  function selectorIn(
    name: string,
    text = attribute(element, name)?.trim() ?? '',
  ): string | undefined {
    if (isFollowable(element, text)) return text;
    const fix =
      'Write a CSS selector of tags, attributes and positions, with no state such as :hover or :checked, no :has(+ …) and no :nth-child(… of …).';
    return refuse(name, 'cannot be followed', fix);
  }

  const select = selectorIn('select');
  const [place, source] =
    attribute(element, 'record-text')
      ?.trim()
      .split(/\s+@(?=[\w:.-]+$)/) ?? [];
  const part =
    place === ITSELF ? place : has('record-text') ? selectorIn('record-text', place) : '';
  const text = attribute(element, 'text') ?? undefined;
  // An empty `text`, as before a translation has loaded, is refused. Ignoring it would widen the
  // rule.
  const isBlank = text !== undefined && !fold(text);
  if (isBlank) refuse('text', 'has no words', 'Give it the words of the element, or remove it.');
  const isSound = select !== undefined && part !== undefined && !isBlank;
  for (const { name: written, value } of element.attributes) {
    const name = written.replace(PREFIX, '');
    const isOff = /^(submit|values)$/.test(name) && value.trim().toLowerCase() === 'false';
    if (ATTRIBUTE_NAME.test(name)) {
      if (isSound && !isOff && !(part && name === 'record'))
        assignments.push({ ...assignmentOf(select, name, value.trim()), text });
    } else if (!/^(select|text|record-text)$/.test(name) && isRuleAttribute(element, written)) {
      const fix = 'Check its spelling.';
      faults.push(about('UNKNOWN_ATTRIBUTE', `has the unknown attribute ${written}`, fix));
    }
  }
  if (isSound && part) {
    const read = (row: Element): string => idIn(row, part, source);
    assignments.push({
      name: 'data-pling-record',
      selector: select,
      text,
      read,
      source: 'content',
    });
  }
  // A broken rule that restricts could have meant any element, so the whole page is withheld.
  const withholds = !isSound && restricts;
  if (withholds) assignments.push({ name: 'data-pling-ignore', selector: '*', read: () => '' });

  function diagnostics(isRead: boolean): Diagnostic[] {
    const found = [...faults];
    const unused = assignments.find(({ isGiven }) => !isGiven);
    // Steps and feedback are drawn only in answer to something, and a call reports a missing step.
    if (isRead && unused && !has('step', 'feedback')) {
      const words = text ? ` with the text "${text}"` : '';
      const problem = `has matched nothing${words}${unused.source ? ` that gives it a ${unused.name}` : ''} so far`;
      found.push(about('UNMATCHED_SELECTOR', problem, 'Mend it, unless it is for another screen.'));
    }
    if (element.firstElementChild) {
      const fix = 'End it with </pling-declare>: in HTML, /> closes no custom element.';
      found.push(about('IGNORED_DECLARATION', 'holds markup, which is not read', fix));
    }
    return found;
  }

  return { element, assignments, withholds, diagnostics };
}
