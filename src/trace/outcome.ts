import type { Outcome } from './event.js';
import { pick, pickText } from './value.js';

/** The error of a response, in either of the two failure shapes. */
export function errorOf(response: unknown): unknown {
  return pick(response, 'error') ?? pick(response, 'result', 'error');
}

export function outcomeOf(response: unknown): { outcome: Outcome; code?: string } {
  const error = errorOf(response);
  const code = pickText(error, 'code');
  if (pick(response, 'ok') !== true) return { outcome: 'protocol', code };
  if (!error) return { outcome: pick(response, 'result', 'pending') ? 'pending' : 'done' };
  if (pick(error, 'unknown')) return { outcome: 'unknown', code };
  return { outcome: pick(error, 'started') ? 'failed' : 'refused', code };
}
