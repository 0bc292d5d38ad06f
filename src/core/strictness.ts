import type { ConfirmMode, Effect } from './action.js';

/** Each from the mildest to the strictest. */
export const EFFECTS = ['read', 'write', 'destructive'] as const;
export const CONFIRM_MODES = ['never', 'ask', 'always'] as const;

export interface Caution {
  readonly effect: Effect;
  readonly confirm: ConfirmMode;
}

export function strictestOfAll(all: readonly Caution[]): Caution {
  return {
    effect: EFFECTS.findLast((word) => all.some(({ effect }) => effect === word))!,
    confirm: CONFIRM_MODES.findLast((word) => all.some(({ confirm }) => confirm === word))!,
  };
}
