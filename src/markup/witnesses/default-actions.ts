import { attribute, matches, own } from '../dom.js';
import type { Scene } from './scene.js';

/** Where a click on a link, or a form's submission, sends the browser. */
export interface Destination {
  readonly method: string;
  readonly url: URL;
  readonly to: 'this tab' | 'another tab' | 'a download';
  /** A form that names no action and no method. Its author most likely left it to a script. */
  readonly unhandled?: boolean;
}

const THIS_TAB = ['', '_self', '_top', '_parent'];

function destinationOf(scene: Scene, event: Event, path: EventTarget[]): Destination | undefined {
  const elements = (path as Element[]).filter((node) => own(node, 'nodeType') === 1);
  const submits = event.type === 'submit';
  const source = submits
    ? elements[0]
    : elements.find((node) => matches(node, ':is(a,area)[href]'));
  // A form that its own handler took out of the page is not sent.
  if (!source || (submits && !(event.isTrusted && own(source, 'isConnected')))) return undefined;
  const { submitter } = event as SubmitEvent;
  const setting = (name: string): string =>
    ((submitter && attribute(submitter, `form${name}`)) ?? attribute(source, name) ?? '').trim();
  const method = submits ? setting('method').toUpperCase() : '';
  const here = scene.view.location.href.split('#')[0]!;
  const address = setting(submits ? 'action' : 'href') || here;
  const base = own(source, 'baseURI');
  if (method === 'DIALOG' || !URL.canParse(address, base)) return undefined;

  const url = new URL(address, base);
  const target = setting('target');
  const isPage = ['http:', 'https:', 'file:'].includes(url.protocol);
  const inThisTab = THIS_TAB.includes(target.toLowerCase()) || target === scene.view.name;
  const scrolls = !submits && inThisTab && url.href.startsWith(`${here}#`);
  if (url.protocol === 'javascript:' || scrolls) return undefined;
  let to: Destination['to'] = inThisTab && isPage ? 'this tab' : 'another tab';
  if (matches(source, '[download]')) to = 'a download';
  const unhandled = submits && !method && /^#?$/.test(setting('action'));
  return { method: method === 'POST' ? method : 'GET', url, to, unhandled };
}

/**
 * Gives a function that lists where the step's clicks and submissions have sent the browser since
 * it was last called. An event that the page may still prevent is left for the next time.
 */
export function defaultActions(scene: Scene): () => Destination[] {
  const events = new Map<Event, EventTarget[]>();
  const hear = (event: Event): void => {
    if (scene.owns()) events.set(event, event.composedPath());
  };
  scene.onEvent(scene.view, 'click', hear);
  // Submit events stay inside their shadow root.
  scene.onEvent(own(scene.element, 'getRootNode').call(scene.element), 'submit', hear);
  return () => {
    const taken = [...events].filter(
      ([event]) => !event.eventPhase && events.delete(event) && !event.defaultPrevented,
    );
    return taken.flatMap(([event, path]) => destinationOf(scene, event, path) ?? []);
  };
}
