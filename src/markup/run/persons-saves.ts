import type { Dispose } from '../../core/action.js';
import type { PageIndex } from '../declarations/page-index.js';
import { isWithin, matches, pathOf, viewOf } from '../dom.js';
import { isSubmitButton } from '../drivers/controls.js';
import { personAt, type Edit } from '../person.js';
import { formSentBy } from '../schema/holder.js';
import { unheard } from '../witnesses/causes.js';
import { onRequest } from '../witnesses/globals/answers.js';
import { picksIn } from './picks.js';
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
  const person = personAt(view);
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
    const isAnswer = (): boolean => view.performance.now() - began < ANSWER_MS;
    const follower = {
      mayLag: true,
      row: () => isAnswer() && decide(true),
      element() {},
      activity: () => isAnswer() && states() !== before && decide(true),
    };
    let isFollowing = true;
    const stopHearing = onRequest(view, (accepted) => {
      if (!isAnswer()) return;
      void accepted.then((isAccepted) => {
        hasFailed ||= !isAccepted;
        if (isFollowing) decide(true);
      });
    });
    decide(false);
    page.followers.add(follower);
    const timer = unheard(() => setTimeout(() => stop!(), SAVE_MS));
    stop = () => {
      clearTimeout(timer);
      isFollowing = false;
      stopHearing();
      page.followers.delete(follower);
    };
  }

  function hear(event: Event): void {
    const path = person.did(event) ? pathOf(event) : [];
    const button = event.type === 'click' && path.find(isSubmitButton);
    const form = event.type === 'submit' ? path[0] : button && formSentBy(button);
    // A native button's press counts once it has bubbled, which one that a call holds back never does.
    // Any other sends as it is clicked, so it is heard first.
    const isEarly = event.eventPhase === event.CAPTURING_PHASE;
    const isNative =
      button && (button as HTMLButtonElement).form && matches(button, ':not([type=button])');
    if (!form || !page.scopeOf(form) || (button && !!isNative === isEarly)) return;
    const typed = [...person.edits].filter(
      ([control, edit]) => edit.form === form || isWithin(control, form),
    );
    const edits = [...typed, ...picksIn(form)].map(([, edit]) => edit);
    if (edits.length) follow(edits);
  }

  const listen = (method: 'addEventListener' | 'removeEventListener'): void => {
    for (const type of ['submit', 'click']) view[method](type, hear, true);
    view[method]('click', hear);
  };
  listen('addEventListener');
  return () => (listen('removeEventListener'), stop?.());
}
