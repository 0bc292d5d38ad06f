import type { Operators } from '../lazily.js';
import { choose, pickSuggestion } from './combobox.js';
import { enterDate } from './date-text.js';
import { edit } from './editor.js';
import { select, toggle } from './list.js';
import { retype } from './masks.js';
import { enterSegments } from './segments.js';
import { step } from './stepper.js';

export const operators: Operators = {
  choose,
  edit,
  enterDate,
  enterSegments,
  pickSuggestion,
  retype,
  select,
  step,
  toggle,
};
