import type { Witness } from '../../core/heard.js';
import { attribute, matches, own } from '../dom.js';
import { AWAITED } from './globals/for-calls.js';
import { RENDER_MS, type Scene } from './scene.js';

const LOADERS = 'script[src],link[rel=modulepreload],link[rel=stylesheet]';
/** How many frames a step that opens the next one waits for. A menu may ask for them without end. */
const OPENING_FRAMES = 8;

/** Waits for what a step's code is waiting for itself, since its save may come after that. */
export function workWitness(scene: Scene): Witness {
  const document = own(scene.element, 'ownerDocument');
  /** Responses' bodies, which are waited for like their requests. */
  let bodies = 0;
  /** All else may never end, such as a stream or a lock, so it is waited for up to the horizon. */
  let others = 0;
  let markedBusy = false;
  let framesLeft = scene.terms.leads ? OPENING_FRAMES : Infinity;

  function begin(): () => void {
    others++;
    return () => {
      others--;
      scene.wake();
    };
  }

  scene.onUse(
    ['Response.json', 'Response.text', 'Response.blob', 'Response.arrayBuffer'],
    ({ result, own: isOwn }) => {
      if (!isOwn) return;
      bodies++;
      const end = (): void => {
        bodies--;
        scene.prolong(RENDER_MS);
      };
      Promise.resolve(result).then(end, end);
    },
  );
  scene.onUse(['ReadableStreamDefaultReader.read', ...AWAITED], ({ result, traced }) => {
    const end = traced && begin();
    if (end) Promise.resolve(result).then(end, end);
  });
  scene.onUse(['Element.animate'], (use) => {
    const animation = use.result as Animation | undefined;
    const { endTime } = animation?.effect?.getComputedTiming() ?? {};
    if (!use.traced || !(Date.now() + Number(endTime) < scene.horizon)) return;
    const end = begin();
    const finish = (): void => (use.resume(), end());
    animation!.finished.then(finish, finish);
  });
  scene.onUse(['IDBFactory.open', 'IDBDatabase.transaction'], (use) => {
    if (!use.traced || !use.result) return;
    const end = begin();
    for (const type of use.name === 'IDBFactory.open'
      ? ['success', 'error']
      : ['complete', 'abort']) {
      (use.result as EventTarget).addEventListener(type, (event) => {
        if (event.target !== use.result) return;
        use.resume();
        end();
      });
    }
  });
  scene.onUse(['requestAnimationFrame'], ({ traced }) => {
    // A hidden tab draws no frames.
    if (traced && !document.hidden && framesLeft-- > 0) scene.view.requestAnimationFrame(begin());
  });
  scene.onMutation(({ target, attributeName, addedNodes }) => {
    // A bundler fetches a route's code this way.
    for (const node of target === document.head ? addedNodes : []) {
      if (own(node, 'nodeType') !== 1 || !matches(node as Element, LOADERS)) continue;
      const end = begin();
      for (const type of ['load', 'error']) node.addEventListener(type, end, { once: true });
    }
    markedBusy ||= attributeName === 'aria-busy' && target === document.documentElement;
  });

  const isMarked = (): boolean =>
    markedBusy && attribute(document.documentElement, 'aria-busy') === 'true';

  return {
    heard: () => (bodies || isMarked() ? [{ witness: 'work', kind: 'busy' }] : []),
    busy: () =>
      scene.justWorked || bodies > 0 || isMarked() || (others > 0 && Date.now() < scene.horizon),
  };
}
