/** What only a call brings to light: a diagnostic's code, the problem, and the fix. */
export type Advice = readonly [code: string, problem: string, fix: string];

export const outOfReach = (what: string): Advice => [
  'OUT_OF_REACH',
  `was refused, since ${what}`,
  'A call uses only what a person could. Declare the action that brings it into view. A stylesheet that shows it on hover must be readable: give one from another origin crossorigin.',
];

export const SUBMIT_WITHHELD: Advice = [
  'SUBMIT_WITHHELD',
  'is on a control whose form holds more than that control, so the form was not submitted',
  'To submit the form, move data-pling-action to the form.',
];

export const stepMissing = (name: string): Advice => [
  'STEP_FAILED',
  `stopped, since its step "${name}" did not appear`,
  'Put data-pling-step on the element that the step before brings into view, or give it that with <pling-declare>.',
];

export const sendStopped = (name: string): Advice => [
  'SEND_STOPPED',
  `failed, since the page was about to send another value for "${name}"`,
  'If its state lags behind the control, add data-pling-debounce. If a widget overwrites the control, give that a plingAdapter.',
];
