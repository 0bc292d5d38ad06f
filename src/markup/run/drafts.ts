import { innerOf, isBlank, isButton, same, type Control } from '../drivers/controls.js';
import { closest, matches, own, parentOf, viewOf, type View } from '../dom.js';
import { holds, readField, writeField, type Field } from '../drivers/fields.js';
import { type } from '../drivers/gestures.js';

/** How long a draft is guarded against a page that clears its form late, after a slow save. */
const GUARD_MS = 10_000;
const GUARD_STEP_MS = 100;

let clock = 0;
/** When the person last edited each control, and when each form was last submitted. */
const times = new WeakMap<Element, number>();
/** What calls left in controls, which is nobody's draft. */
const leftovers = new WeakMap<Element, unknown>();
const guards = new WeakMap<Element, () => void>();

export function noteEvent(event: Event): void {
  if (event.type === 'submit') times.set(event.target as Element, ++clock);
  else if (event.isTrusted && event.type === 'input' && !acting) {
    // Up to the outermost custom control, since that is the one that a field holds.
    for (const node of event.composedPath() as Element[]) {
      if (own(node, 'nodeType') === 1 && !matches(node, 'form')) times.set(node, ++clock);
    }
  }
}

/** A click of ours on a checkbox makes the browser send trusted events too. */
let acting = 0;

export function asAgent<Result>(act: () => Result): Result {
  acting++;
  try {
    return act();
  } finally {
    acting--;
  }
}

function editedAt({ controls }: Field): number {
  return Math.max(...controls.map((control) => times.get(control) ?? 0));
}

/** Whether the person, and not the page, put the value there and has not submitted it. */
function isUnsent(field: Field): boolean {
  const control = innerOf(field.controls[0]!) ?? field.controls[0]!;
  const submitted = times.get(closest(parentOf(control), (at) => matches(at, 'form'))!);
  if (submitted || editedAt(field)) return editedAt(field) > (submitted ?? 0);
  // It may have been typed before the first call, when nothing was listening.
  return (
    control.value !== control.defaultValue && (control === activeIn(control) || wasUsed(control))
  );
}

function wasUsed(control: Control): boolean {
  const selector = ':is(:user-valid,:user-invalid)';
  return !!viewOf(control).CSS?.supports(`selector(${selector})`) && control.matches(selector);
}

function activeIn(element: Element): Control | null {
  let active = own(element, 'ownerDocument').activeElement;
  while (active && own(active, 'shadowRoot')?.activeElement)
    active = active.shadowRoot!.activeElement;
  return active as Control | null;
}

/** Returns a function that puts the person's focus and caret back, unless they moved on. */
export function keepFocus(near: Element): (last?: boolean) => void {
  const active = activeIn(near);
  if (!active || !matches(active, 'input,textarea,select,[contenteditable]')) return () => {};
  const { selectionStart, selectionEnd, selectionDirection, value } = active;
  const view = viewOf(near);
  let moved = false;
  const onGesture = (event: Event): unknown => (moved ||= event.isTrusted);
  const gestures = ['pointerdown', 'keydown'];
  for (const name of gestures) view.addEventListener(name, onGesture, true);
  let over = false;
  return (last) => {
    if (last) for (const name of gestures) view.removeEventListener(name, onGesture, true);
    if (moved || over) return;
    over = !!last;
    if (activeIn(near) !== active) active.focus({ preventScroll: true });
    const shifted =
      active.selectionStart !== selectionStart || active.selectionEnd !== selectionEnd;
    if (shifted && active.value === value)
      active.setSelectionRange(selectionStart, selectionEnd, selectionDirection!);
  };
}

/** Reports that the person pressed Enter or a button. Returns a function that stops it. */
function onSend(view: View, listener: () => void): () => void {
  const types = ['keydown', 'click'];
  const hear = (event: Event): void => {
    const pressed = (node: Element): boolean => own(node, 'nodeType') === 1 && isButton(node);
    const sends =
      event.type === 'click'
        ? (event.composedPath() as Element[]).some(pressed)
        : (event as KeyboardEvent).key === 'Enter';
    if (event.isTrusted && sends) listener();
  };
  for (const name of types) view.addEventListener(name, hear, true);
  return () => types.forEach((name) => view.removeEventListener(name, hear, true));
}

export interface Drafts {
  /** Some field held a value before the call. */
  readonly any: boolean;
  /** The fields hold what will be sent. */
  filled(): void;
  /** Puts every field back as it was. */
  undo(): Promise<void>;
  /** Puts back the drafts that the page has cleared, and with `last` those that it has not. */
  restore(last?: boolean): void;
}

/** Remembers what fields show before a call fills them. `current` finds them after a render. */
export function keepDrafts(
  view: View,
  current: () => Map<string, Field> | undefined,
  lone?: boolean,
): Drafts {
  const began = clock;
  const saved = [...current()!.values()].map((field) => {
    const control = field.controls[0]!;
    const value = readField(field);
    const left = leftovers.has(control) && same(leftovers.get(control), value);
    guards.get(control)?.();
    return {
      name: field.name,
      value,
      sent: value,
      left,
      unsent: !lone && !left && isUnsent(field),
    };
  });
  const put = (field: Field, value: unknown): Promise<void> | void =>
    // Committing a lone control would run its action again.
    asAgent(() => (lone ? type(field.controls[0]!, value) : writeField(field, value)));
  const each = (
    list: typeof saved,
    visit: (draft: (typeof saved)[0], field: Field) => void,
  ): void => {
    const fields = list.length ? current() : undefined;
    for (const draft of list) {
      const field = fields?.get(draft.name);
      if (field && editedAt(field) <= began) visit(draft, field);
    }
  };
  const drafts = saved.filter(({ value, left }) => !left && !isBlank(value));
  const restore = (last?: boolean): void =>
    each(drafts, ({ value, sent, unsent }, field) => {
      const cleared = isBlank(readField(field)) && !isBlank(sent);
      // An adapter that throws here has no call left to fail.
      if ((cleared || (unsent && last)) && !holds(field, value))
        void put(field, value)?.catch(() => {});
    });

  return {
    any: drafts.length > 0,
    filled: () =>
      each(saved, (draft, field) => {
        draft.sent = readField(field);
        if (!same(draft.sent, draft.value)) leftovers.set(field.controls[0]!, draft.sent);
      }),
    async undo() {
      for (const { name, value } of saved) {
        const field = current()?.get(name);
        if (field && editedAt(field) <= began && !holds(field, value)) await put(field, value);
      }
    },
    restore(last) {
      restore(last);
      if (!last || !drafts.length) return;
      const until = Date.now() + GUARD_MS;
      const stop = (): void => {
        clearInterval(timer);
        stopListening();
      };
      // From here on an empty field may be the person's own doing.
      const stopListening = onSend(view, stop);
      const timer = setInterval(
        () => (Date.now() < until && current() ? restore() : stop()),
        GUARD_STEP_MS,
      );
      each(drafts, (_draft, field) => guards.set(field.controls[0]!, stop));
    },
  };
}
