import type { Operators } from '../lazily.js';
import { choose, pickSuggestion } from './combobox.js';
import { enterDate } from './date-text.js';
import { edit } from './editor.js';
import { select, toggle } from './list.js';
import { enterFraction, retype } from './masks.js';
import { enterSegments } from './segments.js';
import { step } from './stepper.js';

export const operators: Operators = {
  choose,
  edit,
  enterDate,
  enterFraction,
  enterSegments,
  pickSuggestion,
  // An empty input says nothing of being for a date or a time, until it has garbled one.
  retype: (control, value, hand) =>
    control.type === 'text' && /^(\d{4}-\d\d-\d\d|\d\d:\d\d)/.test(value as string)
      ? enterDate(control, value, hand, true)
      : retype(control, value, hand),
  select,
  step,
  toggle,
};
