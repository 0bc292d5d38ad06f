import { UNSEEN } from '../core/change.js';
import {
  attribute,
  byId,
  closest,
  declared,
  inherit,
  isFence,
  isHidden,
  isLeaf,
  isWithin,
  matches,
  own,
  parentOf,
  shadowOf,
  tagOf,
  viewOf,
} from './dom.js';
import { driverOf } from './drivers/drivers.js';

// All text that leaves the page is read here, so this file decides what of it may.

/** Fields and states. What they hold may be users' HTML. */
export const VALUES = '[data-pling-field],[data-pling-state]';

const NEVER_TEXT = 'script,style,template,noscript,select,textarea,[data-pling-requires]';
const NOT_A_MESSAGE = `${NEVER_TEXT},[data-pling-record]`;
/** A widget's text is its value, which a label around it must not give away. */
const WIDGETS =
  '[role=combobox],[aria-haspopup=listbox],[role=listbox],[role=slider],[role=spinbutton],[contenteditable]';
const NOT_WORDS = `${NOT_A_MESSAGE},[aria-hidden=true],${VALUES},${WIDGETS}`;
const BREAKS = /^(br|p|div|li|t[dhr]|d[dt]|h\d)$/;

/** An element that has left the document has no styles, so what they last said is kept. */
const drawn = new WeakMap<Element, boolean>();

export function squeeze(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** Whether stylesheets show a part of `whole`, or would if they showed `whole`. */
function isDrawnWithin(part: Element, whole: Element): boolean | undefined {
  if (own(part, 'isConnected')) {
    const view = viewOf(part);
    const { display, visibility, contentVisibility } = view.getComputedStyle(part);
    const invisible =
      /hidden|collapse/.test(visibility) && visibility !== view.getComputedStyle(whole).visibility;
    // jsdom has no popovers, so none is ever open.
    const isShut = !('popover' in (part as object)) && matches(part, '[popover]');
    drawn.set(part, display !== 'none' && contentVisibility !== 'hidden' && !invisible && !isShut);
  }
  return drawn.get(part);
}

/** Tests whether parts show whenever `whole` does: nothing hides them that does not hide both. */
export function showingWith(whole: Element): (part: Element) => boolean {
  const known = new Map<Element, boolean | undefined>();
  for (let at: Element | undefined = whole; at; at = parentOf(at)) known.set(at, true);
  const shows = (at: Element, outer: boolean | undefined): boolean | undefined =>
    outer && !isHidden(at) && isDrawnWithin(at, whole);
  return (part) => !!inherit(part, shows, known);
}

export const showsWith = (part: Element, whole: Element): boolean => showingWith(whole)(part);

/** Whether it lies inside a field or a state, where a user may have written it. */
export function isInValue(element: Element): boolean {
  return !!closest(parentOf(element), (at) => matches(at, VALUES));
}

/**
 * An element's text in runs, of which each child element begins and ends one. With `styled`, a
 * run that a stylesheet hides is empty. Without it no style is asked for, and the runs may hold
 * such text, so they are only for comparing.
 */
export function runsOf(element: Element, styled?: boolean, skip = NEVER_TEXT): string[] {
  if (isLeaf(element)) return [own(element, 'textContent')];
  const runs = [''];
  /** Last first: a node with whether it shows, or the gap that ends an element. */
  const ahead: ([Node, boolean | undefined] | string)[] = [];
  const enter = (parent: Element, shown: boolean | undefined): void => {
    const slotted = tagOf(parent) === 'slot' ? (parent as HTMLSlotElement).assignedNodes() : [];
    for (const node of slotted.reverse()) ahead.push([node, shown]);
    if (slotted.length) return;
    const holder: Node = shadowOf(parent) ?? parent;
    for (let at = own(holder, 'lastChild'); at; at = own(at, 'previousSibling'))
      ahead.push([at, shown]);
  };
  enter(element, true);
  for (let next; (next = ahead.pop()) !== undefined;) {
    if (typeof next === 'string') {
      runs.push(next, '');
      continue;
    }
    const [node, shown] = next;
    const child = node as Element;
    const type = own(node, 'nodeType');
    if (type === 3 && shown !== false) runs[runs.length - 1] += shown ? node.nodeValue! : UNSEEN;
    else if (type === 1 && !isFence(child) && !isHidden(child) && !matches(child, skip)) {
      const showsChild = shown && (!styled || isDrawnWithin(child, element));
      const gap = showsChild && BREAKS.test(tagOf(child)) ? ' ' : '';
      runs.push(gap, '');
      ahead.push(gap);
      enter(child, showsChild);
    }
  }
  return runs;
}

export function joinRuns(runs: readonly string[]): string {
  return squeeze(runs.join(''));
}

/** The text that a person reads in an element, less what is hidden, ignored or restricted in it. */
export function textOf(element: Element): string {
  return joinRuns(runsOf(element, true));
}

/** Text fit for feedback: as `textOf`, less records, of which only fields may leave. */
export function messageOf(element: Element): string {
  return joinRuns(runsOf(element, true, NOT_A_MESSAGE));
}

/** Text fit for a tool's description: as `messageOf`, less decoration and what users wrote. */
export function wordsOf(element: Element): string {
  // A control's text is its caption, and not its value.
  if (matches(element, VALUES) && !driverOf(element, true)) return '';
  return joinRuns(runsOf(element, true, NOT_WORDS)).slice(0, 200);
}

/** The elements that an attribute such as `aria-labelledby` points to. */
export function referenced(element: Element, name: string): Element[] {
  return (attribute(element, name)?.split(/\s+/) ?? []).flatMap((id) => byId(element, id) ?? []);
}

export interface Labels {
  /** The `<label for>` elements of a control. Its own `labels` would search the whole page. */
  labelsOf(control: Element): Element[];
  /** Whether an element's text may go into descriptions: it is in no record or value, and not restricted. */
  isPublic(element: Element): boolean;
  /** The words are for the person, who reads labels and not what is declared for agents. */
  readonly isForPerson?: boolean;
}

/** The declared description, else the accessible name that labels and attributes give. */
export function nameOf(element: Element, page: Labels): string {
  const words = (labels: Element[]): string =>
    labels
      // A widget may be labelled by itself, to have its value read out.
      .filter(
        (label) => page.isPublic(label) && !(matches(element, WIDGETS) && isWithin(label, element)),
      )
      .map(wordsOf)
      .join(' ');
  return squeeze(
    (!page.isForPerson && declared(element, 'description')) ||
      (page.isPublic(element) &&
        (words(referenced(element, 'aria-labelledby')) ||
          attribute(element, 'aria-label')?.trim() ||
          words(page.labelsOf(element).filter((label) => showsWith(label, element))) ||
          attribute(element, 'label'))) ||
      '',
  );
}
