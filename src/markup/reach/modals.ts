import {
  childrenOf,
  closest,
  focusedIn,
  isShown,
  isWithin,
  matches,
  own,
  parentOf,
  viewOf,
  type View,
} from '../dom.js';
import { isInValue } from '../text.js';

export const DIALOG = 'dialog[open],[aria-modal=true i],[role=dialog i],[role=alertdialog i]';
export const LAYER = `${DIALOG},[role=menu i],[role=listbox i]`;

/** Past this many changes at once, one search of the document is quicker than one for each. */
const MANY = 1000;

/** Gives a document's dialogs that are in view, oldest first. */
const trackers = new WeakMap<Document, () => Element[]>();

/** A closed dialog may keep its role while it is slid away, faded out or emptied. */
function isInView(dialog: Element): boolean {
  if (!isShown(dialog) || closest(dialog, (at) => matches(at, '[aria-hidden=true]'))) return false;
  // Users' HTML can claim to be modal, but cannot make itself so.
  if (isInValue(dialog) && !matches(dialog, 'dialog:modal')) return false;
  const { opacity, pointerEvents } = viewOf(dialog).getComputedStyle(dialog);
  const isEmptied =
    !own(dialog as HTMLElement, 'innerText')?.trim() &&
    !!own(dialog, 'firstElementChild') &&
    !childrenOf(dialog).some(isShown);
  if ((opacity === '0' && pointerEvents === 'none') || isEmptied) return false;
  const { left, right, top, bottom, width } = own(dialog, 'getBoundingClientRect').call(dialog);
  const { innerWidth, innerHeight } = viewOf(dialog);
  return !width || (right > 0 && bottom > 0 && left < innerWidth && top < innerHeight);
}

/** Follows mutations, so that no call searches the document. */
function track(document: Document): () => Element[] {
  const dialogs = new Set(document.querySelectorAll(DIALOG));
  let inView: Element[] | undefined;
  const take = (mutations: MutationRecord[]): void => {
    const areMany =
      mutations.length > MANY || mutations.some(({ addedNodes }) => addedNodes.length > MANY);
    for (const dialog of areMany ? document.querySelectorAll(DIALOG) : []) dialogs.add(dialog);
    for (const { target, attributeName, addedNodes } of areMany ? [] : mutations) {
      for (const element of (attributeName ? [target] : addedNodes) as Iterable<Element>) {
        if (own(element, 'nodeType') !== 1) continue;
        dialogs.delete(element);
        if (matches(element, DIALOG)) dialogs.add(element);
        if (attributeName) continue;
        for (const inner of own(element, 'querySelectorAll').call(element, DIALOG))
          dialogs.add(inner);
      }
    }
    for (const dialog of dialogs) if (!own(dialog, 'isConnected')) dialogs.delete(dialog);
  };
  const observer = new document.defaultView!.MutationObserver(take);
  const attributeFilter = ['open', 'aria-modal', 'role'];
  observer.observe(document, { subtree: true, childList: true, attributeFilter });

  return () => {
    if (inView) return inView;
    take(observer.takeRecords());
    // One in a shadow root is known by the focus that it takes.
    const focused = closest(focusedIn(document), (at) => matches(at, DIALOG));
    if (focused && !isOurPrompt(focused)) dialogs.add(focused);
    // A description asks for each of its actions in turn.
    queueMicrotask(() => (inView = undefined));
    return (inView = [...dialogs].filter((dialog) => matches(dialog, DIALOG) && isInView(dialog)));
  };
}

/** The first time, it searches the whole document. */
export function followDialogs(document: Document): () => Element[] {
  if (!trackers.has(document)) trackers.set(document, track(document));
  return trackers.get(document)!;
}

const isOurPrompt = (dialog: Element): boolean => matches(dialog, 'dialog.panel[part=dialog]');

/** The one fixed element that covers opposite corners of the window. */
export function backdropIn(view: View, tree: Document | ShadowRoot): Element | undefined {
  const { clientWidth, clientHeight } = view.document.documentElement;
  // Docked devtools take an edge of the window from the page.
  const style = view.getComputedStyle(view.document.documentElement);
  const inset = (side: string): number =>
    parseFloat(style.getPropertyValue(`--pling-inset-${side}`)) || 0;
  const [first, last] = [
    [2, 2],
    [
      clientWidth - inset('right') - 5,
      Math.min(clientHeight, view.innerHeight) - inset('bottom') - 5,
    ],
  ].map(([x, y]) => tree.elementFromPoint?.(x!, y!));
  const isFixed = first && first === last && view.getComputedStyle(first).position === 'fixed';
  return isFixed ? first : undefined;
}

function isUnderBackdrop(element: Element): boolean {
  const view = viewOf(element);
  const backdrop = backdropIn(view, view.document);
  return !!backdrop && !isWithin(element, backdrop);
}

/** Whether a modal dialog or menu of the page's keeps the person from this element. */
export function isBehindModal(element: Element): boolean {
  const document = own(element, 'ownerDocument');
  const dialogs = followDialogs(document)();
  // A form may be written around the dialog that holds its fields.
  const isIn = (dialog: Element): boolean =>
    isWithin(element, dialog) || (matches(element, 'form') && isWithin(dialog, element));
  const native = dialogs.findLast((dialog) => matches(dialog, 'dialog:modal'));
  if (native && !isIn(native)) return true;

  // Some libraries say "modal" only by hiding the rest from screen readers, or from the pointer.
  const isMuted = closest(parentOf(element), (at) => matches(at, '[aria-hidden=true]'));
  const focus = closest(focusedIn(document), (at) => matches(at, LAYER) && !isOurPrompt(at));
  if (isMuted && (dialogs.length || focus)) return true;
  const blocksPointer = document.body?.style.pointerEvents === 'none';
  const modal = dialogs.findLast(
    (dialog) => blocksPointer || matches(dialog, '[aria-modal=true i]') || isUnderBackdrop(element),
  );
  if (!modal || isIn(modal)) return false;
  // A menu or a dialog that was opened from the modal is drawn in a portal after it.
  const layer = closest(element, (at) => matches(at, LAYER));
  return !layer || !(modal.compareDocumentPosition(layer) & modal.DOCUMENT_POSITION_FOLLOWING);
}
