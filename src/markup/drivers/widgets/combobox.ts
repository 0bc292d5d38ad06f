import { attribute, declared, isOperated, findAll, matches, tagOf } from '../../dom.js';
import { referenced, showsWith } from '../../text.js';
import { isBlank } from '../controls.js';
import type { Control, Driver } from '../driver.js';
import { lazily } from '../lazily.js';
import { select } from '../select.js';
import { chipsOf, labelsIn, NAMED_BUTTON } from './labels.js';
import { originalOf } from './mirrored-text.js';
import { isListButton, isUnseenInput, ownMirrorsOf, wrapperOf } from './parts.js';

const EDITABLE =
  '[role=combobox],[role=combobox] *,[aria-haspopup=listbox],[aria-autocomplete=list],[aria-autocomplete=both]';

/**
 * The comboboxes that hold text which is none of their options, each with the refusal that is due
 * if the app turns out not to have taken it.
 */
export const freeTexts = new WeakMap<Element, string>();

/** Inputs that were seen with tags. Once one is emptied, nothing shows that it takes them. */
const tagInputs = new WeakSet<Element>();

/** A lone action may be on the unseen input that follows a select-only combobox. */
export function faceOf(control: Element): Element {
  const isMirror = matches(control, '[role=combobox]:not(input) + input[aria-hidden=true]');
  return isMirror ? control.previousElementSibling! : control;
}

/** The hidden select that lists its choices. One behind a search holds only some of them. */
export function selectOf(face: Element): Control | undefined {
  const [mirror] = ownMirrorsOf(face);
  return mirror && tagOf(mirror) === 'select' ? mirror : undefined;
}

function options(control: Control): Control[] | undefined {
  const native = selectOf(control);
  const all = native ? select.options!(native)! : [];
  return all.some((option) => option.value && !option.selected) ? all : undefined;
}

/** The labels of its choices. A hidden select knows them better than what is drawn. */
export function chosenIn(face: Element): string[] {
  const native = selectOf(face) as HTMLSelectElement | undefined;
  const chosen = native && [...native.selectedOptions].filter(({ value }) => value);
  return chosen?.every(({ text }) => text) ? chosen.map(({ text }) => text) : labelsIn(face);
}

function isMultiple(control: Control): boolean {
  const mirrors = ownMirrorsOf(control);
  const [first, second] = mirrors;
  return (
    (!!first && (first.multiple || /\[\d*\]/.test(first.name) || first.name === second?.name)) ||
    referenced(control, 'aria-controls').some((list) =>
      matches(list, '[aria-multiselectable=true]'),
    ) ||
    tagInputs.has(control) ||
    chipsOf(control).length > 0 ||
    (matches(control, 'input') && labelsIn(control).length > 1)
  );
}

function read(control: Control): unknown {
  if (faceOf(control) !== control) return control.value;
  if (options(control)) return select.read(selectOf(control)!);
  const mirrors = ownMirrorsOf(control);
  const text = matches(control, 'input') ? control.value : '';
  // What it shows is then a placeholder.
  if (mirrors.length && mirrors.every(({ value }) => isBlank(value))) return text;
  const labels = chosenIn(control);
  return labels.length > 1 || chipsOf(control).length ? labels : text || (labels[0] ?? '');
}

const hasInput = (box: Element): boolean =>
  findAll(box, (at) => matches(at, 'input') && !isUnseenInput(at) && showsWith(at, box)).length > 0;

/** A control that opens a list: select-only or editable, with one choice or several. */
export const combobox: Driver = {
  widget: true,
  opens: true,
  readsPart: true,
  showsValue: true,
  claims(control) {
    if (tagOf(control) === 'input') {
      const isText =
        /^(text|search|email|url|tel)$/.test(control.type) && !attribute(control, 'list');
      // An input for tags has no list, and is a combobox in all else.
      const hasTags = (): unknown =>
        control.previousElementSibling?.querySelector(NAMED_BUTTON) && chipsOf(control).length;
      if (isText && !isOperated(control) && hasTags()) tagInputs.add(control);
      return (
        isText && (matches(control, EDITABLE) || tagInputs.has(control)) && !isUnseenInput(control)
      );
    }
    if (
      !matches(control, '[role=combobox],[aria-haspopup]:not([aria-haspopup=false])') ||
      isListButton(control)
    )
      return false;
    if (matches(control, '[role=combobox],[aria-haspopup=listbox]')) return !hasInput(control);
    // Any button may open a menu of commands, so it takes more to know that this one holds a value.
    return declared(control, 'name') || wrapperOf(control) || originalOf(control);
  },
  read,
  options,
  isMultiple,
  write: lazily('choose'),
  schema: (control) => ({
    type: 'string',
    description: isMultiple(control)
      ? 'labels of its options'
      : matches(control, '[aria-haspopup=dialog]:not([role=combobox])')
        ? "an option's label, or an ISO date"
        : "an option's label; join several with commas, if it takes several",
  }),
};
