import { matches } from '../../dom.js';
import { same } from '../controls.js';
import type { Control, Hand } from '../driver.js';
import { formatOf } from '../widgets/date-text.js';
import { format, fromIso, parse, toIso, type Day } from '../widgets/dates.js';
import { holdsPicker, pickDay } from './calendar.js';
import { clearButtonOf } from './combobox-list.js';
import { daysIn } from './date-words.js';
import { focusOn, tap, withFocus } from './focus.js';
import { press, replaceText } from './keys.js';
import { finishTyping, typeKeys } from './masks.js';
import { keepsMeaning } from './meaning.js';
import { BRIEF_MS, Popup } from './popup.js';
import { notTaken } from './refusals.js';

const ORDERS = ['DD/MM/YYYY', 'MM/DD/YYYY', 'YYYY/MM/DD'];
/** A trial date. 31 cannot be a month, so a mask that checks dates takes it in one order only. */
const PROBE = { year: 2001, month: 12, day: 31 };

const plainTime = (text: string): string => text.replace('T', ' ').replace(/(\d\d:\d\d):00$/, '$1');

/** Enters a date in a text input, or through the calendar that an input or a button opens. */
class DateEntry {
  readonly popup: Popup;
  readonly #control: Control;
  readonly #hand: Hand;
  readonly #isTyped: boolean;

  constructor(control: Control, hand: Hand) {
    this.#control = control;
    this.#hand = hand;
    this.#isTyped = matches(control, 'input:not([readonly])');
    this.popup = new Popup(control, hand, holdsPicker);
  }

  get text(): string {
    return matches(this.#control, 'input') ? this.#control.value : this.#control.textContent;
  }

  /** Gives whether it then holds what `isHeld` asks. */
  async #type(text: string, isHeld: () => boolean, ways = ['whole', 'keys']): Promise<boolean> {
    const [control, hand] = [this.#control, this.#hand];
    for (const way of ways) {
      focusOn(control);
      if (way === 'whole') replaceText(control, text);
      else await typeKeys(control, text, hand);
      // A picker takes typed text on Enter, which it keeps from the form.
      if (await hand.until(() => this.popup.root, 0)) press(control, 'Enter');
      await hand.until(() => true);
      await finishTyping(control, hand);
      if (this.popup.isOpen) await this.popup.close(true);
      if (isHeld() || hand.hasSaved()) break;
    }
    return isHeld();
  }

  async #pick(dates: Day[], isHeld: () => boolean): Promise<boolean> {
    const { popup } = this;
    if (!(await popup.open())) return false;
    await this.#hand.until(() => popup.root, BRIEF_MS);
    for (const date of dates) {
      const before = this.text;
      if (await pickDay(date, popup, this.#hand))
        await this.#hand.until(() => this.text !== before, BRIEF_MS);
    }
    await popup.close(true);
    await this.#hand.settle();
    return isHeld();
  }

  /** The order of a mask that shows no format, if it takes dates in only one. */
  async #probe(): Promise<string | undefined> {
    const taken = [];
    for (const order of ORDERS) {
      await typeKeys(this.#control, format(PROBE, order).replaceAll('/', ''), this.#hand);
      if (same(parse(this.text, order), PROBE)) taken.push(order);
    }
    return taken.length === 1 ? taken[0] : undefined;
  }

  async enterDay(date: Day): Promise<boolean> {
    const control = this.#control;
    const isHeld = (pattern?: string) => (): boolean =>
      (pattern ? [parse(this.text, pattern)] : daysIn(this.text, control)).some((one) =>
        same(one, date),
      );
    const typeAs = (pattern: string): Promise<boolean> =>
      this.#type(format(date, pattern), isHeld(pattern));
    const pattern = this.#isTyped && formatOf(control);
    if (pattern && (await typeAs(pattern))) return true;
    if (!this.#hand.hasSaved() && (await this.#pick([date], isHeld()))) return true;
    if (!this.#isTyped || this.#hand.hasSaved()) return false;
    if (!pattern && (await this.#type(toIso(date), isHeld()))) return true;
    const learned = !pattern && !this.#hand.hasSaved() && (await this.#probe());
    return (
      !!learned && this.#type(format(date, learned).replaceAll('/', ''), isHeld(learned), ['keys'])
    );
  }

  /** Text in the page's own format, such as what it held before, or with a time. */
  async enterText(text: string): Promise<boolean> {
    const control = this.#control;
    const isHeld = (): boolean =>
      keepsMeaning(text, this.text) || (!!text && plainTime(text) === plainTime(this.text));
    if (!text) return this.#clear(isHeld);
    if (this.#isTyped) {
      const spaced = text.replace(/(?<=\d)T(?=\d\d:)/, ' ');
      const whole = spaced.replace(/(^| )\d\d:\d\d$/, '$&:00');
      for (const one of new Set([spaced, whole])) {
        if (!this.#hand.hasSaved() && (await this.#type(one, isHeld))) return true;
      }
      return false;
    }
    const range = text.match(/\d{4}-\d\d-\d\d/g)?.flatMap((one) => fromIso(one) ?? []) ?? [];
    const ways = range.length === 2 ? [range] : daysIn(text, control).map((date) => [date]);
    for (const dates of ways) if (await this.#pick(dates, isHeld)) return true;
    return false;
  }

  async #clear(isHeld: () => boolean): Promise<boolean> {
    const control = this.#control;
    if (this.#isTyped && (await this.#type('', isHeld))) return true;
    const button = clearButtonOf(control);
    tap(button ?? control);
    if (!button) press(control, 'Backspace');
    await this.#hand.until(isHeld, BRIEF_MS);
    await this.popup.close(true);
    return isHeld();
  }
}

function withEntry<Result>(
  control: Control,
  hand: Hand,
  use: (entry: DateEntry) => Promise<Result>,
): Promise<Result> {
  const entry = new DateEntry(control, hand);
  return withFocus(control, async () => {
    try {
      return await use(entry);
    } finally {
      if (entry.popup.isOpen) await entry.popup.close();
      entry.popup.stop();
    }
  });
}

export function enterDate(
  control: Control,
  value: unknown,
  hand: Hand,
  isRetry?: boolean,
): Promise<boolean> {
  const date = fromIso(value as string);
  return withEntry(control, hand, async (entry) => {
    const old = entry.text;
    const undo = async (now: DateEntry): Promise<void> => {
      if (now.text !== old) await now.enterText(old);
    };
    // After a first try, what it holds is not what it held.
    if (!isRetry) hand.keepUndo(control, (later) => withEntry(control, later, undo));
    if (await (date ? entry.enterDay(date) : entry.enterText(value as string))) return true;
    if (!isRetry && !hand.hasSaved()) await undo(entry);
    throw notTaken(
      hand,
      date ? 'That day may not be on offer: give another' : 'Give a date as YYYY-MM-DD',
    );
  });
}
