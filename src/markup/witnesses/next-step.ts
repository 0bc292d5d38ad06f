import type { HeardNextStep } from '../../core/heard.js';
import type { Row } from '../declarations/records.js';
import { stepElements } from '../declarations/step-elements.js';
import { closest, elementAt, isShown, isWithin, own } from '../dom.js';
import { isUnseen, obstacle } from '../reach/reach.js';
import { otherRecordTest } from '../run/other-record.js';
import type { Scene } from './scene.js';

/** Tells the element that a step has brought into view from those that are open for something else. */
export class NextStep {
  readonly #scene: Scene;
  readonly #name: string;
  readonly #record: string | undefined;
  readonly #address: string;
  /** Those that were in view before the step, and have been ever since. */
  readonly #standing: Set<Element>;
  /** Whether it was the step's work that first added or changed an element. */
  readonly #byStep = new WeakMap<Element, boolean>();
  readonly #isForAnother: ((element: Element) => boolean) | undefined;
  #found: Element | undefined;

  /** `layer` is a menu or dialog that an earlier step opened, so that all in it is the call's. */
  constructor(scene: Scene, name: string, row: Row | undefined, layer: Element | undefined) {
    const { view, element } = scene;
    this.#scene = scene;
    this.#name = name;
    this.#record = row?.id;
    this.#isForAnother = row && otherRecordTest(scene.page, row, this.#all());
    this.#address = view.location.href;
    const isOurs = (one: Element): unknown => one !== element && layer && isWithin(one, layer);
    this.#standing = new Set(this.#all().filter((one) => isShown(one) && !isOurs(one)));
    const observer = new view.MutationObserver((mutations) => this.#note(mutations));
    const options = { subtree: true, childList: true, attributes: true };
    observer.observe(own(element, 'ownerDocument'), options);
    scene.onStop(() => observer.disconnect());
  }

  /** The element that was found, or the one that a render has put in its place. */
  get element(): Element | undefined {
    if (this.#found && !own(this.#found, 'isConnected')) this.look();
    return this.#found && own(this.#found, 'isConnected') ? this.#found : undefined;
  }

  /** It still shows, outside its row, so another row would find it open for something else. */
  get lingers(): boolean {
    const { element } = this;
    return !!element && isShown(element) && !this.#scene.page.scopeOf(element)?.row;
  }

  /** All that have appeared for it, usable or not. */
  appeared(): Element[] {
    return this.#inView().filter((one) => this.#isAnswer(one));
  }

  look(): HeardNextStep['is'] {
    const appeared = this.appeared();
    const usable = appeared.filter((one) => !obstacle(one));
    if (usable.length > 1) return 'several';
    if (usable[0] && this.#isForAnother?.(usable[0])) return 'taken';
    this.#found = usable[0] ?? this.#found;
    if (usable.length) return 'shown';
    return appeared.length ? 'disabled' : this.#inView().length ? 'taken' : 'missing';
  }

  #all(): Element[] {
    return stepElements(this.#scene.page, this.#name, this.#record);
  }

  /** In its own row it may also show on hover alone, where it can be for nothing else. */
  #inView(): Element[] {
    for (const one of this.#standing) if (!isShown(one)) this.#standing.delete(one);
    const isInRow = (one: Element): unknown => this.#record && this.#scene.page.scopeOf(one)?.row;
    return this.#all().filter((one) => isShown(one) || (isInRow(one) && !isUnseen(obstacle(one))));
  }

  #isAnswer(element: Element): boolean {
    if (this.#standing.has(element)) return false;
    // A route's view may be drawn by a request that began before the call.
    if (this.#scene.view.location.href !== this.#address) return true;
    const changed = closest(element, (at) => this.#byStep.has(at));
    return !changed || this.#byStep.get(changed)!;
  }

  #note(mutations: MutationRecord[]): void {
    const scene = this.#scene;
    const isOwn = scene.owns();
    for (const { target, attributeName, addedNodes } of mutations) {
      for (const node of attributeName ? [target] : addedNodes) {
        const element = own(node, 'nodeType') === 1 && elementAt(node);
        // A change to what holds the operated element, such as the body, opens nothing by itself.
        if (!element || this.#byStep.has(element) || isWithin(scene.element, element)) continue;
        this.#byStep.set(element, isOwn);
      }
    }
    // One that is hidden and shown again for this step is seen to go only now.
    for (const one of this.#standing) if (!isShown(one)) this.#standing.delete(one);
    if (isOwn) scene.wake();
  }
}
