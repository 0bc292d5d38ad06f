import { attribute, findAll, isHidden, matches, viewOf } from '../../dom.js';
import { referenced, showingWith, squeeze, textOf } from '../../text.js';
import type { Control } from '../driver.js';
import { framesOf } from './parts.js';

// No ARIA attribute says where a combobox shows its choices, so they are read as a person would.

const NO_VALUE =
  'label,legend,svg,style,input,select,textarea,button[aria-label],[role=listbox],[role=dialog],[role=alert],[role=status],[role=log],[aria-live],[aria-hidden=true],[data-pling-requires],[data-pling-ignore]';
export const NAMED_BUTTON = ':is(button,[role=button])[aria-label]';
const REMOVES = /remov|delet|dismiss|[nd]e?select|entfern|lösch|supprim|elimin|verwijder|^[×✕x]$/im;
const HAS_WORDS = /[\p{L}\p{N}]/u;
/** How far above its input a combobox may show its choices. */
const MAX_LEVELS = 4;

/** No attribute marks a placeholder that is drawn as text, but it is drawn faint. */
const isFaint = (element: Element): boolean =>
  /^rgba.*, 0\.[0-4]\d*\)$/.test(viewOf(element).getComputedStyle(element).color);

/** The choices that are shown as chips, each with a button that names it and removes it. */
export function chipsOf(face: Element): { label: string; button: Element }[] {
  const buttons = findAll(framesOf(face).at(-1)!, (at) => at !== face && matches(at, NAMED_BUTTON));
  return buttons.flatMap((button) => {
    const [chip, name, caption] = [
      button.parentElement!,
      attribute(button, 'aria-label')!,
      textOf(button),
    ];
    const text = chip.contains(face) ? '' : textOf(chip);
    const label = squeeze(
      text.endsWith(caption)
        ? text.slice(0, text.length - caption.length)
        : text.replace(caption, ''),
    );
    return label && name.includes(label) && REMOVES.test(`${name}\n${caption}`)
      ? { label, button }
      : [];
  });
}

/** The pieces of text in which a combobox shows its choices, beside what its input holds. */
export function labelsIn(face: Element): string[] {
  const chips = chipsOf(face);
  if (chips.length) return chips.map(({ label }) => label);
  const isInput = matches(face, 'input');
  if (!isInput && matches(face, '[data-placeholder]:not([data-placeholder=false])')) return [];
  const captions = ['aria-labelledby', 'aria-describedby', 'aria-errormessage']
    .flatMap((name) => referenced(face, name))
    .filter((one) => !face.contains(one));
  const shows = showingWith(face);
  const isRead = (child: Element): boolean =>
    !matches(child, NO_VALUE) && !captions.includes(child) && !isHidden(child) && shows(child);

  function wordsIn(node: Node): string {
    if (node.nodeType === 3) return node.nodeValue!;
    const text = node.nodeType === 1 && isRead(node as Element) ? textOf(node as Element) : '';
    return HAS_WORDS.test(text) ? text : '';
  }

  function piecesOf(frame: Element): string[] {
    const pieces: string[] = [];
    const ahead = [frame];
    for (let element; (element = ahead.pop());) {
      const nodes = [...element.childNodes];
      if (!nodes.some((node) => node.nodeType === 3 && node.nodeValue!.trim())) {
        for (const child of [...element.children].filter(isRead).reverse()) ahead.push(child);
      } else if (element === face || !isFaint(element)) {
        pieces.push(squeeze(nodes.map(wordsIn).join('')));
      }
    }
    return pieces;
  }

  for (const frame of isInput ? framesOf(face).slice(1, MAX_LEVELS + 1) : [face]) {
    // What lies around the caption is no longer the field's box.
    const hasCaption = frame !== face && matches(frame, ':has(> label)');
    if (matches(frame, 'label') || (hasCaption && (face as Control).value)) break;
    const labels = piecesOf(frame).filter((text) => HAS_WORDS.test(text));
    if (labels.length || hasCaption) return labels;
  }
  return [];
}
