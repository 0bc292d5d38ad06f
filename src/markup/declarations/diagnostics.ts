import type { Diagnostic } from '../../core/diagnostic.js';
import type { Binding } from '../../core/source.js';
import { say } from '../../core/testimony.js';
import type { Verdict } from '../../core/verdict.js';
import { isPrivate } from '../drivers/controls.js';
import { driverOf } from '../drivers/drivers.js';
import { describeElement } from '../schema/description.js';
import { ATTRIBUTE_NAME } from './attribute-names.js';
import { MAX_DEBOUNCE_MS, parseDebounce } from './debounce.js';
import { attribute, declared, findAll, matches, own, tagOf } from '../dom.js';
import { KEYWORDS, keywordsOf, sampleOf, type Family } from './family.js';
import { readForm } from '../schema/form.js';
import { formOf, handoffOf } from '../schema/holder.js';
import { holdersOf, parseTotal } from './extent.js';
import { FEEDBACK_KINDS, severityOf } from './feedback.js';
import { checkIgnored } from './ignored.js';
import { first } from './multimap.js';
import type { PageIndex } from './page-index.js';
import { parseRequestPatterns, PATTERN_FIX } from './request-patterns.js';

function about(
  family: Family,
  code: string,
  problem: string,
  fix: string,
  element = sampleOf(family).element,
): Diagnostic {
  return { code, message: `"${family.id}" ${problem}.`, fix, capability: family.id, element };
}

function unknownKeyword(family: Family, name: keyof typeof KEYWORDS): Diagnostic | undefined {
  const known: readonly string[] = KEYWORDS[name];
  const word = keywordsOf(family, name).find((given) => given && !known.includes(given));
  if (!word) return undefined;
  const at = [...family.places.values()]
    .flat()
    .find(({ policy }) => policy.split('\n').includes(word));
  return about(
    family,
    `UNKNOWN_${name.toUpperCase()}`,
    `has the unknown ${name} "${word}"`,
    `Use one of: ${known.join(', ')}.`,
    at?.element,
  );
}

/** The mistake for which an action is withheld, if there is one. */
export function fault(family: Family): Diagnostic | undefined {
  const outside = family.places.get('');
  const { element } = sampleOf(family);
  if (!/^[^\s,]+$/.test(family.id)) {
    return about(
      family,
      'INVALID_ACTION_ID',
      'is not an id',
      'Give one id, without spaces or commas.',
    );
  }
  if (outside && outside.length + family.places.size > 2) {
    return about(
      family,
      'DUPLICATE_ACTION_ID',
      'is declared twice',
      'Give each its own id, or put each in a data-pling-record.',
      outside.at(-1)!.element,
    );
  }
  if (driverOf(element) && isPrivate(element) && !handoffOf(element)) {
    return about(
      family,
      'UNUSABLE_CONTROL',
      'is on a password, code, card, hidden or file control',
      'Leave that control to the person, or ask them for it with data-pling-handoff.',
    );
  }
  return unknownKeyword(family, 'effect') ?? unknownKeyword(family, 'confirm');
}

export function checkAction(family: Family, page: PageIndex): Diagnostic[] {
  const { element, row } = sampleOf(family);
  const found = [fault(family), unknownKeyword(family, 'expect')];
  const add = (code: string, problem: string, fix: string, at?: Element): unknown =>
    found.push(about(family, code, problem, fix, at));
  for (const name of own(element, 'getAttributeNames').call(element)) {
    if (/^(data-)?pling-/.test(name) && !ATTRIBUTE_NAME.test(name.replace(/^data-pling-/, '')))
      add('UNKNOWN_ATTRIBUTE', `has the unknown attribute ${name}`, 'Check its spelling.');
  }
  const request = declared(element, 'request');
  const { patterns, fault: malformed } = parseRequestPatterns(request ?? '');
  if (request !== undefined && (malformed || !patterns.length)) {
    const cause = malformed ?? 'it is empty';
    add('INVALID_PATTERN', `has a malformed data-pling-request: ${cause}`, PATTERN_FIX);
  }
  for (const at of [
    element,
    ...findAll(element, (one) => declared(one, 'debounce') !== undefined),
  ]) {
    if (parseDebounce(declared(at, 'debounce') ?? '0') !== undefined) continue;
    const fix = `Give milliseconds, up to ${MAX_DEBOUNCE_MS}, which is what applies now.`;
    add('INVALID_ATTRIBUTE', 'has a malformed data-pling-debounce', fix, at);
  }
  if (!family.isStep && (row ? family.descriptions.size > 1 : !describeElement(element, page))) {
    add(
      'MISSING_DESCRIPTION',
      row ? 'has no description that its rows share' : 'has no description',
      'Add data-pling-description.',
    );
  }
  if (formOf(element)) {
    if (attribute(element, 'toolname') !== null) {
      add(
        'TOOLNAME_CONFLICT',
        'also has toolname, which lets the browser run it without approval',
        'Remove toolname, and put webmcp on the surface.',
      );
    }
    for (const [control, reason] of handoffOf(element) ? [] : readForm(element, page).unusable) {
      const name = declared(control, 'name') ?? attribute(control, 'name');
      add(
        'UNUSABLE_CONTROL',
        `has a <${tagOf(control)}${name ? ` name="${name}"` : ''}> that ${reason}`,
        reason === 'has no name'
          ? 'Put data-pling-name on it or around it, or leave it to the person with data-pling-ignore.'
          : 'Put data-pling-name around one widget that has an ARIA role, give this very element a plingAdapter, mark it data-pling-ignore, or declare the action in script.',
        control,
      );
    }
  } else if (
    !driverOf(element) &&
    !handoffOf(element) &&
    matches(element, 'div:not([role]),span:not([role])')
  ) {
    const [control, another] = findAll(element, driverOf);
    if (control && !another && declared(control, 'action') === undefined) {
      add(
        'UNUSABLE_CONTROL',
        'is on a wrapper around a control, so it takes no value and only clicks',
        'Move data-pling-action to the control itself, or name the control and mark a button data-pling-submit.',
      );
    }
  }
  return found.filter((diagnostic) => !!diagnostic);
}

export function checkContext(page: PageIndex): Diagnostic[] {
  const found = [...checkIgnored(page), ...page.selectors.diagnostics()];
  for (const [key, elements] of page.states) {
    const element = elements[1];
    if (element && driverOf(element)?.group !== 'one') {
      found.push({
        code: 'DUPLICATE_STATE',
        message: `State "${key}" is declared twice.`,
        fix: 'Give each its own key.',
        element,
      });
    }
  }
  const notes = [...page.notes, ...first(page.rowNotes.values(), 1).flat()];
  for (const element of notes.filter((note) => severityOf(note) === 'warning')) {
    found.push({
      code: 'UNKNOWN_FEEDBACK',
      message: `data-pling-feedback has the unknown kind "${declared(element, 'feedback')}".`,
      fix: `Use one of: ${FEEDBACK_KINDS.join(', ')}.`,
      element,
    });
  }
  for (const list of page.lists.values()) {
    const { name, rows, twins } = list;
    // An empty one, or -1 as in ARIA, says that there are more rows, and not how many.
    const element = holdersOf(list).find(
      (at) => parseTotal(declared(at, 'total')?.replace(/^-1$/, '') || '0') === undefined,
    );
    if (element) {
      found.push({
        code: 'INVALID_ATTRIBUTE',
        message: `The data-pling-total of "${name}" is no count, so its total is unknown.`,
        fix: 'Give a whole number, or -1 if it is not known.',
        element,
      });
    }
    const [id] = twins;
    // The id is left out of the message: it is the page's data.
    if (id)
      found.push({
        code: 'DUPLICATE_RECORD',
        message: `Rows of "${name}" share an id.`,
        fix: 'Give each row its own data-pling-record.',
        element: rows.get(id)![1]!.element,
      });
  }
  return found;
}

/** `flows` are the actions that name steps. */
export function checkSteps(page: PageIndex, flows: readonly Binding[]): Diagnostic[] {
  return [...page.steps.values()].flatMap((family): Diagnostic[] => {
    const users = flows.filter(({ steps }) => steps!.includes(family.id));
    if (!users.length) {
      const fix = 'Check its spelling, or add it to the steps of a <pling-action>.';
      return [
        { ...about(family, 'UNKNOWN_STEP', 'is a step of no action', fix), capability: undefined },
      ];
    }
    // A later step may rightly be declared many times, of which one appears.
    const begun = users.find(({ steps }) => steps![0] === family.id);
    return begun ? checkAction(family, page).map((one) => ({ ...one, capability: begun.id })) : [];
  });
}

/** Tells the author which attribute would settle a call that ended in doubt, if one would. */
export function checkVerdict(id: string, verdict: Verdict): Diagnostic | undefined {
  if (verdict.status !== 'unknown') return undefined;
  const { code, restsOn } = verdict;
  const requests = restsOn.flatMap((fact) => (fact.witness === 'request' ? fact : []));
  if (code !== 'NO_OUTCOME' && requests.length < 2) return undefined;
  const seen = restsOn
    .slice(0, 5)
    .map((fact) => ('path' in fact ? `${say(fact)} (${fact.path})` : say(fact)));
  const earlier = restsOn.find((fact) => fact.witness === 'earlier script');
  return {
    code: 'NO_OUTCOME',
    message: `"${id}" was answered unknown: ${seen.join('; ') || 'nothing was heard'}.`,
    fix: earlier
      ? `${earlier.message} ran first. Put it after Pling's tag, with defer or type="module", or load the classic dist/pling.js before it.`
      : requests.length > 1
        ? 'Name the request that saves it with data-pling-request, or list the others in ignore-requests.'
        : 'Name the request that saves it with data-pling-request, mark its messages with data-pling-feedback, or say data-pling-expect="none" if the gesture is all there is.',
    capability: id,
  };
}
