import type { JsonSchema } from './json.js';
import type { InputOf, StandardSchema } from './input-type.js';
import type { Session } from './session.js';

export type Effect = 'read' | 'write' | 'destructive';
export type ConfirmMode = 'never' | 'ask' | 'always';
export type ExpectedChange = 'added' | 'removed' | 'updated' | 'changed';
export type Availability = boolean | { readonly available: boolean; readonly reason?: string };

/** What must become true before a call counts as done. */
export type Expectation =
  | ExpectedChange
  | (() => boolean)
  | {
      readonly check: () => boolean;
      readonly desc?: string;
      /** Milliseconds. Default 2000. */
      readonly timeout?: number;
    };

export interface RunContext {
  /** Aborts when the agent cancels or its session is revoked. */
  readonly signal: AbortSignal;
  readonly session: Session | undefined;
}

export type InputSchema = JsonSchema | StandardSchema;

export interface Action<Schema extends InputSchema | undefined = InputSchema | undefined> {
  readonly id: string;
  readonly description: string;
  /** Default `write`. */
  readonly effect?: Effect;
  /** Default `always` for a destructive action, else `never`. */
  readonly confirm?: ConfirmMode;
  readonly input?: Schema;
  readonly available?: Availability | (() => Availability);
  readonly expect?: Expectation;
  run(input: InputOf<Schema>, context: RunContext): unknown;
}

export type Fields = Record<string, unknown>;

export interface DataRecord {
  readonly id: string;
  readonly label?: string;
  readonly fields: Fields;
}

export type Dispose = () => void;
