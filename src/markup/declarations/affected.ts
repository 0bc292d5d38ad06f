import { attribute, byId, closest, isOperated, matches, parentOf, tagOf, Walk } from '../dom.js';
import { ATTRIBUTE_NAMES } from './attribute-names.js';
import type { Family } from './family.js';
import { file, type Multimap } from './multimap.js';

/** What the index knows of an element. */
export interface Known {
  readonly action?: { readonly family: Family } | undefined;
  readonly step?: { readonly family: Family } | undefined;
  readonly list?: unknown;
  readonly row?: unknown;
  /** Set on a `<label for>`, and on a control with `form`. */
  readonly link?: string | undefined;
}

const REFERENCES = ['aria-labelledby', 'aria-describedby', 'aria-controls'];
const REFERRER = REFERENCES.map((name) => `[${name}]`).join();
/** Their coming or going may bear on any action, or on a diagnostic. */
const FAR_REACHING = `style,link,select,pling-declare,pling-approval,${ATTRIBUTE_NAMES.map((name) => `[data-pling-${name}]`).join()}`;
/** These speak for the form or the fieldset around them, in which other actions may lie. */
const SHARED = 'legend,button,[type=submit i],[type=image i]';
const RELAYS = `${SHARED},form,fieldset,label,select,style`;

/**
 * Works out which actions' schemas and descriptions a change to the page may bear on, so that a
 * clock or a spinner does not have the whole catalog read again.
 */
export class Affected {
  /** Nothing while it may be any of them. */
  #families: Set<Family> | undefined;
  readonly #known: (element: Element) => Known | undefined;
  /** By id, the elements outside rows that take words from the element with that id. */
  readonly #referrers: Multimap<Element> = new Map();
  readonly #references = new Map<Element, string[]>();
  /** What has changed. True if the element itself has, and not only what it holds. */
  readonly #changed = new Map<Element, boolean>();
  #hasSharedMoved = false;

  constructor(known: (element: Element) => Known | undefined) {
    this.#known = known;
  }

  /** Told of each element that is indexed, or taken out of the index. */
  follow(element: Element, isOutsideRows: boolean): void {
    const old = this.#references.get(element);
    if (old) {
      for (const id of old) file(this.#referrers, id, element, false);
      this.#references.delete(element);
    }
    if (!isOutsideRows || !matches(element, REFERRER)) return;
    const ids = REFERENCES.flatMap((name) => attribute(element, name)?.match(/\S+/g) ?? []);
    this.#references.set(element, ids);
    for (const id of ids) file(this.#referrers, id, element, true);
  }

  noteAll(): void {
    this.#families = undefined;
  }

  /** An element came or went. What held it is noted apart. */
  noteMoved(element: Element): void {
    if (!this.#families) return;
    if (matches(element, FAR_REACHING)) return this.noteAll();
    this.#hasSharedMoved ||= matches(element, SHARED);
    this.#noteReferrers(element);
  }

  noteChanged(element: Element, isItself: boolean): void {
    if (!this.#families || this.#changed.get(element)) return;
    // Filed anew, so that `take` comes to it again if it has passed it.
    this.#changed.delete(element);
    this.#changed.set(element, isItself);
  }

  /** The families that were affected since the last time. Nothing if it may be any. */
  take(): Set<Family> | undefined {
    const climbed = new Map<Element, boolean>();
    const searched = new Set<Element>();
    for (const [element, isItself] of this.#changed) {
      if (this.#families && isItself) this.#searchInside(element, searched);
      if (this.#families) this.#climb(element, climbed);
    }
    const families = this.#families;
    this.#families = new Set();
    this.#changed.clear();
    this.#hasSharedMoved = false;
    return families;
  }

  #noteReferrers(element: Element): void {
    const id = this.#referrers.size && attribute(element, 'id');
    for (const referrer of (id && this.#referrers.get(id)) || []) this.noteChanged(referrer, true);
  }

  #noteLinked(element: Element): void {
    const id = attribute(element, tagOf(element) === 'label' ? 'for' : 'form');
    const target = id && byId(element, id);
    if (target) this.noteChanged(target, true);
  }

  /** An element's attributes may hide or disable all that it holds. */
  #searchInside(element: Element, searched: Set<Element>): void {
    const walk = new Walk(element);
    for (let at; (at = walk.next());) {
      if (searched.has(at)) continue;
      searched.add(at);
      const { action, step, list, row, link } = this.#known(at) ?? {};
      if (action ?? step ?? list ?? row) return this.noteAll();
      if (link) this.#noteLinked(at);
      walk.enter(at);
    }
  }

  /** `climbed` holds the elements that were passed, and whether a shared part had changed by then. */
  #climb(element: Element, climbed: Map<Element, boolean>): void {
    let isShared = this.#hasSharedMoved;
    for (let at: Element | undefined = element; at; at = parentOf(at)) {
      if (climbed.has(at) && (climbed.get(at) || !isShared)) return;
      climbed.set(at, isShared);
      const { action, step, link } = this.#known(at) ?? {};
      if (action) this.#families?.add(action.family);
      if (step) this.#families?.add(step.family);
      if (link) this.#noteLinked(at);
      this.#noteReferrers(at);
      if (!matches(at, RELAYS)) continue;
      const tag = tagOf(at);
      // A select may list the choices of a widget beside it, which is an action by itself.
      if (tag === 'style' || (tag === 'select' && !closest(at, isOperated))) return this.noteAll();
      const isHolder = (tag === 'form' || tag === 'fieldset') && !action && !step;
      if (tag === 'label' || (isHolder && isShared)) this.noteChanged(at, true);
      isShared ||= matches(at, SHARED);
    }
  }
}
