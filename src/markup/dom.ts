export type View = Window & typeof globalThis;

export const CONTROLS = 'input,select,textarea';

const OURS =
  /^pling-(surface|approval|activity|console|action|declare|connection|handoff|devtools)$/;
const HIDDEN = '[hidden],[inert],dialog:not([open])';

/**
 * Reads a node's own member. On a form, a control named `id` or `children` would shadow it. It is
 * slower than a plain read, so what is asked of every element of a long list tries that first.
 */
export function own<Target extends Node, Key extends keyof Target>(
  node: Target,
  key: Key,
): Target[Key] {
  const value = node[key];
  // What hides a member is an element, or a list of them.
  if (typeof value !== 'object' || !value) return value;
  const kind = (node as { [Symbol.toStringTag]?: string })[Symbol.toStringTag];
  if (kind !== 'HTMLFormElement' && kind !== 'HTMLDocument') return value;
  return Reflect.get(Object.getPrototypeOf(node) as object, key, node) as Target[Key];
}

/** Gives elements `data-pling-*` attributes that they do not have. */
export interface Giver {
  attribute(element: Element, name: string, written: string | null): string | null;
  /** The selector, with each such attribute in it standing for the elements that are given it too. */
  widen(element: Element, selector: string, isForContent?: boolean): string;
}

let giver: Giver | undefined;

export function setGiver(next: Giver | undefined): void {
  giver = next;
}

export function attribute(element: Element, name: string): string | null {
  const written =
    typeof element.getAttribute === 'function'
      ? element.getAttribute(name)
      : own(element as Element, 'getAttribute').call(element, name);
  return giver ? giver.attribute(element, name, written) : written;
}

/** The browser is slow to look up a name that was joined anew. */
const prefixed: Record<string, string> = {};

/** A `data-pling-*` attribute, without the stray spaces and decomposed accents of typed markup. */
export function declared(element: Element, name: string): string | undefined {
  return attribute(element, (prefixed[name] ??= `data-pling-${name}`))
    ?.trim()
    .normalize();
}

export function matches(element: Element, selector: string): boolean {
  const wide = giver?.widen(element, selector) ?? selector;
  return typeof element.matches === 'function'
    ? element.matches(wide)
    : own(element as Element, 'matches').call(element, wide);
}

export function holdsMatch(element: Element, selector: string): boolean {
  const wide = giver?.widen(element, selector, true) ?? selector;
  return !!own(element, 'querySelector').call(element, wide);
}

/** What a call operates: an action's element, or a step's. */
export const OPERATED = '[data-pling-action],[data-pling-step]';

export const isOperated = (element: Element): boolean => matches(element, OPERATED);

export const isRead = (element: Element): boolean =>
  declared(element, 'effect')?.toLowerCase() === 'read';

export function tagOf(element: Element): string {
  const tag = element.localName;
  return typeof tag === 'string' ? tag : own(element, 'localName');
}

export function isCustom(element: Element): boolean {
  return tagOf(element).includes('-');
}

/** A headless page's constructors are not the global ones. */
export function viewOf(element: Element): View {
  return own(element, 'ownerDocument').defaultView as View;
}

export function byId(near: Element, id: string): Element | null | undefined {
  return (own(near, 'getRootNode').call(near) as Partial<Document>).getElementById?.(id);
}

/** Nothing inside is read: the author said so, or it is one of our own elements. */
export function isFence(element: Element): boolean {
  return OURS.test(tagOf(element)) || attribute(element, 'data-pling-ignore') !== null;
}

/** The element that a node is, or that holds it: a shadow root's host, a text's parent. */
export function elementAt(node: Node | null): Element | undefined {
  if (!node) return undefined;
  const type = own(node, 'nodeType');
  return type === 1
    ? (node as Element)
    : type === 11
      ? (node as ShadowRoot).host
      : elementAt(node.parentNode);
}

/** The parent as the person sees it, through slots and shadow roots. */
export function parentOf(element: Element): Element | undefined {
  const parent = elementAt(own(element, 'parentNode'));
  return (parent && shadowOf(parent) && own(element, 'assignedSlot')) || parent;
}

export function shadowOf(element: Element): ShadowRoot | undefined {
  const shadow = element.shadowRoot && own(element, 'shadowRoot');
  return shadow && !OURS.test(tagOf(element)) ? shadow : undefined;
}

export function closest(
  element: Element | undefined,
  test: (ancestor: Element) => unknown,
): Element | undefined {
  while (element && !test(element)) element = parentOf(element);
  return element;
}

/**
 * Works out what an element takes from its ancestors, from the outermost inwards. With `known`,
 * which it adds to, asking about many elements of a deep tree passes each ancestor once.
 */
export function inherit<Value>(
  element: Element | undefined,
  derive: (element: Element, outer: Value | undefined) => Value | undefined,
  known?: Map<Element, Value | undefined>,
  isTop?: (element: Element) => boolean,
): Value | undefined {
  const chain: Element[] = [];
  for (
    ;
    element && !known?.has(element);
    element = isTop?.(element) ? undefined : parentOf(element)
  )
    chain.push(element);
  let value = known?.get(element!);
  while ((element = chain.pop())) {
    value = derive(element, value);
    known?.set(element, value);
  }
  return value;
}

const firstChildOf = (element: Element): Element | null =>
  tagOf(element) === 'form' ? own(element, 'firstElementChild') : element.firstElementChild;

const nextSiblingOf = (element: Element): Element | null =>
  tagOf(element) === 'form' ? own(element, 'nextElementSibling') : element.nextElementSibling;

/** It holds nothing but text. */
export const isLeaf = (element: Element): boolean =>
  !firstChildOf(element) && !shadowOf(element) && tagOf(element) !== 'slot';

function elementsIn(parent: Element | ShadowRoot): Element[] {
  const elements = [];
  for (let at = own(parent, 'firstElementChild'); at; at = own(at, 'nextElementSibling'))
    elements.push(at);
  return elements;
}

/** The children that a person sees, where a shadow root or a slot makes them differ from its own. */
function composedChildrenOf(element: Element): Element[] | undefined {
  const shadow = shadowOf(element);
  if (shadow)
    return elementsIn(shadow).concat(elementsIn(element).filter((at) => !own(at, 'assignedSlot')));
  const slotted = tagOf(element) === 'slot' && (element as HTMLSlotElement).assignedElements();
  return slotted && slotted.length ? slotted : undefined;
}

/** As the person sees them. */
export const childrenOf = (element: Element): Element[] =>
  composedChildrenOf(element) ?? elementsIn(element);

/** An element whose children a walk has not all visited. */
interface Level<State> {
  readonly parent: Element;
  readonly state: State;
  next: Element;
  /** Those after `next`, last first, where they are not simply its siblings. */
  readonly rest: Element[] | undefined;
}

/** Visits descendants in the order that the person sees them. No depth overflows the stack. */
export class Walk<State = void> {
  /** What was given for the parent of the element that was visited last. */
  state!: State;
  #levels: Level<State>[] = [];

  constructor(root?: Element, state?: State) {
    if (root) this.enter(root, state as State);
  }

  /** Has the children of this element visited next. */
  enter(parent: Element, state: State): void {
    const rest = composedChildrenOf(parent)?.reverse();
    const next = rest ? rest.pop() : firstChildOf(parent);
    if (next) this.#levels.push({ parent, state, next, rest });
  }

  next(): Element | undefined {
    const level = this.#levels.at(-1);
    if (!level) return undefined;
    const { next: element, rest } = level;
    this.state = level.state;
    const following = rest ? rest.pop() : nextSiblingOf(element);
    if (following) level.next = following;
    else this.#levels.pop();
    return element;
  }

  /**
   * For a walk that paused while the page changed. It gives up, and returns, each parent that is
   * lost or among whose children it has lost its place.
   */
  abandon(isLost: (parent: Element) => boolean, moved: ReadonlySet<Element>): Element[] {
    const lost: Element[] = [];
    this.#levels = this.#levels.filter(({ parent, next, rest }) => {
      const holds = !isLost(parent) && !moved.has(next) && !rest?.some((at) => moved.has(at));
      if (!holds) lost.push(parent);
      return holds;
    });
    return lost;
  }
}

/** The descendants that pass `test`, without looking inside them or behind fences. */
export function findAll(element: Element, test: (descendant: Element) => unknown): Element[] {
  const found: Element[] = [];
  const walk = new Walk(element);
  for (let at; (at = walk.next());) {
    if (isFence(at)) continue;
    if (test(at)) found.push(at);
    else walk.enter(at);
  }
  return found;
}

/** The native controls of a `<form>`, or of a wrapper that stands in for one. */
export function elementsOf(form: Element): Element[] {
  return [...(own(form as HTMLFormElement, 'elements') ?? form.querySelectorAll(CONTROLS))];
}

/** By its own attributes, which cost nothing to read. Stylesheets are left out. */
export function isHidden(element: Element): boolean {
  return (
    matches(element, HIDDEN) ||
    (attribute(element, 'style') !== null &&
      own(element as HTMLElement, 'style')?.display === 'none')
  );
}

/** Whether it is drawn, stylesheets included. This may work out styles, so ask it of few elements. */
export function isShown(element: Element): boolean {
  if (!element.isConnected || closest(element, isHidden)) return false;
  const styleOf = (at: Element): CSSStyleDeclaration => viewOf(at).getComputedStyle(at);
  // jsdom draws nothing, but does apply stylesheets.
  if (!element.checkVisibility)
    return (
      !closest(element, (at) => styleOf(at).display === 'none') &&
      styleOf(element).visibility !== 'hidden'
    );
  for (let at: Element | undefined = element; at; at = parentOf(at)) {
    if (at.checkVisibility({ visibilityProperty: true })) return true;
    // Such an element has no box of its own to be visible.
    if (styleOf(at).display !== 'contents') break;
  }
  return false;
}

/** The element that has the focus, inside shadow roots too. */
export function focusedIn(document: Document): Element | undefined {
  let active = own(document, 'activeElement');
  while (active && own(active, 'shadowRoot')?.activeElement)
    active = active.shadowRoot!.activeElement;
  return active ?? undefined;
}

export function isWithin(element: Element, ancestor: Element): boolean {
  return !!closest(element, (at) => at === ancestor);
}

/** The elements that an event passes, from its target outwards. */
export function pathOf(event: Event): Element[] {
  return (event.composedPath() as Element[]).filter((node) => own(node, 'nodeType') === 1);
}

/** Listens ahead of the page's own elements. Returns a function that stops it. */
export function capture(
  target: EventTarget,
  types: string,
  listener: (event: Event) => void,
): () => void {
  const each = (method: 'addEventListener' | 'removeEventListener'): void => {
    for (const type of types.split(' '))
      own(target as Node, method).call(target, type, listener, true);
  };
  each('addEventListener');
  return () => each('removeEventListener');
}
