import type { View } from './dom.js';

/** While a widget has the person's focus: gives it back, and says whether it had to. */
export const focusReturns = new WeakMap<View, () => boolean>();
