import {
  attribute,
  closest,
  findAll,
  isFence,
  isHidden,
  matches,
  parentOf,
  tagOf,
  viewOf,
} from '../../dom.js';
import type { Driver } from '../driver.js';
import { lazily } from '../lazily.js';

const BLOCK = /^(p|div|li|tr|pre|blockquote|h\d|ul|ol|table)$/;
/** Editors draw placeholders, cursors and line numbers among the text. */
const NO_TEXT =
  '[aria-hidden=true],[contenteditable=false],script,style,textarea,[data-pling-requires]';

/** An editor's text, with one line for each block. */
export function plainTextOf(editor: Element): string {
  const lines: string[] = [];
  /** Whether the last line takes more text. A block's closing `<br>` only props it open. */
  let isOpen = false;
  const add = (text: string): void => {
    lines.push((isOpen ? lines.pop()! : '') + text);
    isOpen = true;
  };
  /** Last first. Nothing stands for the end of a line. */
  const ahead: (Node | undefined)[] = [...editor.childNodes].reverse();
  while (ahead.length) {
    const node = ahead.pop();
    if (!node) {
      isOpen = false;
      continue;
    }
    const element = node as Element;
    const text = node.nodeType === 3 && node.nodeValue!;
    // The line ends of markup between blocks are not drawn.
    if (text && !(/^[^\S\n]*\n\s*$/.test(text) && node.parentElement!.firstElementChild)) add(text);
    if (
      node.nodeType !== 1 ||
      matches(element, NO_TEXT) ||
      isHidden(element) ||
      isFence(element) ||
      (element.checkVisibility?.({ visibilityProperty: true }) === false &&
        editor.checkVisibility())
    )
      continue;
    const isBlock = BLOCK.test(tagOf(element));
    if (tagOf(element) === 'br') add('');
    if (isBlock) isOpen = false;
    if (isBlock || tagOf(element) === 'br') ahead.push(undefined);
    for (let at = node.lastChild; at; at = at.previousSibling) ahead.push(at);
  }
  return lines
    .join('\n')
    .replace(/[\u200b\ufeff]/g, '')
    .replaceAll('\u00a0', ' ')
    .trimEnd();
}

/** A code editor may take its keys through a textarea that nobody sees, and draw the text itself. */
function catchesKeys(control: Element): boolean {
  if (!matches(control, 'textarea[autocorrect=off]:not([name])') || !control.checkVisibility?.())
    return false;
  const isTiny = ({ clientHeight, clientWidth }: Element): boolean =>
    Math.min(clientHeight, clientWidth) < 4;
  return (
    viewOf(control).getComputedStyle(control).opacity === '0' ||
    isTiny(control) ||
    isTiny(control.parentElement!)
  );
}

/** The element in which an editor's text is drawn. */
export const pageOf = (control: Element): Element =>
  (matches(control, 'textarea') && closest(parentOf(control), (at) => at.clientHeight > 4)) ||
  control;

/** A code editor draws only the lines in view, and keeps an empty space for the rest. */
function drawsPart(control: Element): boolean {
  const page = pageOf(control);
  const isGap = (at: Element): boolean =>
    matches(at, 'div[style*=height]:empty') &&
    at.clientHeight > page.ownerDocument.documentElement.clientHeight / 4;
  const scrolls = (at: Element): boolean =>
    at.scrollHeight > 2 * at.clientHeight && at.clientHeight > 0;
  return findAll(page, page === control ? isGap : scrolls).length > 0;
}

/** An editable element: plain, rich text or code. */
export const editor: Driver = {
  widget: true,
  readsPart: true,
  showsValue: true,
  claims: (control) =>
    catchesKeys(control) ||
    (/^(|true|plaintext-only)$/i.test(attribute(control, 'contenteditable') ?? 'false') &&
      !matches(control, '[role=spinbutton],[role=combobox]:not([aria-multiline=true])')),
  read: (control) => plainTextOf(pageOf(control)),
  toArgument: (control, text) => (drawsPart(control) ? `${text as string}\n…` : text),
  write: lazily('edit'),
  schema: (_control, required) => ({ type: 'string', minLength: required ? 1 : undefined }),
  normalise: (_control, value) => (value as string).replace(/\r\n?/g, '\n'),
};
