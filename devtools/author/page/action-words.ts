import type { Effect } from '../contract.js';
import { isField, isTick, namesIn } from './controls.js';
import { effectOf } from './effect.js';
import { camelCase, isEnglish, isFiller } from './naming.js';
import { wordsIn } from './stable-names.js';
import { clip } from './tree.js';
import { verbIn } from './verbs.js';

const MAX_DESCRIPTION = 120;

export interface ActionWords {
  /** What an id begins with. */
  readonly noun: string;
  /** What follows the noun. */
  readonly verb: string;
  readonly description: string;
  readonly effect: Effect;
  readonly isEffectUnknown: boolean;
}

/** "Delete one of the orders". */
export function sentence(deed: string, noun: string, isInRow: boolean): string {
  const subject = wordsIn(noun).join(' ');
  const object = isInRow
    ? `one of the ${subject}`
    : deed === 'add' && noun.endsWith('s')
      ? `to the ${subject}`
      : subject;
  return `${wordsIn(deed).join(' ')} ${object}`.replace(/^./, (letter) => letter.toUpperCase());
}

/** Words for what a control does. `caption` has none of its row's own words. */
export function actionWordsOf(
  control: Element,
  caption: string,
  noun: string,
  isInRow: boolean,
): ActionWords {
  const isCross = isInRow && /^[×✕✖✗x🗑]\uFE0F?$/iu.test(caption);
  const words = isCross ? [] : wordsIn(caption);
  const said = verbIn(words);
  const hinted = verbIn(
    isCross ? ['delete'] : caption === '+' ? ['add'] : namesIn(control).flatMap(wordsIn),
  );
  const told = effectOf(control, isCross ? ['delete'] : words, said ?? hinted, isInRow);
  const effect = told ?? 'write';
  const isEffectUnknown = !told;
  const own = words.filter(
    (word) => !isFiller(word) && !wordsIn(noun).some((one) => one.startsWith(word)),
  );
  const label = clip(caption, MAX_DESCRIPTION);
  // A button's caption says what it does, while a field's only names its value.
  if (own[0] && (said || !isField(control))) {
    const verb = camelCase(own.slice(0, 2));
    // A word of another language makes no English sentence.
    const isWhole = words[1] || !isEnglish();
    const description = isWhole ? label : sentence(verb, noun, isInRow);
    return { noun, verb, effect, isEffectUnknown, description };
  }
  const fallback = isTick(control)
    ? 'toggle'
    : isField(control)
      ? 'set'
      : effect === 'read'
        ? 'open'
        : 'press';
  const deed = hinted?.verb ?? fallback;
  const verb = hinted ? deed : camelCase([deed, ...own.slice(0, 2)]);
  const description =
    hinted || !own[0]
      ? sentence(deed, noun, isInRow) + (own[0] ? `: ${label}` : '')
      : sentence(deed, caption, false);
  return { noun, verb, effect, isEffectUnknown, description };
}
