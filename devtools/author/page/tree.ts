import { hasCaption } from '../../../src/markup/declarations/caption.js';
import { attribute, isFence, own, parentOf, tagOf, Walk } from '../../../src/markup/dom.js';
import { isUnseen, obstacle } from '../../../src/markup/reach/reach.js';
import { squeeze } from '../../../src/markup/text.js';
import type { Match } from '../contract.js';
import { attributesText } from '../html-text.js';
import { isMadeByHand } from './stable-names.js';

/** How many elements one walk looks at. */
export const MAX_ELEMENTS = 20_000;

/** How many children of one element it looks at. Those after are most often more rows of a list. */
const MAX_CHILDREN = 400;

const NEVER_CONTENT = /^(script|style|template|noscript|link|meta)$/;

/** Remembers each answer until the code yields, since one scan asks for the same many times. */
export function perTask<Key extends object, Answer>(
  work: (key: Key) => Answer,
): (key: Key) => Answer {
  let known: Map<Key, Answer> | undefined;
  return (key) => {
    if (!known) queueMicrotask(() => (known = undefined));
    known ??= new Map();
    if (!known.has(key)) known.set(key, work(key));
    return known.get(key) as Answer;
  };
}

/** Whether a survey looks at it. Unlike a surface's own index, a survey enters nested surfaces. */
function isRead(element: Element): boolean {
  const tag = tagOf(element);
  return tag === 'pling-surface' || !(isFence(element) || NEVER_CONTENT.test(tag));
}

/**
 * In the order that the person sees them, up to `limit`, without what no surface reads. What fails
 * `enters` is given, but not looked into.
 */
export function descendantsOf(
  element: Element,
  limit = MAX_ELEMENTS,
  enters: (descendant: Element) => boolean = () => true,
): Element[] {
  const found: Element[] = [];
  const levelIn = (parent: Element) => ({ children: new Walk(parent), left: MAX_CHILDREN });
  const levels = [levelIn(element)];
  for (let level; (level = levels.at(-1)) && found.length < limit;) {
    const child = level.left-- > 0 && level.children.next();
    if (!child) levels.pop();
    else if (isRead(child) && found.push(child) < limit && enters(child))
      levels.push(levelIn(child));
  }
  return found;
}

export const childrenOf = (element: Element, limit = MAX_ELEMENTS): Element[] =>
  descendantsOf(element, limit, () => false);

/** The element, then each one around it inside the body. */
export function selfAndAncestors(element: Element): Element[] {
  const line: Element[] = [];
  for (let at: Element | undefined = element; at && at !== document.body; at = parentOf(at))
    line.push(at);
  return line;
}

/** The document, and its open shadow roots. */
export const treesOf = perTask((body: Element): ParentNode[] => [
  document,
  ...descendantsOf(body).flatMap((element) => own(element, 'shadowRoot') ?? []),
]);

/** What a rule with this selector would match, open shadow roots included. */
export function queryAll(selector: string): Element[] {
  return treesOf(document.body).flatMap((tree) => [...tree.querySelectorAll(selector)]);
}

/** Whether a rule would be for this element. */
export const fits = (element: Element, { select, text }: Match): boolean =>
  own(element, 'matches').call(element, select) && (!text || hasCaption(element, text));

/** Whether the person sees it, or would with the pointer on it. */
export const isSeen = perTask(
  (element: Element): boolean => !isUnseen(obstacle(element, document.documentElement)),
);

/** The text that lies directly in an element. */
export function ownText(element: Element): string {
  const texts = [...own(element, 'childNodes')].filter((node) => node instanceof Text);
  return squeeze(texts.map(({ data }) => data).join(''));
}

export const clip = (text: string, length = 60): string =>
  text.length > length ? `${text.slice(0, length - 1).trimEnd()}…` : text;

/** As much of its opening tag as its author wrote, to find it by in the source. */
export function tagText(element: Element): string {
  const kept = ['id', 'class', 'name', 'type', 'role', 'aria-label', 'data-testid'].flatMap(
    (name) => {
      const words = attribute(element, name)?.split(/\s+/) ?? [];
      const written = /^(id|class|name)$/.test(name) ? words.filter(isMadeByHand).slice(-2) : words;
      return written[0] ? [[name, clip(written.join(' '))] as const] : [];
    },
  );
  return `<${tagOf(element)}${attributesText(Object.fromEntries(kept))}>`;
}
