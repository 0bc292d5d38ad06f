import { attribute, closest, isCustom, matches, tagOf } from '../dom.js';
import { messageOf, referenced, squeeze, wordsOf } from '../text.js';
import { optionValue } from './controls.js';
import type { Control } from './driver.js';

export interface Choice {
  /** Absent where the page does not tell it. */
  readonly value?: string | undefined;
  readonly label: string;
}

/** What a screen reader calls an option, a radio or a toggle. */
export function captionOf(option: Element): string {
  const labels = (): Element[] =>
    [
      ...((option as Control).labels ?? []),
      closest(option, (at) => tagOf(at) === 'label') ?? [],
    ].flat();
  return squeeze(
    referenced(option, 'aria-labelledby').map(wordsOf).join(' ') ||
      attribute(option, 'aria-label') ||
      wordsOf(option) ||
      (labels()[0] && messageOf(labels()[0]!)) ||
      '',
  );
}

/** The value that an option tells, if it does. A checkbox that has none says "on". */
export function ownValueOf(option: Element): string | undefined {
  if (tagOf(option) === 'option' || isCustom(option)) return optionValue(option as Control);
  const beside = option.nextElementSibling;
  const source =
    matches(option, '[role=radio]') && beside?.matches('[type=radio]') ? beside : option;
  const value = attribute(source, 'value') ?? attribute(source, 'data-value') ?? undefined;
  return value === 'on' && matches(option, '[role=checkbox]') ? undefined : value;
}

export const choiceValue = (option: Element): string => ownValueOf(option) ?? captionOf(option);

/** As a choice is listed to an agent. */
export function listed({ value, label }: Choice): string {
  if (!value || !label) return value || label;
  return label.toLowerCase() === value.toLowerCase() ? value : `${value} = ${label}`;
}

export const quoted = (choice: Choice): string => JSON.stringify(listed(choice));

const tidy = (text: string): string =>
  squeeze(text.normalize().replace(/[\u200b\ufeff]/g, '')).replace(/[‘’]/g, "'");
export const fold = (text: string): string => tidy(text).toLowerCase();
const bare = (text: string): string => fold(text).normalize('NFD').replace(/\p{M}/gu, '');

/** The choices that a text names whole, in the closest way that any does. Several mean doubt. */
export function choicesNamed<One extends Choice>(choices: readonly One[], text: string): One[] {
  for (const simplify of [String, tidy, fold, bare]) {
    const wanted = simplify(text);
    const found = choices.filter((one) =>
      [one.value, one.label || undefined, listed(one) || undefined].some(
        (name) => name !== undefined && simplify(name) === wanted,
      ),
    );
    if (found.length) return found;
  }
  return [];
}
