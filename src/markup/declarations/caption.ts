import { isHidden, own, shadowOf, tagOf, viewOf } from '../dom.js';
import { squeeze } from '../text.js';

/** A caption is short, so a rule that also matches a large element must not read all of it. */
const MAX_NODES = 100;
const NO_WORDS = 'script,style,template,noscript,select,textarea,svg,[aria-hidden=true]';
const CAPTIONED = 'input:is([type=submit i],[type=button i],[type=reset i])';
const BREAKS = /^(br|p|div)$/;

/** The same for texts that differ only in letter case, spaces, soft hyphens or composition. */
export const fold = (text: string): string =>
  text
    .normalize('NFD')
    .toLowerCase()
    .toUpperCase()
    .replace(/[\s\p{Cf}]+/gu, '');

/** Whether styles hide a part but not the whole, whose words are the same while its menu is closed. */
function isVeiled(part: Element, whole: Element): boolean {
  const view = viewOf(part);
  const { display, visibility } = view.getComputedStyle(part);
  return (
    display === 'none' ||
    (/hidden|collapse/.test(visibility) && visibility !== view.getComputedStyle(whole).visibility)
  );
}

/** It cannot use `textOf`: that consults the `<pling-declare>` rules, which in turn call this. */
function visibleText(element: Element): string | undefined {
  let left = MAX_NODES;
  const inside = (parent: Element): string => {
    const slotted = tagOf(parent) === 'slot' ? (parent as HTMLSlotElement).assignedNodes() : [];
    let text = '';
    for (const node of slotted.length ? slotted : own(shadowOf(parent) ?? parent, 'childNodes')) {
      if (--left < 0) break;
      text += read(node);
    }
    return text;
  };
  const read = (node: Node): string => {
    const part = node as Element;
    const type = own(node, 'nodeType');
    if (type !== 1) return type === 3 ? node.nodeValue! : '';
    if (own(part, 'matches').call(part, NO_WORDS) || isHidden(part)) return '';
    const text = inside(part);
    if (text.trim() && left >= 0 && isVeiled(part, element)) return '';
    return BREAKS.test(tagOf(part)) ? ` ${text} ` : text;
  };
  const text = inside(element);
  return left < 0 ? undefined : text;
}

/** An element's own words: its visible text, else its `aria-label`. Empty if it holds too much. */
export function captionOf(element: Element): string {
  const written = (name: string): string => own(element, 'getAttribute').call(element, name) ?? '';
  const isInput = own(element, 'matches').call(element, CAPTIONED);
  const text = isInput ? written('value') : visibleText(element);
  return text === undefined ? '' : squeeze(fold(text) ? text : written('aria-label'));
}

/** Whether an element's own words are `text`, whole. */
export const hasCaption = (element: Element, text: string): boolean =>
  fold(captionOf(element)) === fold(text);
