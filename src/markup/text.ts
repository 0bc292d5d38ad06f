import {
  attribute,
  byId,
  declared,
  isFence,
  isHidden,
  matches,
  own,
  shadowOf,
  tagOf,
} from './dom.js';

const NEVER_TEXT = 'script,style,template,noscript,select,textarea,[data-pling-requires]';
const BREAKS = /^(br|p|div|li|t[dhr]|d[dt]|h\d)$/;

export function squeeze(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

function rawText(element: Element, skip: string): string {
  const slotted = tagOf(element) === 'slot' ? (element as HTMLSlotElement).assignedNodes() : [];
  let text = '';
  const add = (node: Node): void => {
    const child = node as Element;
    const type = own(node, 'nodeType');
    if (type === 3) text += node.nodeValue!;
    else if (type === 1 && !isFence(child) && !isHidden(child) && !matches(child, skip)) {
      const gap = BREAKS.test(tagOf(child)) ? ' ' : '';
      text += gap + rawText(child, skip) + gap;
    }
  };
  if (slotted.length) slotted.forEach(add);
  else {
    const parent: Node = shadowOf(element) ?? element;
    for (let at = own(parent, 'firstChild'); at; at = own(at, 'nextSibling')) add(at);
  }
  return text;
}

/** The text that a person reads in an element, less what is hidden, ignored or restricted. */
export function textOf(element: Element): string {
  return squeeze(rawText(element, NEVER_TEXT));
}

/** Text fit for a tool's description: as `textOf`, less decoration and what users wrote. */
export function wordsOf(element: Element): string {
  const skip = `${NEVER_TEXT},[aria-hidden=true],[data-pling-record],[data-pling-state]`;
  return squeeze(rawText(element, skip)).slice(0, 200);
}

/** The elements that an attribute such as `aria-labelledby` points to. */
export function referenced(element: Element, name: string): Element[] {
  return (attribute(element, name)?.split(/\s+/) ?? []).flatMap((id) => byId(element, id) ?? []);
}

export interface Labels {
  /** The `<label for>` elements of a control. Its own `labels` would search the whole page. */
  labelsOf(control: Element): Element[];
  /** Whether an element's text may go into descriptions: it is in no record and not restricted. */
  isPublic(element: Element): boolean;
}

/** The declared description, else the accessible name that labels and attributes give. */
export function nameOf(element: Element, page: Labels): string {
  const words = (labels: Element[]): string =>
    labels
      .filter((label) => page.isPublic(label))
      .map(wordsOf)
      .join(' ');
  return squeeze(
    declared(element, 'description') ||
      (page.isPublic(element) &&
        (words(referenced(element, 'aria-labelledby')) ||
          attribute(element, 'aria-label')?.trim() ||
          words(page.labelsOf(element)) ||
          attribute(element, 'label'))) ||
      '',
  );
}
