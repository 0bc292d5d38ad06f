import { closest, declared } from '../dom.js';

export const MAX_DEBOUNCE_MS = 10_000;

/** In milliseconds. Nothing for one that is malformed or too long. */
export function parseDebounce(text: string): number | undefined {
  const [, amount, unit] = /^(\d+|\d*\.\d+) ?(ms|s)?$/i.exec(text) ?? [];
  const ms = Number(amount) * (unit?.length === 1 ? 1000 : 1);
  return ms <= MAX_DEBOUNCE_MS ? ms : undefined;
}

/** What `data-pling-debounce` says, on a control or around it. One that is unclear is the longest. */
export function debounceOf(control: Element): number | undefined {
  const holder = closest(control, (at) => declared(at, 'debounce') !== undefined);
  return holder && (parseDebounce(declared(holder, 'debounce')!) ?? MAX_DEBOUNCE_MS);
}
