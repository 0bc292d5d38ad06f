import { CallError } from '../../src/core/call-error.js';

/** The largest part, of about 100 kB, arrives in this time at 40 kbit/s. */
const LOAD_MS = 20_000;

/** The build of `dist/browser` passes each `import()` through this, so that none waits for ever. */
export function loadPart<Part>(loading: Promise<Part>): Promise<Part> {
  return new Promise((resolve, reject) => {
    const refuse = (): void =>
      reject(new CallError('LOAD_FAILED', 'A part of Pling did not load. Reload the page.'));
    // Unlike a timer, a signal is never taken for the work of a call.
    const limit = AbortSignal.timeout(LOAD_MS);
    limit.addEventListener('abort', refuse);
    loading
      .then(resolve, (error: unknown) => {
        console.error('pling: serve all of dist/browser from one folder.', error);
        refuse();
      })
      .finally(() => limit.removeEventListener('abort', refuse));
  });
}
