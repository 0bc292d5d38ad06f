import { isCallError } from '../call-error.js';
import type { HeardApp, Witness } from '../heard.js';

/** Past this many, the promises of one step are followed as one that never settles. */
const MAX_PROMISES = 1000;

export function heardRejection(error: unknown): HeardApp {
  const told = isCallError(error) && { error: { code: error.code, message: error.message } };
  return { witness: 'app', end: 'rejected', ...told };
}

export interface AppWitness extends Witness {
  add(fact: HeardApp): void;
  follow(promise: unknown): void;
}

/** Hears the app's own word: its handler's end, and the promises that it gives to `waitUntil`. */
export function appWitness(wake: () => void, onError: (error: unknown) => void): AppWitness {
  const facts: HeardApp[] = [];
  return {
    add: (fact) => void facts.push(fact),
    follow(promise) {
      if (facts.length > MAX_PROMISES) return;
      const at = facts.push({ witness: 'app', end: 'open' }) - 1;
      if (at === MAX_PROMISES) return;
      const end = (fact: HeardApp): void => {
        facts[at] = fact;
        wake();
      };
      Promise.resolve(promise).then(
        () => end({ witness: 'app', end: 'resolved' }),
        (error: unknown) => {
          end(heardRejection(error));
          if (!isCallError(error)) onError(error);
        },
      );
    },
    heard: () => facts,
    busy: () => facts.some(({ end }) => end === 'open'),
  };
}
