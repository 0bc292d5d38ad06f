import type { JsonSchema } from '../../core/json.js';

/** Set as `plingAdapter` on a control, or on its class's prototype, to say how it is operated. */
export interface ControlAdapter {
  /** Default: a string. */
  readonly schema?: JsonSchema;
  read(control: Element): unknown;
  write(control: Element, value: unknown): unknown;
}

/** A native control, or a custom one, which has some of the same members. */
export type Control = HTMLInputElement & { plingAdapter?: ControlAdapter; selected?: unknown };

export type Undo = (hand: Hand) => Promise<void>;

/**
 * What a driver may use of the call while it operates a control. Wait only through these methods,
 * so that the gestures after a wait still count as the call's work.
 */
export interface Hand {
  /** The argument's name, for a refusal. */
  readonly name: string;
  /** The caller may be told the control's choices. */
  readonly mayQuote: boolean;
  /** The control is an action by itself, which leaving it would run. */
  readonly isLone: boolean;
  /** Lets the page render, for up to `ms` until `look` finds something, and gives what it found. */
  until<Found>(look: () => Found, ms?: number): Promise<Found>;
  /** Waits for the requests and timers that the gestures have set off. Throws as `check` does. */
  settle(): Promise<void>;
  /** Throws if the call may no longer go on. */
  check(): void;
  /** A gesture has sent a save, so another try could save twice. */
  hasSaved(): boolean;
  /** Says how to put back what a control holds now, where writing what it reads would lose some. */
  keepUndo(control: Control, undo: Undo): void;
}

/** `true` says that the driver has seen the control take the value, though it may read otherwise. */
export type Written = Promise<boolean | void> | void;

/** How one kind of control is described, read and operated. */
export interface Driver {
  /** `named` says that the author pointed the element out, so a looser likeness will do. */
  claims(control: Control, named?: boolean): unknown;
  /** The live value. */
  read(control: Control): unknown;
  /** Gives it a value by a person's gestures, and leaves it. */
  write(control: Control, value: unknown, hand: Hand): Written;
  /** For a control that has settled on something else: sees if that means the same, or tries again. */
  amend?(control: Control, value: unknown, hand: Hand): Written;
  /** The schema of one value, without the choices. */
  schema(control: Control, required: boolean): JsonSchema;
  /** The choices that can be read without opening it, where its value is one or several of them. */
  options?(control: Control): Control[] | undefined;
  /** Whether it takes several of its choices. Default: its `multiple`. */
  isMultiple?(control: Control): boolean;
  /** A value as the control will hold it. Nothing for one that it cannot hold. */
  normalise?(control: Control, value: unknown): unknown;
  /** The reverse: what it holds, as an argument would give it. */
  toArgument?(control: Control, value: unknown): unknown;
  /** The widget that a person operates in its place, when the page hides the control itself. */
  standIn?(control: Control): Element | undefined;
  /** Those that share a name are one argument: `one` of them, or `some`. Default: a value each. */
  readonly group?: 'one' | 'some';
  /** It takes text, which counts once the person presses Enter or leaves it. */
  readonly typed?: true;
  /** The text inside it is its value or its choices, and no caption. */
  readonly showsValue?: true;
  /** Its value may be any JSON, so an array is one value. */
  readonly opaque?: true;
  /** Script keeps its value, and may copy that to hidden inputs, which then name it. */
  readonly widget?: true;
  /** What it reads may leave out some of what it holds. */
  readonly readsPart?: true;
  /** Only opening it shows its choices, and whether it takes several. */
  readonly opens?: true;
}
