import { attribute, isWithin, matches, own, parentOf, tagOf } from '../../../src/markup/dom.js';
import { isButton, isPrivate, isSubmitButton } from '../../../src/markup/drivers/controls.js';
import type { Control } from '../../../src/markup/drivers/driver.js';
import { isUnseenInput } from '../../../src/markup/drivers/widgets/parts.js';
import { fieldDriverOf } from '../../../src/markup/drivers/widgets/widgets.js';
import { nameControls } from '../../../src/markup/schema/naming.js';
import { controlsIn, isControl, isField, labelOf, MAX_HELD, namesIn } from './controls.js';
import { rowsAround } from './rows.js';
import { isGeneratedName, wordsIn } from './stable-names.js';
import { descendantsOf, isSeen, selfAndAncestors, perTask } from './tree.js';
import { verbIn } from './verbs.js';

/** How far above a field its button is looked for, where there is no `<form>`. */
const MAX_LEVELS = 10;

export const DIALOG = 'dialog,[role=dialog],[role=alertdialog],[aria-modal=true]';
const SENDS =
  /^(add|save|update|submit|send|apply|post|confirm|search|invite|subscribe|register|book|rename|pay)$/;
const AGREES = /^(ok|okay|go|done|yes|continue|sign (in|up)|log ?in)\W*$/i;

/** Fields and the button that sends them. */
export interface Form {
  readonly element: Element;
  readonly fields: readonly Element[];
  readonly submit: Element;
  /** The button is no submit button of a `<form>`, so it must be marked. */
  readonly isMarkNeeded: boolean;
}

function sends(button: Element): boolean {
  const words = [labelOf(button), ...namesIn(button)].flatMap(wordsIn);
  return (
    attribute(button, 'type') === 'submit' ||
    SENDS.test(verbIn(words)?.verb ?? '') ||
    AGREES.test(labelOf(button))
  );
}

/** The form that a holder's own controls make up, if any. Those in rows inside it do not count. */
const formIn = perTask((holder: Element): Form | undefined => {
  const home = rowsAround(holder)?.row;
  // Once one row of a list is met, the others need no reading.
  const lists = new Map<Element | undefined, Element>();
  const others: Element[] = [];
  const isOwn = (one: Element): boolean => {
    const known = lists.get(parentOf(one));
    if (known && tagOf(known) === tagOf(one) && matches(one, 'tr,li')) return false;
    if (rowsAround(one)?.row === home) return true;
    if (rowsAround(one)?.row === one) lists.set(parentOf(one), one);
    others.push(one);
    return false;
  };
  const controls = descendantsOf(holder, MAX_HELD, (one) => !isControl(one) && isOwn(one)).filter(
    (one) => isControl(one) && isOwn(one) && isSeen(one),
  );
  const fields = controls.filter(isField);
  if (!fields.length) return undefined;
  const isNative = matches(holder, 'form');
  const linked = isNative
    ? [...own(holder as HTMLFormElement, 'elements')].filter((one) => attribute(one, 'form'))
    : [];
  const buttons = [...controls, ...linked].filter(
    (one) => !isField(one) && (isButton(one) || matches(one, '[role=button]')),
  );
  const native = isNative ? buttons.find(isSubmitButton) : undefined;
  if (native) return { element: holder, fields, submit: native, isMarkNeeded: false };
  // A whole screen holds fields and buttons too, which have nothing to do with each other.
  const isScreen =
    others.some((one) =>
      [one, ...controlsIn(one)].some((part) => isControl(part) && isSeen(part)),
    ) || !!holder.querySelector('form');
  const isAfter = (button: Element): boolean =>
    controls.indexOf(button) > controls.indexOf(fields.at(-1)!);
  const isSearchBox =
    fields.length === 1 &&
    /search/i.test(`${attribute(fields[0]!, 'type')} ${labelOf(fields[0]!)}`);
  const fits = (button: Element): boolean =>
    isAfter(button) && (isSearchBox ? /search|go|find/i.test(labelOf(button)) : sends(button));
  const isPair =
    controls.length === 2 &&
    !isSearchBox &&
    /\p{L}|\+/u.test(buttons[0]?.textContent ?? '') &&
    matches(fields[0]!, 'input:not([type=checkbox]),textarea');
  const last = matches(holder, DIALOG) || isPair ? buttons.filter(isAfter).at(-1) : undefined;
  const submit = isScreen && !isNative ? undefined : (buttons.findLast(fits) ?? last);
  return submit && { element: holder, fields, submit, isMarkNeeded: true };
});

/** The form that an element is part of, with or without a `<form>`. */
export function formAround(element: Element): Form | undefined {
  const line = selfAndAncestors(element);
  const row = rowsAround(element)?.row;
  const inside = row ? line.slice(0, line.indexOf(row)) : line;
  const owner = isButton(element) ? own(element as HTMLButtonElement, 'form') : undefined;
  const native = inside.find((at) => matches(at, 'form')) ?? (row ? undefined : owner);
  if (native) return formIn(native);
  for (const holder of inside.slice(0, MAX_LEVELS)) {
    const form = formIn(holder);
    if (form || matches(holder, `${DIALOG},main,pling-surface`)) return form;
  }
  return undefined;
}

/** Whether a button belongs to one field, as those that open a calendar or clear a text do. */
export function isInField(button: Element, { fields, submit }: Form): boolean {
  const frame = selfAndAncestors(button).find((at) => fields.some((field) => isWithin(field, at)));
  return (
    !!frame && !isWithin(submit, frame) && fields.filter((one) => isWithin(one, frame)).length === 1
  );
}

/** The controls of a form that a surface would find no lasting name for. A group counts once. */
export function unnamedIn({ element, fields }: Form): Element[] {
  const isOuter = (one: Element): boolean =>
    !fieldDriverOf(one, !!attribute(one, 'name')) && !isField(one);
  const all = descendantsOf(element, undefined, isOuter).filter((one) => !isOuter(one));
  const names = nameControls(all as Control[]).of;
  const unnamed = fields.filter((field) => {
    const name = names.get(field as Control);
    return (
      name !== undefined &&
      (!name || isGeneratedName(name)) &&
      !isPrivate(field) &&
      !isUnseenInput(field)
    );
  });
  const groupOf = (field: Element): Element => {
    if (!matches(field, '[type=radio],[role=slider]')) return field;
    const kin = unnamed.filter(
      (one) =>
        matches(field, '[type=radio]') &&
        attribute(one, 'name') === attribute(field, 'name') &&
        matches(one, '[type=radio]'),
    );
    return selfAndAncestors(field).find((at) => kin.every((one) => isWithin(one, at))) ?? field;
  };
  return [...new Set(unnamed.map(groupOf))];
}
