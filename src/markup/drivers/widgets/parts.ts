import {
  attribute,
  closest,
  declared,
  findAll,
  isCustom,
  matches,
  parentOf,
  viewOf,
} from '../../dom.js';
import { isInValue, showsWith } from '../../text.js';
import { isSubmitButton } from '../controls.js';
import type { Control } from '../driver.js';

// A widget is the element that has its role, a frame around that, and often hidden inputs.

const FACES =
  'input,select,textarea,[role=combobox],[aria-haspopup=listbox],[role=listbox],[role=radiogroup],[role=slider],[role=spinbutton],[role=switch],[role=checkbox],[contenteditable=true],[contenteditable=""]';
/** No widget holds these, and one may be as long as the page. */
const CONTENT = '[data-pling-records],[data-pling-record],[data-pling-action],[data-pling-step]';
/** Libraries mark the inputs that they add. A page's own hidden input is bare. */
export const ADDED = '[aria-hidden=true],[hidden],[tabindex="-1"]';
/** These carry a request's token, and never a widget's value. */
const NO_WIDGETS = /^_|csrf|xsrf|token|nonce/i;
/** The names under which a form carries its record's id. */
export const RECORD_ID = /^(.*[[.$:])?_?(id|pk|uuid)\]?$/i;
/** How far a widget's frame may lie above it, and its hidden input beside that. */
const MAX_LEVELS = 8;
const MAX_SIBLINGS = 3;
/**
 * A wrapper may lie at any height. Each frame costs a search, so past this many only the wrapper
 * itself is added.
 */
const MAX_FRAMES = 32;

type Side = 'previousElementSibling' | 'nextElementSibling';

export const ownNameOf = (element: Element): string =>
  declared(element, 'name') || (attribute(element, 'name') ?? '');

/** A native control that is there for the form, and not for the person. */
export function isUnseenInput(element: Element): boolean {
  if (!matches(element, 'input,select,textarea') || matches(element, '[role=combobox]'))
    return false;
  // A checkbox or a radio is often out of the tab order, or hidden behind its label.
  if (matches(element, '[type=checkbox],[type=radio]'))
    return matches(element, '[aria-hidden=true],[hidden][readonly]');
  return (
    matches(element, `[type=hidden i],${ADDED}`) ||
    viewOf(element).getComputedStyle(element).display === 'none'
  );
}

/** The button with an arrow that opens the list of an input beside it. */
export function isListButton(element: Element): boolean {
  if (!matches(element, '[aria-haspopup]:not(input,[role=combobox])')) return false;
  const input = 'input[role=combobox]';
  // It has no value to show, and other buttons may lie between the two.
  const showsNothing =
    !/[\p{L}\p{N}]/u.test(element.textContent) || matches(element, '[tabindex="-1"]');
  const follows = `:is(${input},:has(${input}))`;
  const places = ['+ *', '+ * + *', '+ * > *'].map((place) => follows + place);
  return showsNothing && matches(element, `${places.join()},:has(+ ${input})`);
}

/** The other controls in sight under an element, which mark where a widget ends. */
function othersIn(root: Element, face: Element): Element[] {
  const isOwn = (at: Element): boolean =>
    at.contains(face) ||
    face.contains(at) ||
    isListButton(at) ||
    matches(at, '[role=toolbar] *') ||
    (matches(at, '[role=listbox]') &&
      matches(face, '[role=combobox],[role=combobox] *,[aria-haspopup]')) ||
    (matches(at, '[role=spinbutton]:not(input)') && matches(face, '[role=group],[role=group] *'));
  const isOther = (at: Element): boolean =>
    (matches(at, `${FACES},${CONTENT}`) ||
      isSubmitButton(at) ||
      (isCustom(at) && !!ownNameOf(at))) &&
    !isUnseenInput(at) &&
    !isOwn(at) &&
    showsWith(at, face);
  return isOther(root) ? [root] : findAll(root, isOther);
}

const isForm = (element: Element): boolean =>
  matches(element, 'form,[data-pling-action],[data-pling-step],pling-surface,body');

/** The element with `data-pling-name` that a control lies in. */
export function wrapperOf(control: Element): Element | undefined {
  const found = closest(parentOf(control), (at) => isForm(at) || declared(at, 'name'));
  return found && !isForm(found) ? found : undefined;
}

/** The widget itself, then each element around it that holds no other control. */
export function framesOf(face: Element): Element[] {
  const wrapper = wrapperOf(face);
  const frames = [face];
  for (let at = parentOf(face); at && !isForm(at); at = parentOf(at)) {
    if (!wrapper && (frames.length > MAX_LEVELS || othersIn(at, face).length)) break;
    if (frames.length < MAX_FRAMES || at === wrapper) frames.push(at);
    if (at === wrapper) break;
  }
  return frames;
}

function inputsIn(root: Element): Control[] {
  const isNamed = (at: Element): unknown =>
    ownNameOf(at) && isUnseenInput(at) && !NO_WIDGETS.test(ownNameOf(at)) && !isInValue(at);
  return (isNamed(root) ? [root] : findAll(root, isNamed)) as Control[];
}

/** The name that a widget's hidden inputs share, such as `tags` for `tags[0]` and `tags[1]`. */
export function sharedNameOf(inputs: readonly Element[]): string {
  const [first = '', ...rest] = inputs.map((input) => ownNameOf(input).replace(/\[\d+\].*/, ''));
  return rest.some((name) => name !== first) ? first.replace(/\[[^[]*$/, '') : first;
}

/** Of inputs that lie together, those that belong with the first. */
function firstFamily([first, ...rest]: Control[]): Control[] {
  if (!first) return [];
  // A library spreads an object over several inputs.
  const stem = (input: Element): string =>
    ownNameOf(input).replace(matches(input, ADDED) ? /(\[\d+\].*|\[[^[]*)$/ : /\[\d+\].*/, '');
  const family = [first, ...rest.filter((input) => stem(input) === stem(first))];
  return RECORD_ID.test(sharedNameOf(family)) && !matches(first, ADDED) ? [] : family;
}

/**
 * The hidden inputs on one side of a frame, unless they are the only ones that the next widget has.
 */
function beside(frame: Element, face: Element, side: Side): Control[] {
  const inputs: Control[] = [];
  let [at, skipped] = [frame[side], 0];
  for (; at && skipped <= MAX_SIBLINGS && !othersIn(at, face).length; at = at[side]) {
    const found =
      showsWith(at, face) ||
      !at.firstElementChild ||
      inputsIn(at).every((one) => matches(one, ADDED))
        ? inputsIn(at)
        : [];
    inputs.push(...found);
    if (!found.length) skipped++;
  }
  const [next] = (inputs.length && at && othersIn(at, face)) || [];
  const needsThem =
    next &&
    !ownNameOf(next) &&
    !wrapperOf(next) &&
    matches(
      next,
      ':not(input,select,textarea,button:not([role],[aria-haspopup])),[role=combobox]',
    ) &&
    !inputsIn(at!).length &&
    !beside(at!, next, side).length;
  return needsThem ? [] : firstFamily(inputs);
}

/** The hidden inputs to which a widget copies its value. They are read for this, and never filled. */
export function mirrorsOf(face: Element): Control[] {
  const frames = framesOf(face);
  const follows = (input: Element): number => face.compareDocumentPosition(input) & 4;
  for (const frame of frames) {
    const inputs = inputsIn(frame).filter((input) => input !== face);
    const family = firstFamily([
      ...inputs.filter(follows),
      ...inputs.filter((one) => !follows(one)).reverse(),
    ]);
    if (family.length) return family;
  }
  if (wrapperOf(face)) return [];
  const sides = (['nextElementSibling', 'previousElementSibling'] as const)
    .map((side) => beside(frames.at(-1)!, face, side))
    .filter((inputs) => inputs.length);
  return sides.find(([first]) => matches(first!, ADDED)) ?? sides[0] ?? [];
}

/** A widget's mirrors, where it is sure that they are: they name it, or bear the name that it has. */
export function ownMirrorsOf(face: Element): Control[] {
  const mirrors = mirrorsOf(face);
  const wrapper = wrapperOf(face);
  const name = ownNameOf(face) || (wrapper && declared(wrapper, 'name'));
  const isAdded = mirrors[0] && matches(mirrors[0], ADDED) && (wrapper || declared(face, 'name'));
  return !name || isAdded || sharedNameOf(mirrors) === name ? mirrors : [];
}
