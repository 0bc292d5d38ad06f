import { CallError } from '../core/call-error.js';
import type { Ran } from '../core/source.js';
import { attribute, matches, own, viewOf } from './dom.js';

interface Navigation extends EventTarget {
  readonly transition: unknown;
}

interface NavigateEvent extends Event {
  readonly destination: { readonly url: string; readonly sameDocument: boolean };
  readonly downloadRequest: string | null;
}

/** Where an event's default action takes this tab, if anywhere. */
function destination(event: Event, path: EventTarget[]): string | undefined {
  if (event.type === 'navigate') {
    const { destination, downloadRequest } = event as NavigateEvent;
    const routed = (path[0] as Navigation).transition;
    return destination.sameDocument || downloadRequest !== null || routed
      ? undefined
      : destination.url;
  }
  const elements = (path as Element[]).filter((node) => own(node, 'nodeType') === 1);
  const submits = event.type === 'submit';
  const source = submits
    ? elements[0]
    : elements.find((node) => matches(node, 'a[href]:not([download])'));
  if (!source) return undefined;
  const { submitter } = event as SubmitEvent;
  const setting = (name: string): string =>
    (submitter && attribute(submitter, `form${name}`)) ?? attribute(source, name) ?? '';
  if (!/^(_self|_top|_parent|)$/i.test(setting('target')) || /dialog/i.test(setting('method')))
    return undefined;
  const here = viewOf(source).location.href;
  const address = setting(submits ? 'action' : 'href') || here.split('#')[0]!;
  const base = own(source, 'baseURI');
  const url = URL.canParse(address, base) ? new URL(address, base).href : '';
  const scrolls = !submits && url.includes('#') && url.split('#')[0] === here.split('#')[0];
  return scrolls || !/^(http|file)/.test(url) ? undefined : url;
}

let seen: Map<Event, EventTarget[]> | undefined;

function hear(event: Event): void {
  seen?.set(event, event.composedPath());
}

/** Performs the gesture that commits a call, and tells what the browser made of it. */
export function perform(element: Element, gesture: () => unknown): Ran {
  const view = viewOf(element);
  const sources = [
    [view, 'click'],
    // Submit events stay inside their shadow root.
    [own(element, 'getRootNode').call(element), 'submit'],
    [(view as { navigation?: Navigation }).navigation, 'navigate'],
  ] as const;
  // The page's own question is the person's to answer. We only need to learn of a refusal.
  // oxlint-disable-next-line typescript/unbound-method
  const { confirm } = view;
  let refused = false;
  view.confirm = (message) => !(refused = !confirm.call(view, message));
  // These stay: each one that comes or goes on `navigation` is a message to the browser process.
  for (const [target, type] of sources) target?.addEventListener(type, hear, true);
  const events = (seen = new Map<Event, EventTarget[]>());
  try {
    gesture();
  } finally {
    view.confirm = confirm;
    seen = undefined;
  }
  if (refused)
    throw new CallError('PERMISSION_DENIED', "The page's own confirmation was declined.");

  let url: string | undefined;
  for (const [event, path] of events) {
    if (!event.defaultPrevented) url = destination(event, path) ?? url;
  }
  // Only the path: a query can carry hidden fields.
  return { navigatingTo: url && new URL(url).pathname };
}
