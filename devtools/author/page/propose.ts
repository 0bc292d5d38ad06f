import { attribute, matches } from '../../../src/markup/dom.js';
import { isPrivate } from '../../../src/markup/drivers/controls.js';
import type { ActionDraft, Draft, Effect, ListDraft, Operated, Part, Target } from '../contract.js';
import { freeName, keyOf } from '../rules.js';
import { fieldLabelOf, labelOf, namesOn } from './controls.js';
import { DIALOG, unnamedIn, type Form } from './forms.js';
import type { Homes } from './homes.js';
import { camelCase, nounOf, plural } from './naming.js';
import { cellsOf } from './row-fields.js';
import { rowIdsOf } from './row-ids.js';
import { listTargets, partTarget } from './row-parts.js';
import type { Rows } from './rows.js';
import { namesSecret } from './secrets.js';
import { findSelector, onlyThis, type Search } from './selector.js';
import { isFromLibrary, tellingWords, wordsIn } from './stable-names.js';
import { steadyWords } from './steady-words.js';
import { captionOf, nameOfSubject, type Subject } from './subject.js';
import { SAYS } from './traits.js';
import { clip, isSeen, selfAndAncestors } from './tree.js';
import { isVerb } from './verbs.js';
import { actionWordsOf, type ActionWords } from './action-words.js';

const MAX_NAMED = 40;
/** What a later step's selector costs for not keeping to menus or dialogs, when it lies in one. */
const LOOSE_STEP = 10;
/** What a form's selector costs for resting on a class that other screens' forms may have too. */
const VAGUE_FORM = 10;

/** The name of the list that the page has declared around an element. */
function declaredList(element: Element, homes: Homes): string | undefined {
  const line = selfAndAncestors(element);
  if (!line.some((at) => homes.declared(at, 'record') !== undefined)) return undefined;
  return line.map((at) => homes.declared(at, 'records')).find(Boolean) ?? 'records';
}

function listName(rows: Rows, homes: Homes): string {
  const noun = nounOf(rows.container);
  return (
    declaredList(rows.row, homes) ??
    freeName(noun === 'page' ? 'items' : plural(noun), homes.taken('records'))
  );
}

/** Nothing where the page has declared these rows already. */
export function proposeList(rows: Rows, homes: Homes): ListDraft | undefined {
  if (declaredList(rows.row, homes)) return undefined;
  const name = listName(rows, homes);
  const { container, row } = listTargets(rows);
  const cells = cellsOf(rows, name);
  return {
    kind: 'list',
    key: `list ${container.select}`,
    name,
    ...homes.placeOf(rows.container),
    container,
    row,
    ids: rowIdsOf(rows, cells),
    chosenId: 0,
    parts: cells.map(({ element, name, sample, isSecret }) => ({
      ...partTarget(element, rows),
      name,
      sample,
      ...(isSecret && { isSecret, isLeftOut: true }),
    })),
  };
}

function nameParts(form: Form, targetOf: (part: Element) => Target, homes: Homes): Part[] {
  const names = form.fields.flatMap((field) => attribute(field, 'name') ?? []);
  const isNamed = (field: Element): boolean =>
    selfAndAncestors(field).some((at) => homes.declared(at, 'name'));
  const unnamed = unnamedIn(form).filter((field) => !isNamed(field));
  // A surface leaves out only what says that it is secret by its type or its `autocomplete`.
  const secrets = form.fields.filter(
    (field) =>
      !isPrivate(field) &&
      matches(field, ':read-write') &&
      namesSecret(fieldLabelOf(field), ...namesOn(field)),
  );
  return [...new Set([...secrets, ...unnamed])].slice(0, MAX_NAMED).map((field) => {
    const sample = clip(fieldLabelOf(field));
    const secrecy = secrets.includes(field) && { isSecret: true, isLeftOut: true };
    const given = !unnamed.includes(field) && attribute(field, 'name');
    if (given) return { ...targetOf(field), name: given, sample, ...secrecy };
    const written = namesOn(field)
      .filter((name) => !isFromLibrary(name))
      .map(tellingWords);
    const words = [wordsIn(sample), ...written].find((some) => some[0] && some.length < 4);
    const name = freeName(camelCase(words ?? ['value']), names);
    names.push(name);
    return { ...targetOf(field), name, sample, ...secrecy };
  });
}

export function wordingFor(subject: Subject, homes: Homes): ActionWords {
  const { element, rows, form } = subject;
  // A link outside rows is about where it leads.
  const place = subject.kind === 'link' && wordsIn(labelOf(element));
  const isPlace = place && place[0] && place.length < 3 && !place.some(isVerb);
  const noun = rows ? listName(rows, homes) : isPlace ? camelCase(place) : nounOf(element);
  const wording = actionWordsOf(form?.submit ?? element, captionOf(subject), noun, !!rows);
  if (!form || wording.effect === 'destructive') return wording;
  const isSearch = matches(element, '[role=search],search *,[method=get i]');
  return isSearch ? { ...wording, effect: 'read', isEffectUnknown: false } : wording;
}

/**
 * The selectors for operating a subject as `word`. A later step need only differ from what is in
 * sight with it, since a page may keep a closed menu for each row.
 */
export function operatedOf(
  subject: Subject,
  homes: Homes,
  word: 'action' | 'step',
  isLater = false,
): Operated {
  const { element, rows, form, varying } = subject;
  const counts = isLater ? isSeen : undefined;
  const layer =
    isLater &&
    selfAndAncestors(element)
      .slice(1)
      .some((at) => matches(at, `${DIALOG},[role=menu],[role=tooltip]`));
  const rate: Search['rate'] = (found, selector) => {
    const cost = onlyThis(element, counts)(found, selector);
    const isLoose =
      layer && selector.says < SAYS.subject && !/dialog|role=(menu|tooltip)/.test(selector.css);
    const isVague =
      form && matches(element, 'form') && !/#|:has|\[(?!class)|[-_]form|Form/.test(selector.css);
    return cost === undefined ? cost : isLoose ? LOOSE_STEP : isVague ? VAGUE_FORM : cost;
  };
  const found = rows
    ? partTarget(element, rows, true)
    : findSelector(element, {
        rate,
        isLater,
        varying,
        text: steadyWords(element, varying),
        looksInside: true,
      });
  // A wrapper is a common thing, and the rules for its parts must not reach into the next like it.
  const isWrapper =
    form &&
    !matches(element, 'form') &&
    matches(element, ':has(input)') &&
    (isLater || found.doubt);
  const target = isWrapper ? { ...found, select: `${found.select}:has(input)` } : found;
  const within = { element, select: target.select };
  const targetOf = (part: Element): Target =>
    rows
      ? partTarget(part, rows, part === form?.submit)
      : findSelector(part, {
          rate: onlyThis(part, counts),
          within,
          varying,
          text: steadyWords(part, varying),
        });
  const declared = homes.declared(element, word);
  const { noun, verb } = wordingFor(subject, homes);
  const isMarked = form && homes.declared(form.submit, 'submit') !== undefined;
  return {
    ...target,
    label: nameOfSubject(subject) || `The ${subject.kind}`,
    step: declared ?? freeName(isLater ? verb : `${noun}-${verb}`, homes.taken('step')),
    isDeclared: declared !== undefined,
    parts: form ? nameParts(form, targetOf, homes) : [],
    submit: form?.isMarkNeeded && !isMarked ? targetOf(form.submit) : undefined,
  };
}

/** A draft for a subject. A row action is followed by the draft of its list. */
export function propose(subject: Subject, homes: Homes): Draft[] {
  const { kind, element, rows } = subject;
  const list = rows && proposeList(rows, homes);
  if (kind === 'list') return list ? [list] : [];
  const operated = operatedOf(subject, homes, 'action');
  const { noun, verb, description, effect, isEffectUnknown } = wordingFor(subject, homes);
  const said = (word: string): string | undefined => homes.declared(element, word);
  const action: ActionDraft = {
    kind,
    key: `action ${keyOf(operated)}`,
    name: said('action') ?? freeName(`${noun}.${verb}`, homes.taken('action')),
    description: said('description') ?? description,
    effect: operated.isDeclared ? ((said('effect')?.toLowerCase() ?? 'write') as Effect) : effect,
    isEffectUnknown,
    operated: [operated],
    list: list?.key,
    ...homes.placeOf(element),
  };
  return list ? [action, list] : [action];
}
