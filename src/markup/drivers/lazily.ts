import type { Control, Hand, Written } from './driver.js';

/** What operates widgets and masks. A page of plain native controls never loads it. */
export interface Operators {
  readonly choose: Operator;
  readonly edit: Operator;
  readonly enterDate: Operator;
  readonly enterFraction: Operator;
  readonly enterSegments: Operator;
  readonly pickSuggestion: Operator;
  readonly retype: Operator;
  readonly select: Operator;
  readonly step: Operator;
  readonly toggle: Operator;
}

type Operator = (control: Control, value: unknown, hand: Hand) => Written;

export const lazily =
  (name: keyof Operators): Operator =>
  async (control, value, hand) => {
    const { operators } = await import('./operators/operators.js');
    await hand.until(() => true);
    return operators[name](control, value, hand);
  };
