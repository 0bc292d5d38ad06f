import { captionOf, fold } from '../../../src/markup/declarations/caption.js';
import { matches, parentOf } from '../../../src/markup/dom.js';
import { controlsIn, isField } from './controls.js';
import { textsOf, type Rows } from './rows.js';
import { wordsIn } from './stable-names.js';
import { childrenOf, perTask } from './tree.js';
import { isVerb } from './verbs.js';

const MAX_LENGTH = 60;
const OPENS_CHOICE = '[aria-haspopup],[aria-expanded],.dropdown-toggle';

const spaced = (text: string): string =>
  ` ${text
    .split(/[^\p{L}\p{M}\d]+/u)
    .join(' ')
    .trim()} `;

/**
 * Whether `text` repeats a row's `part`. Letter case counts, so "Mark as paid" does not quote a
 * row's "Paid".
 */
const quotes = (text: string, part: string): boolean =>
  /\p{L}/u.test(part) && !isVerb(part.toLowerCase()) && spaced(text).includes(spaced(part));

/** A control's words, unless they hold a number or any of `varying`, the texts of a row. */
export function steadyWords(control: Element, varying: readonly string[] = []): string | undefined {
  if (isField(control) || controlsIn(control)[0]) return undefined;
  const text = captionOf(control);
  const isSteady = text.length <= MAX_LENGTH && !/\d/.test(text);
  return fold(text) && isSteady && !varying.some((part) => quotes(text, part)) ? text : undefined;
}

const buttonsIn = (row: Element): Element[] =>
  controlsIn(row).filter((one) => !isField(one) && !matches(one, 'a[href]:not([href="#"])'));

const captionsIn = perTask((row: Element): string[] =>
  controlsIn(row).map((one) => fold(captionOf(one))),
);

const rowsWith = (text: string, { sample }: Rows): number =>
  sample.filter((one) => captionsIn(one).includes(fold(text))).length;

/** Most other rows have a button whose words are theirs alone, as when a name is one. */
function hasNamedButtons(rows: Rows): boolean {
  const others = rows.sample.filter((one) => one !== rows.row);
  const isOwn = (button: Element): boolean => rowsWith(captionOf(button), rows) === 1;
  return others.filter((one) => buttonsIn(one).some(isOwn)).length > others.length / 2;
}

/** As `steadyWords`, for a control in a row, whose caption may itself be a name, a tag or a status. */
export function steadyWordsInRow(
  control: Element,
  rows: Rows,
  varying: readonly string[],
): string | undefined {
  const { row, sample } = rows;
  const others = varying.filter((part) => part !== captionOf(control));
  const text = steadyWords(control, others);
  if (!text) return undefined;
  const words = wordsIn(text);
  // What opens a choice shows the value that is chosen, which all rows may share by chance.
  if (matches(control, OPENS_CHOICE))
    return !words[0] || /^(more|menu|options|actions)$/.test(words.at(-1)!) ? text : undefined;
  const count = rowsWith(text, rows);
  if (words.some(isVerb) && (words.length === 1 || count > 1)) return text;

  const buttons = buttonsIn(row);
  if (!buttons.includes(control) || !textsOf(row)[0]) return undefined;
  if (count === 1 && hasNamedButtons(rows)) return undefined;
  // Buttons side by side are a bar of actions if one is known to be. Otherwise they may be tags.
  const isAction = (button: Element): boolean =>
    wordsIn(captionOf(button)).some(isVerb) ||
    (sample.length > 1 && rowsWith(captionOf(button), rows) === sample.length);
  const bar = childrenOf(parentOf(control)!).filter((one) => buttons.includes(one));
  return bar.some(isAction) ? text : undefined;
}
