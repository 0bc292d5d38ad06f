import { same } from '../controls.js';
import type { Operators } from '../lazily.js';
import { choose, pickSuggestion } from './combobox.js';
import { enterDate } from './date-text.js';
import { daysIn } from './date-words.js';
import { edit } from './editor.js';
import { select, toggle } from './list.js';
import { retype } from './masks.js';
import { enterSegments } from './segments.js';
import { step } from './stepper.js';
import { fromIso } from '../widgets/dates.js';

export const operators: Operators = {
  choose,
  edit,
  enterDate,
  enterSegments,
  pickSuggestion,
  // An empty input says nothing of being for a date until it has garbled one.
  retype(control, value, hand) {
    const date = control.type === 'text' && fromIso(`${value as string}`);
    if (!date) return retype(control, value, hand);
    const isFormatted = daysIn(control.value, control).some((one) => same(one, date));
    return isFormatted ? Promise.resolve(true) : enterDate(control, value, hand);
  },
  select,
  step,
  toggle,
};
