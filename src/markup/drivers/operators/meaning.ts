import { squeeze } from '../../text.js';

// Decides whether a page's formatting of a text has kept its meaning.

/** Fewer letters and digits than this may be a range or a fraction, whose marks have meaning. */
const SHORTEST_CODE = 5;
/** A longer text is prose, which no mask formats. */
export const LONGEST_MASK = 200;
const UNIT = /^[\p{L}\p{Sc}%°.+]*$/u;
const AMOUNT =
  /^(?<before>[^\d()]{0,6}?)(?<digits>\d(?:[\d.,'’ ]*\d)?|[.,]\d+)[.,]?(?<after>[^\d()_]{0,6})$/;

interface Amount {
  readonly unit: string;
  /** Each number that it may be, as plain digits. `1,234` may be two. */
  readonly readings: string[];
  readonly endsInThree: boolean;
  /** It may be a whole number, whose marks only group its digits. */
  readonly isGrouped: boolean;
}

function plain(sign: string, whole: string, fraction = ''): string {
  const digits = `${whole.replace(/\D/g, '').replace(/^0*/, '') || 0}.${fraction}`.replace(
    /\.?0*$/,
    '',
  );
  return digits === '0' || !digits ? '0' : sign + digits;
}

function amountIn(text: string): Amount | undefined {
  const { before, digits, after } = AMOUNT.exec(squeeze(text))?.groups ?? {};
  if (!digits) return undefined;
  const sign = /[-−]/.test(before! + after!) ? '-' : '';
  const isGrouped = (whole: string): boolean =>
    /^(\d*|[1-9]\d{0,2}([.,'’ ])(\d{2,3}\2)*\d{3})$/.test(whole);
  const [, whole, mark, fraction] = /^(.*)([.,])(\d+)$/.exec(digits) ?? [];
  const readings = [
    ...(isGrouped(digits) ? [plain(sign, digits)] : []),
    ...(mark && isGrouped(whole!) && !whole!.includes(mark) ? [plain(sign, whole!, fraction)] : []),
  ];
  const unit = (before! + after!).replace(/[-−\s]/g, '').toLowerCase();
  // Other signs, or one letter again and again, are the blanks of a mask.
  if (!readings.length || !UNIT.test(unit) || /^(.)\1+$/.test(unit)) return undefined;
  return { unit, readings, endsInThree: fraction?.length === 3, isGrouped: isGrouped(digits) };
}

/** The number that a text gives, written with a point. Nothing if it is none, or could be two. */
export function numberOf(text: string): string | undefined {
  if (text.length > LONGEST_MASK) return undefined;
  const { readings = [] } = amountIn(text) ?? {};
  // What a model writes with one point is a fraction.
  return /^[^,]*\d\.\d+\D*$/.test(text)
    ? readings.at(-1)
    : readings.length === 1
      ? readings[0]
      : undefined;
}

function isSameAmount(given: string, shown: Amount, wanted: Amount): boolean {
  const number = numberOf(given);
  if (!number || (wanted.unit && wanted.unit !== shown.unit)) return false;
  // A mask that drops the point of 1.234 and groups the rest shows much the same.
  if (shown.readings.length > 1 && wanted.endsInThree) return false;
  return shown.readings.includes(number);
}

/** Where its marks lie, counted in letters and digits from the end. */
function marksIn(text: string, marks: RegExp): number[] {
  return [...text.matchAll(marks)].map(
    ({ index }) => text.slice(index).replace(/[^\p{L}\p{N}]/gu, '').length,
  );
}

/** An account, a telephone number or a postcode, which a mask breaks up with marks. */
function isSameCode(given: string, shown: string): boolean {
  const bare = (text: string): string => text.replace(/[\s()./:-]/g, '');
  const [wanted, held] = [bare(given), bare(shown)];
  const isLong = wanted.length >= SHORTEST_CODE;
  // A mask may hold a country's prefix ready.
  const isPrefixed =
    isLong && /^\+\d{0,3}$/.test(held.slice(0, -wanted.length)) && held.endsWith(wanted);
  const kept = marksIn(shown, /[\s()./:-]/g);
  const needed = marksIn(given, isLong ? /[./:]|^-/g : /[\s./:-]/g);
  return (
    /\d/.test(wanted) && (held === wanted || isPrefixed) && needed.every((at) => kept.includes(at))
  );
}

export function keepsMeaning(givenText: string, shownText: string): boolean {
  const [given, shown] = [givenText, shownText].map((text) =>
    squeeze(text.normalize()).toLowerCase(),
  ) as [string, string];
  if (given === shown) return true;
  if (Math.max(given.length, shown.length) > LONGEST_MASK) return false;
  // An empty mask still draws its marks, its prefix and its blanks.
  if (!given) return !/[\p{L}\p{N}]/u.test(shown.replace(/^\+\d{1,3}\b/, ''));
  const [wanted, held] = [amountIn(given), amountIn(shown)];
  if (!wanted || !held) return isSameCode(given, shown);
  const hasLeadingZero = /^\D*0\d/.test(given);
  if (!hasLeadingZero && isSameAmount(given, held, wanted)) return true;
  // A code may look like an amount, but gains no decimal point and no minus.
  const isCode = hasLeadingZero || /[\p{L}+]/u.test(wanted.unit) || shown.startsWith('+');
  return isCode && held.isGrouped && !/^[-−]|[-−]$/.test(shown) && isSameCode(given, shown);
}
