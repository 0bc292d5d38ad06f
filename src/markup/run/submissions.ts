import { closest, own, pathOf } from '../dom.js';
import { isSubmitButton } from '../drivers/controls.js';
import type { Control } from '../drivers/driver.js';
import { click } from '../drivers/gestures.js';
import { formSentBy } from '../schema/holder.js';
import type { Operation } from './operation.js';
import { veto } from './vetoes.js';

/** One attempt to submit a form. */
export interface Submission {
  readonly form: Element;
  readonly by: 'click' | 'event' | 'method';
  readonly submitter: Element | undefined;
  /** Makes the same attempt again, once it has been held back. */
  readonly repeat: () => void;
}

export function requestSubmit(form: HTMLFormElement, submitter?: Element): void {
  // Only one of the form's native buttons can be named as its submitter.
  const isNative = submitter?.isConnected && (submitter as Control).form === form;
  own(form, 'requestSubmit').call(form, isNative ? (submitter as HTMLElement) : undefined);
}

/**
 * Asks `admits` of each attempt by the page's code, or by a step's gestures, to submit a form.
 * One that it refuses is stopped before the page hears of it.
 */
export function guardSubmissions(
  operation: Operation,
  isGuarded: (form: Element) => boolean,
  admits: (submission: Submission) => boolean,
): void {
  const seen = new WeakSet<Event>();

  function hear(event: Event): void {
    if (seen.has(event) || !operation.isActing) return;
    seen.add(event);
    const [target] = pathOf(event);
    const by = event.type === 'click' ? 'click' : 'event';
    const submitter =
      by === 'click'
        ? closest(target, isSubmitButton)
        : ((event as SubmitEvent).submitter ?? undefined);
    const form = by === 'click' ? submitter && formSentBy(submitter) : (target as HTMLFormElement);
    if (!form || !isGuarded(form)) return;
    const repeat = (): void =>
      by === 'click' ? click(submitter!) : requestSubmit(form as HTMLFormElement, submitter);
    if (admits({ form, by, submitter, repeat })) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  operation.onEvent('click submit', hear);
  veto(operation, ['HTMLFormElement.submit'], ({ self }) => {
    const form = self as HTMLFormElement;
    if (!isGuarded(form)) return false;
    const repeat = (): void => own(form, 'submit').call(form);
    return !admits({ form, by: 'method', submitter: undefined, repeat });
  });
}
