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

/** Lets the page render, for a short while until `look` finds something, and gives what it found. */
export type Wait = <Found>(look: () => Found) => Promise<Found>;

/** How one kind of control is described, read and operated. */
export interface Driver {
  /** `named` says that the author pointed the element out, so a looser likeness will do. */
  claims(control: Control, named?: boolean): unknown;
  /** The live value. */
  read(control: Control): unknown;
  /** Gives it a value by a person's gestures, and leaves it. */
  write(control: Control, value: unknown, wait: Wait): Promise<void> | void;
  /** Of one value, without the choices. */
  schema(control: Control, required: boolean): JsonSchema;
  /** The choices, for a control whose value is one of them, or several if it is `multiple`. */
  options?(control: Control): Control[];
  /** A value as the control will hold it. Throws a `CallError` for one that it cannot hold. */
  normalise?(control: Control, value: unknown, name: string): unknown;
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
}
