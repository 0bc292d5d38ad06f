import { viewOf } from '../../dom.js';
import { personAt } from '../../person.js';
import type { Control, Hand } from '../driver.js';
import { fire } from '../gestures.js';
import { pageOf, plainTextOf } from '../widgets/editor.js';
import { focusedNear, focusOn, leave, withFocus } from './focus.js';
import { press, shortcut } from './keys.js';
import { BRIEF_MS } from './popup.js';
import { notTaken } from './refusals.js';

/** What an editor held before it was written to. Its text alone would lose the formatting. */
interface Content {
  readonly text: string;
  readonly html: string;
  readonly nodes: readonly Node[];
  /** What its own copy command gave, by type. */
  readonly copied: Map<string, string>;
}

const MAX_UNDOS = 2;

/** Editors differ in how they keep empty lines and the spaces at a line's end. */
const linesOf = (text: string): string =>
  text
    .normalize()
    .replace(/[\u00a0\t]/g, ' ')
    .replace(/(?:(?<! ) +)?\n(\s*\n)?/g, '\n')
    .trim();

/** Sends a copy or a paste with a clipboard of its own. Gives whether the editor took it. */
function useClipboard(editor: Element, type: 'copy' | 'paste', data: Map<string, string>): boolean {
  const view = viewOf(editor);
  // jsdom has no clipboard.
  if (!view.DataTransfer) return false;
  const clipboard = new view.DataTransfer();
  for (const [kind, text] of data) clipboard.setData(kind, text);
  const event = new view.ClipboardEvent(type, { bubbles: true, cancelable: true, composed: true });
  // Firefox ignores the `clipboardData` that a script gives to the constructor.
  Object.defineProperty(event, 'clipboardData', { value: clipboard });
  const isTaken = !personAt(view).asAgent(() => editor.dispatchEvent(event));
  for (const kind of clipboard.types) data.set(kind, clipboard.getData(kind));
  return isTaken;
}

async function selectAll(editor: Control, hand: Hand): Promise<void> {
  focusOn(editor);
  await hand.until(() => true);
  let isOwnCommand = true;
  // An editor that draws only part of its text knows the rest by its own command alone.
  press(editor, 'a', shortcut(), () => {
    isOwnCommand = false;
    viewOf(editor).getSelection()?.selectAllChildren(editor);
  });
  // An editor keeps a selection of its own, and may read the document's only after a pause.
  await (isOwnCommand ? hand.until(() => true) : hand.settle());
}

/** Does what the browser would do for an edit, unless the editor does it. */
function byDefault(editor: Control, inputType: string, command: string, data?: string): void {
  const view = viewOf(editor);
  // The command goes to whatever has the focus, which the person may have taken back.
  if (focusedNear(editor) !== editor) {
    focusOn(editor);
    view.getSelection()?.selectAllChildren(editor);
  }
  if (
    focusedNear(editor) !== editor ||
    !fire(editor, 'beforeinput', 'InputEvent', { inputType, data })
  )
    return;
  personAt(view).asAgent(() => view.document.execCommand?.(command, false, data));
}

/** A paste keeps text as it is, where typing would close brackets, indent and start lists. */
async function replace(
  editor: Control,
  text: string,
  hand: Hand,
  asParagraphs?: boolean,
): Promise<void> {
  const data = new Map([['text/plain', text]]);
  const hasBlocks = editor.querySelector('h1,h2,h3,h4,h5,h6,li,blockquote,pre');
  if (asParagraphs || (hasBlocks && text.includes('\n')))
    data.set('text/html', toParagraphs(text, editor.ownerDocument));
  await selectAll(editor, hand);
  // Pasted lines would take on the headings and the lists that they replace.
  if (!text || hasBlocks) {
    press(editor, 'Backspace', undefined, () =>
      byDefault(editor, 'deleteContentBackward', 'delete'),
    );
    await hand.until(() => true);
  }
  if (text && !useClipboard(editor, 'paste', data))
    byDefault(editor, 'insertText', 'insertText', text);
}

/** Rich text drops the empty lines and the indents of a plain paste, and keeps those of paragraphs. */
function toParagraphs(text: string, document: Document): string {
  const toParagraph = (line: string): string => {
    const paragraph = document.createElement('p');
    paragraph.style.whiteSpace = 'pre-wrap';
    paragraph.append(line || document.createElement('br'));
    return paragraph.outerHTML;
  };
  return text.split('\n').map(toParagraph).join('');
}

async function putBack(
  editor: Control,
  { text, html, nodes, copied }: Content,
  hand: Hand,
): Promise<void> {
  const isBack = (): boolean => editor.isContentEditable && editor.innerHTML === html;
  if (isBack()) return;
  if (!editor.isContentEditable) return replace(editor, copied.get('text/plain') ?? '', hand);
  focusOn(editor);
  let hasHistory = true;
  // A deletion and a paste may be two steps of its history.
  for (let step = 0; hasHistory && step < MAX_UNDOS; step++) {
    press(editor, 'z', shortcut(), () => (hasHistory = false));
    if (hasHistory && (await hand.until(isBack, BRIEF_MS / 3))) return;
  }
  if (!text) return replace(editor, '', hand);
  await selectAll(editor, hand);
  if (
    useClipboard(editor, 'paste', new Map([['text/plain', text], ['text/html', html], ...copied]))
  )
    return;
  // No script keeps its content, so that is its nodes.
  editor.replaceChildren(...nodes);
  fire(editor, 'input', 'InputEvent', { inputType: 'historyUndo' });
}

async function copyAll(editor: Control, hand: Hand): Promise<Map<string, string>> {
  const copied = new Map<string, string>();
  await selectAll(editor, hand);
  useClipboard(editor, 'copy', copied);
  // One that takes its keys through a textarea may leave the copying to that.
  if (!copied.size && editor.value) copied.set('text/plain', editor.value);
  return copied;
}

/** Operates an editor, and leaves it with nothing selected. */
function inEditor<Result>(editor: Control, operate: () => Promise<Result>): Promise<Result> {
  return withFocus(editor, () =>
    operate().finally(() => {
      const selection = viewOf(editor).getSelection();
      if (editor.contains(selection?.anchorNode ?? null)) selection!.removeAllRanges();
      leave(editor);
    }),
  );
}

export function edit(editor: Control, value: unknown, hand: Hand): Promise<boolean> {
  const text = value as string;
  const isText = (held = ''): boolean => linesOf(held) === linesOf(text);
  const isShown = (): boolean => isText(plainTextOf(pageOf(editor)));
  return inEditor(editor, async () => {
    const old: Content = {
      text: plainTextOf(editor),
      html: editor.innerHTML,
      nodes: [...editor.childNodes].map((node) => node.cloneNode(true)),
      copied: await copyAll(editor, hand),
    };
    hand.keepUndo(editor, (later) => inEditor(editor, () => putBack(editor, old, later)));
    await replace(editor, text, hand);
    await hand.settle();
    const isLoose =
      (await hand.until(isShown, BRIEF_MS)) &&
      editor.isContentEditable &&
      plainTextOf(editor) !== text.trimEnd();
    if (isLoose && !hand.hasSaved()) {
      await replace(editor, text, hand, true);
      await hand.settle();
    }
    // An editor may draw only part of a long text.
    if (isShown() || (text && isText((await copyAll(editor, hand)).get('text/plain')))) return true;
    if (!hand.hasSaved()) await putBack(editor, old, hand);
    throw notTaken(hand, 'Give plain text that the editor does not reformat');
  });
}
