import type { View } from './dom.js';

// This file loads with the package, since the person may be typing before any agent comes.

/** Typing has paused after 2.5 times the longest of its last gaps, within these bounds. */
const PAUSE_MS = { least: 1000, most: 5000 };
const GAPS = 8;
/** Assumed until a second key shows the person's pace. */
const FIRST_GAP_MS = 800;
/** Past this many edited controls, the oldest is forgotten. */
const MAX_EDITS = 2000;

const OUR_TOOLS = /^pling-(approval|console|connection|devtools)$/;

/** What the person last left in a control. */
export interface Edit {
  value: string;
  /** They have left the control or pressed Enter since, which is how a lone one is sent. */
  committed?: boolean;
  /** They have submitted its form since. */
  submitted?: boolean;
}

/** All that a native control or an editable element holds, as text. */
export function contentOf(element: Element): string {
  const { type, checked, value } = element as HTMLInputElement;
  const { selectedOptions } = element as Partial<HTMLSelectElement>;
  if (type === 'checkbox' || type === 'radio') return `${checked}`;
  return selectedOptions
    ? [...selectedOptions].map((option) => option.value).join()
    : (value ?? element.textContent);
}

export const isInOurTools = (event: Event): boolean =>
  event.composedPath().some((node) => OUR_TOOLS.test((node as Element).localName));

/** What the person at the page is doing, and has entered. */
export class Person {
  readonly edits = new Map<Element, Edit>();
  /** Above 0 while an agent's gesture runs, whose clicks make the browser send trusted events. */
  agentGestures = 0;
  #keys: number[] = [];
  #composing: Element | undefined;

  constructor(view: View) {
    for (const type of ['input', 'change', 'focusout', 'compositionstart', 'compositionend']) {
      view.addEventListener(type, (event) => this.#hear(event), true);
    }
    // A submit event stays in its shadow root, where the press of a submit button is still heard.
    for (const type of ['submit', 'click']) {
      view.addEventListener(type, (event) => this.#hearSubmit(event), true);
    }
  }

  /** How long until their typing counts as paused. 0 when it has. */
  get typingMs(): number {
    if (this.#composing?.isConnected) return PAUSE_MS.least;
    const keys = this.#keys;
    const gaps = keys.length > 1 ? keys.slice(1).map((at, i) => at - keys[i]!) : [FIRST_GAP_MS];
    const pause = Math.min(Math.max(2.5 * Math.max(...gaps), PAUSE_MS.least), PAUSE_MS.most);
    return Math.max(0, (keys.at(-1) ?? 0) + pause - Date.now());
  }

  noteKey(): void {
    const now = Date.now();
    const isNewRun = now - (this.#keys.at(-1) ?? 0) > PAUSE_MS.most;
    this.#keys = [...(isNewRun ? [] : this.#keys.slice(-GAPS)), now];
  }

  noteEdit(control: Element): void {
    this.edits.delete(control);
    for (const [old] of this.edits) {
      if (!old.isConnected || this.edits.size >= MAX_EDITS) this.edits.delete(old);
    }
    this.edits.set(control, { value: contentOf(control) });
  }

  #hear(event: Event): void {
    const { type } = event;
    const control = event.composedPath()[0] as Element;
    // Chromium ends some compositions with an event that is not marked as trusted.
    if (type === 'compositionend') this.#composing = undefined;
    if (!event.isTrusted || this.agentGestures || isInOurTools(event)) return;
    if (type === 'compositionstart') this.#composing = control;
    if (type === 'focusout') this.#composing = undefined;
    if (type === 'input') {
      if ((event as InputEvent).inputType) this.noteKey();
      this.noteEdit(control);
    }
    const edit = this.edits.get(control);
    if (edit?.value !== contentOf(control)) return;
    edit.committed ||= type === 'change';
    // The page's own listeners may reformat it, and it is still theirs.
    const reread = (late: Event): unknown => late === event && (edit.value = contentOf(control));
    event.currentTarget!.addEventListener(type, reread, { once: true });
  }

  #hearSubmit(event: Event): void {
    if (!event.isTrusted || this.agentGestures) return;
    const path = event.composedPath() as HTMLButtonElement[];
    const form = event.type === 'submit' ? path[0] : path.find((at) => at.type === 'submit')?.form;
    for (const [control, edit] of form ? this.edits : []) {
      edit.submitted ||= (control as HTMLInputElement).form === form || !!form?.contains(control);
    }
  }
}

const people = new WeakMap<View, Person>();

export function personAt(view: View): Person {
  if (!people.has(view)) people.set(view, new Person(view));
  return people.get(view)!;
}
