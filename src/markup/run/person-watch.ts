import { boundedWait } from '../../core/bounded-wait.js';
import { coreError, type CallError } from '../../core/call-error.js';
import type { PersonWatch } from '../../core/source.js';
import type { PageIndex } from '../declarations/page-index.js';
import { viewOf } from '../dom.js';
import { personAt } from '../person.js';
import { Subject, type Place } from './subject.js';

/** How long a call waits for a pause in typing. */
const PAUSE_WAIT_MS = 30_000;

export const movedOn = (): CallError =>
  coreError(
    'PERSON_EDITING',
    'The page moved on while the call was under way, and may show another record now. Describe it, then call again.',
  );

const stillTyping = (): CallError =>
  coreError('PERSON_EDITING', 'The person is typing, so nothing ran. Call again in a while.');

/** Watches the person while a call waits to start. `find` is absent for a row action. */
export function watchPerson(page: PageIndex, find?: () => Place | undefined): PersonWatch {
  const person = personAt(viewOf(page.root));
  const subject = find && new Subject(page, find);
  let stopped = false;

  async function pause(): Promise<void> {
    while (!stopped && person.typingMs) {
      await new Promise((resolve) => setTimeout(resolve, person.typingMs));
    }
  }

  return {
    whenPaused: (signal) =>
      person.typingMs ? boundedWait(pause(), PAUSE_WAIT_MS, stillTyping, signal()) : undefined,
    check() {
      subject?.look(false);
      if (subject?.hasMoved) throw movedOn();
    },
    stop() {
      stopped = true;
      subject?.stop();
    },
  };
}
