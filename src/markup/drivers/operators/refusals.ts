import { coreError, type CallError } from '../../../core/call-error.js';
import { refusal } from '../../../core/schema-check.js';
import { listOf } from '../../../core/schema-words.js';
import { quoted, type Choice } from '../choices.js';
import type { Hand } from '../driver.js';

/** The widget was operated, and would not take the value. */
export const notTaken = ({ name }: Hand, why = 'Give one that it takes'): CallError =>
  coreError(
    'VALUE_REJECTED',
    `The page did not take the value of "${name}". ${why}, or ask the person to enter it.`,
  );

/** The text names none of the choices that a list showed, or several of them. */
export function noSuchChoice(
  { name, mayQuote }: Hand,
  why: string,
  shown: readonly Choice[],
): CallError {
  const names = [...new Set(shown.map(quoted))];
  const list = names.length
    ? ` It showed: ${listOf(names)}.`
    : ' It showed no choices for that text.';
  return refusal([[name, why + (mayQuote ? list : '')]]);
}
