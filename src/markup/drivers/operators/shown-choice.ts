import { matches } from '../../dom.js';
import { fold } from '../choices.js';
import type { Control } from '../driver.js';
import { select } from '../select.js';
import { labelsIn } from '../widgets/labels.js';
import { ownMirrorsOf } from '../widgets/parts.js';
import type { Option } from './options.js';

/** What a combobox reveals of its value. */
export interface Shown {
  readonly texts: readonly string[];
  /** What its hidden inputs hold, if it has any. */
  readonly codes: readonly string[] | undefined;
}

export function shownBy(face: Control): Shown {
  const mirrors = ownMirrorsOf(face);
  const codeOf = (mirror: Control): unknown =>
    matches(mirror, 'select') ? select.read(mirror) : mirror.value;
  const texts = [...labelsIn(face), ...(matches(face, 'input') ? [face.value] : [])];
  return {
    texts: [...new Set(texts.map(fold).filter(Boolean))],
    codes: mirrors.length ? (mirrors.flatMap(codeOf).filter(Boolean) as string[]) : undefined,
  };
}

const escaped = (text: string): string =>
  text.replace(/[^\p{L}\p{N} ]/gu, (mark) => `\\u{${mark.codePointAt(0)!.toString(16)}}`);

/** The labels that stand whole in the texts. The longest go first, so that none is found inside another. */
export function labelsAmong({ texts }: Shown, labels: readonly string[]): string[] {
  let rest = texts.join('\n');
  return [...new Set(labels.map(fold))]
    .filter((label) => label && rest.includes(label))
    .sort((a, b) => b.length - a.length)
    .filter((label) => {
      const before = rest;
      rest = rest.replace(
        RegExp(`(?<![\\p{L}\\p{N}])${escaped(label)}(?![\\p{L}\\p{N}])`, 'gu'),
        '\n',
      );
      return rest !== before;
    });
}

export type Wanted = Pick<Option, 'label' | 'value' | 'lines'>;

/** Whether it shows these choices and no others. Nothing where it shows too little to tell. */
export function showsOnly(
  shown: Shown,
  wanted: readonly Wanted[],
  seen: readonly Option[],
): boolean | undefined {
  const labels = wanted.map(({ label }) => fold(label));
  const named = labelsAmong(
    shown,
    [...wanted, ...seen].map(({ label }) => label),
  );
  const isLine = (label: string): boolean =>
    wanted.some(({ lines }) => lines.map(fold).includes(label));
  const codes = shown.codes?.flatMap((code) => [code, ...code.split(',')]) ?? [];
  const isOthers = (code: string): boolean =>
    seen.some(({ value }) => value === code) &&
    wanted.every(({ value }) => value !== undefined && value !== code);
  if (
    named.some((label) => !labels.includes(label) && !isLine(label)) ||
    shown.codes?.some(isOthers)
  )
    return false;
  const isShown = ({ label, value, lines }: Wanted): boolean =>
    named.includes(fold(label)) ||
    (!!value && (codes.includes(value) || shown.texts.includes(fold(value)))) ||
    (lines.length > 1 && shown.texts.includes(fold(lines[0]!)));
  return wanted.every(isShown) || undefined;
}
