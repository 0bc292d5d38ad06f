import type { Dispose } from '../../core/action.js';
import type { PageIndex } from '../declarations/page-index.js';
import { viewOf } from '../dom.js';
import { personAt, type Edit } from '../person.js';
import { unheard } from '../witnesses/causes.js';
import { statesOf } from './subject.js';

/** A request that starts, or a change that shows, this soon after a submit is taken for its work. */
const ANSWER_MS = 3000;
/** A save that takes longer still leaves the edits unsent. */
const SAVE_MS = 60_000;

/**
 * Learns whether the person's submits went through, since one that the app or its server refused
 * leaves their edits unsent. It needs a request that succeeded, or a change to declared data.
 */
export function followPersonsSaves(page: PageIndex): Dispose {
  const view = viewOf(page.root);
  const { onSubmit } = personAt(view);
  const states = (): string => JSON.stringify(statesOf(page));
  let stop: Dispose | undefined;

  function follow(edits: Edit[]): void {
    stop?.();
    const began = view.performance.now();
    const before = states();
    let hasFailed = false;
    const decide = (isSent: boolean): void => {
      for (const edit of edits) edit.submitted = isSent && !hasFailed;
    };
    const isAnswer = (time = view.performance.now()): boolean =>
      time >= began && time - began < ANSWER_MS;
    const follower = {
      row: () => isAnswer() && decide(true),
      element() {},
      activity: () => isAnswer() && states() !== before && decide(true),
    };
    const requests = new view.PerformanceObserver((list) => {
      for (const entry of list.getEntries() as PerformanceResourceTiming[]) {
        const { initiatorType, startTime, responseStatus: status, name } = entry;
        if (!isAnswer(startTime) || !/fetch|xmlhttp/.test(initiatorType)) continue;
        // Another origin's status may be withheld, which reads like a lost connection.
        hasFailed ||= status >= 400 || (status === 0 && name.startsWith(view.origin));
        decide(true);
      }
    });
    decide(false);
    requests.observe({ type: 'resource' });
    page.followers.add(follower);
    const timer = unheard(() => setTimeout(() => stop!(), SAVE_MS));
    stop = () => {
      clearTimeout(timer);
      requests.disconnect();
      page.followers.delete(follower);
    };
  }

  const hear = (form: Element, edits: Edit[]): unknown => page.scopeOf(form) && follow(edits);
  onSubmit.add(hear);
  return () => (onSubmit.delete(hear), stop?.());
}
