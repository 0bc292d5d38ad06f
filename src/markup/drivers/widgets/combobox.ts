import { attribute, findAll, isHidden, matches, own, tagOf, viewOf } from '../../dom.js';
import { referenced, showsWith, squeeze, textOf } from '../../text.js';
import { isBlank } from '../controls.js';
import type { Control, Driver } from '../driver.js';
import { lazily } from '../lazily.js';
import { select } from '../select.js';
import { framesOf, isListButton, isUnseenInput, ownMirrorsOf, wrapperOf } from './parts.js';

const NO_VALUE =
  'label,legend,svg,style,input,select,textarea,[role=listbox],[role=dialog],[role=alert],[role=status],[role=log],[aria-live],[aria-hidden=true],[data-pling-requires],[data-pling-ignore]';
/** How far above its input a combobox may show its choices. */
const MAX_LEVELS = 4;

/** The comboboxes that hold text which is none of their options. Only the app knows if it took that. */
export const holdsFreeText = new WeakSet<Element>();

/** A lone action may be on the unseen input that follows a select-only combobox. */
export function faceOf(control: Element): Element {
  const isMirror = matches(control, '[role=combobox]:not(input) + input[aria-hidden=true]');
  return isMirror ? control.previousElementSibling! : control;
}

/** No attribute marks a placeholder that is drawn as text, but it is drawn faint. */
const isFaint = (element: Element): boolean =>
  /^rgba.*, 0\.[0-4]\d*\)$/.test(viewOf(element).getComputedStyle(element).color);

/** The choices that are shown as chips, each with a button that names it. */
function chipsOf(face: Element): string[] {
  const buttons = findAll(
    framesOf(face).at(-1)!,
    (at) => at !== face && matches(at, ':is(button,[role=button])[aria-label]'),
  );
  return buttons.flatMap((button) => {
    const chip = button.parentElement!;
    const text = chip.contains(face) ? '' : squeeze(textOf(chip).replace(textOf(button), ''));
    return text && attribute(button, 'aria-label')!.includes(text) ? text : [];
  });
}

/** The pieces of text in which a combobox shows its choices, beside what its input holds. */
export function labelsIn(face: Element): string[] {
  const chips = chipsOf(face);
  if (chips.length) return chips;
  const captions = ['aria-labelledby', 'aria-describedby', 'aria-errormessage']
    .flatMap((name) => referenced(face, name))
    .filter((one) => !face.contains(one) || (one !== face && matches(face, 'input')));
  const piecesOf = (element: Element): string[] => {
    if (
      matches(element, '[data-placeholder]:not(input,[data-placeholder=false])') &&
      element === face
    )
      return [];
    const hasText = [...element.childNodes].some(
      (node) => node.nodeType === 3 && node.nodeValue!.trim(),
    );
    const isRead = (child: Element): boolean =>
      !matches(child, NO_VALUE) &&
      !captions.includes(child) &&
      !isHidden(child) &&
      showsWith(child, face);
    const children = [...element.children];
    if (!hasText) return children.filter(isRead).flatMap(piecesOf);
    if (element !== face && isFaint(element)) return [];
    const words = [...element.childNodes].map((node) =>
      node.nodeType === 3
        ? node.nodeValue
        : node.nodeType === 1 && isRead(node as Element) && !matches(node as Element, 'button')
          ? textOf(node as Element)
          : '',
    );
    return [squeeze(words.join(''))];
  };
  const frames = matches(face, 'input') ? framesOf(face).slice(1, MAX_LEVELS + 1) : [face];
  for (const frame of frames) {
    if (matches(frame, 'label')) break;
    const labels = piecesOf(frame).filter((text) => /[\p{L}\p{N}]/u.test(text));
    // What lies around the caption is no longer the field's box.
    const hasCaption = frame !== face && matches(frame, ':has(> label)');
    if (hasCaption && (face as Control).value) break;
    if (labels.length || hasCaption) return labels;
  }
  return [];
}

/** The hidden select that lists its choices. One behind a search holds only some of them. */
export function selectOf(face: Element): Control | undefined {
  const [mirror] = ownMirrorsOf(face);
  return mirror && tagOf(mirror) === 'select' ? mirror : undefined;
}

function options(control: Control): Control[] | undefined {
  const native = !matches(control, 'input') && selectOf(control);
  const all = native ? select.options!(native)! : [];
  return all.some((option) => option.value && !option.selected) ? all : undefined;
}

function isMultiple(control: Control): boolean {
  const mirrors = ownMirrorsOf(control);
  const [first, second] = mirrors;
  return (
    (!!first && (first.multiple || /\[\d*\]/.test(first.name) || first.name === second?.name)) ||
    referenced(control, 'aria-controls').some((list) =>
      matches(list, '[aria-multiselectable=true]'),
    ) ||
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
  const labels = labelsIn(control);
  return labels.length > 1 ? labels : text || (labels[0] ?? '');
}

const hasInput = (box: Element): boolean =>
  findAll(box, (at) => matches(at, 'input') && !isUnseenInput(at) && showsWith(at, box)).length > 0;

/** A control that opens a list: select-only or editable, with one choice or several. */
export const combobox: Driver = {
  widget: true,
  opens: true,
  showsValue: true,
  claims(control) {
    if (tagOf(control) === 'input') {
      const isText =
        /^(text|search|email|url|tel)$/.test(control.type) && !attribute(control, 'list');
      const signs =
        '[role=combobox],[role=combobox] *,[aria-haspopup=listbox],[aria-autocomplete=list],[aria-autocomplete=both]';
      return isText && matches(control, signs) && !isUnseenInput(control);
    }
    if (matches(control, '[role=combobox],[aria-haspopup=listbox]'))
      return !isListButton(control) && !hasInput(control);
    // Any button may open a menu of commands, so only the author can say that it holds a value.
    const isNamed = (): unknown =>
      own(control, 'hasAttribute').call(control, 'data-pling-name') || wrapperOf(control);
    return (
      matches(control, '[aria-haspopup]:not([aria-haspopup=false])') &&
      !isListButton(control) &&
      isNamed()
    );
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
