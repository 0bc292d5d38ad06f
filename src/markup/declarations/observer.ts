import { passwords } from '../drivers/controls.js';
import {
  attribute,
  elementAt,
  isCustom,
  matches,
  OPERATED,
  own,
  shadowOf,
  tagOf,
  viewOf,
} from '../dom.js';
import { STRUCTURAL } from './attribute-names.js';
import { toggle } from './multimap.js';
import { Selectors } from './selectors.js';
import { SHELVING } from './shelved.js';

/** How much of an element has changed. Each level takes in those below it. */
export const Touch = {
  /** Only what a field or a state reads. */
  Value: 0,
  /** What it holds, from which a schema may take words. */
  Content: 1,
  /** An attribute, which may bear on all that it holds. */
  Attribute: 2,
  /** What it declares. */
  Declaration: 3,
} as const;
export type Touch = (typeof Touch)[keyof typeof Touch];

export function touch(touched: Map<Element, Touch>, element: Element, how: Touch): void {
  if (how >= (touched.get(element) ?? Touch.Value)) touched.set(element, how);
}

/** What happened since the index was last told. */
export interface Changes {
  /** Subtrees that came, went or changed their meaning. */
  readonly subtrees: Set<Element>;
  readonly touched: Map<Element, Touch>;
}

export interface Observer {
  readonly selectors: Selectors;
  /** Follows, or stops following, a subtree outside the root. */
  annex(element: Element, present: boolean): void;
  /** Follows, or stops following, what a mutation observer misses about an element. */
  follow(element: Element, present: boolean, inRow: boolean): void;
  /** Hands over the changes that have not been reported yet. */
  flush(): void;
  stop(): void;
}

const IN_ACTION = `${OPERATED},:is(${OPERATED}) *`;
const EVENTS = ['input', 'change', 'submit', 'toggle'];
const OPTIONS = { subtree: true, childList: true, characterData: true, attributeOldValue: true };
/** How many custom elements are checked at each call for a shadow root attached late. */
const LATE_SHADOW_LIMIT = 64;

/**
 * Surfaces share one `then` on each `whenDefined` promise, so that an element which is never
 * defined does not keep old surfaces in memory.
 */
const awaiting = new WeakMap<Promise<unknown>, Set<(tag: string) => void>>();

/** `onHeard` is called once `receive` has been given changes that came with no `flush`. */
export function observe(
  root: Element,
  host: Element,
  receive: (changes: Changes) => void,
  onHeard: () => void,
): Observer {
  const view = viewOf(root);
  const trees = new Set<Element | ShadowRoot>();
  const undefinedElements = new Set<Element>();
  const shadowless = new Set<Element>();
  const waits = new Map<string, Set<(tag: string) => void>>();
  let subtrees = new Set([root]);
  let touched = new Map<Element, Touch>();
  let isStopped = false;

  const observer = new view.MutationObserver((mutations) => {
    take(mutations);
    onHeard();
  });
  const selectors = new Selectors(
    root,
    host,
    (element, isDeep) => (isDeep ? subtrees.add(element) : touched.set(element, Touch.Declaration)),
    report,
  );

  function take(mutations: MutationRecord[]): void {
    for (const { target, attributeName, oldValue, addedNodes, removedNodes } of mutations) {
      const element = elementAt(target);
      if (!element) continue;
      // A class may show or hide a form's fields, or a choice.
      let telling = attributeName !== 'class' || matches(element, IN_ACTION);
      if (attributeName) {
        const value = attribute(element, attributeName);
        if (attributeName === 'type' && oldValue?.toLowerCase() === 'password')
          passwords.add(element);
        if (value === oldValue) continue;
        if (STRUCTURAL.test(attributeName)) subtrees.add(element);
        if (!oldValue?.includes(SHELVING) !== !value?.includes(SHELVING)) subtrees.add(element);
        // Animations rewrite `style` on every frame.
        if (attributeName === 'style') telling = /none/i.test(`${oldValue}${value}`);
      }
      for (const nodes of attributeName ? [] : [removedNodes, addedNodes]) {
        for (let at = 0; at < nodes.length; at++) {
          if (own(nodes[at]!, 'nodeType') === 1) subtrees.add(nodes[at] as Element);
        }
      }
      const shadow = shadowOf(element);
      if (shadow && !trees.has(shadow) && element !== outerHost) subtrees.add(element);
      const isDeclaring = attributeName && /^(data-)?pling-|^(for|form|id)$/.test(attributeName);
      const how = isDeclaring ? Touch.Declaration : attributeName ? Touch.Attribute : Touch.Content;
      touch(touched, element, telling ? how : Touch.Value);
    }
    if (mutations.length) selectors.marks?.follow(mutations, trees);
    if (!subtrees.size && !touched.size) return;
    const changes = { subtrees, touched };
    subtrees = new Set();
    touched = new Map();
    receive(changes);
  }

  function report(): void {
    if (isStopped) return;
    flush();
    onHeard();
  }

  function hear(event: Event): void {
    const element = event.composedPath()[0] as Element;
    touch(touched, element, event.type === 'toggle' ? Touch.Attribute : Touch.Value);
    // The page's own listeners go first: they may set the value again.
    queueMicrotask(report);
  }

  function listen(tree: Element | ShadowRoot, present: boolean): void {
    if (trees.has(tree) === present) return;
    if (present) observer.observe(tree, OPTIONS);
    trees[present ? 'add' : 'delete'](tree);
    const method = own(tree as Node, present ? 'addEventListener' : 'removeEventListener');
    for (const type of EVENTS) method.call(tree, type, hear, true);
  }

  function onDefined(tag: string): void {
    for (const element of undefinedElements) if (tagOf(element) === tag) subtrees.add(element);
    report();
  }

  function awaitDefinition(tag: string): void {
    const defined = view.customElements.whenDefined(tag);
    const listeners = awaiting.get(defined) ?? new Set();
    if (!awaiting.has(defined)) notifyOn(defined, tag, listeners);
    waits.set(tag, listeners.add(onDefined));
  }

  function flush(): void {
    selectors.sync();
    for (const element of shadowless) if (shadowOf(element)) subtrees.add(element);
    take(observer.takeRecords());
  }

  // A surface inside a shadow root may be given its content through a slot.
  let outerHost: Element | undefined;
  listen(root, true);
  return {
    selectors,
    flush,
    annex(element, present) {
      listen(element, present);
      subtrees.add(element);
    },
    follow(element, present, inRow) {
      const shadow = shadowOf(element);
      const tag = tagOf(element);
      if (shadow) listen(shadow, present);
      if (
        tag === 'slot' &&
        present &&
        element.getRootNode() === own(root, 'getRootNode').call(root)
      ) {
        outerHost = (element.getRootNode() as Partial<ShadowRoot>).host;
        if (outerHost) listen(outerHost, true);
      }
      if (!isCustom(element)) return;
      const isUndefined = present && !view.customElements.get(tag);
      toggle(undefinedElements, element, isUndefined);
      if (isUndefined && !waits.has(tag)) awaitDefinition(tag);
      const room = shadowless.size < LATE_SHADOW_LIMIT;
      toggle(shadowless, element, present && !shadow && !inRow && room);
    },
    stop() {
      isStopped = true;
      observer.disconnect();
      selectors.stop();
      for (const tree of trees) listen(tree, false);
      for (const listeners of waits.values()) listeners.delete(onDefined);
      for (const held of [subtrees, touched, undefinedElements, shadowless]) held.clear();
    },
  };
}

function notifyOn(
  defined: Promise<unknown>,
  tag: string,
  listeners: Set<(tag: string) => void>,
): void {
  awaiting.set(defined, listeners);
  defined.then(
    () => listeners.forEach((listener) => listener(tag)),
    // A reserved name, such as SVG's `font-face`, can never be defined.
    () => {},
  );
}
