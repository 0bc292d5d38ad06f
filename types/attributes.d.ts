// What may be written in markup, whatever the framework.
import type { PlingAction, PlingActivity, PlingApproval, PlingSurface } from 'pling-elements';
import type { Effect, RunContext } from 'pling-elements/core';

/** The attributes that declare actions and context on any element. */
export interface Declarations {
  /** Makes this form, control or button an action with this id. */
  'data-pling-action'?: string;
  /** Makes this the step with this name, of the `<pling-action>` whose `steps` list it. */
  'data-pling-step'?: string;
  /** Asks the person, in these words, to finish the action. */
  'data-pling-handoff'?: string;
  /** The ids of the actions that this one leads to. */
  'data-pling-offers'?: string;
  /** Words for the agent. Default: the accessible name. */
  'data-pling-description'?: string;
  /** Default: `write`. */
  'data-pling-effect'?: Effect;
  /** Default: `always` if destructive, else `never`. */
  'data-pling-confirm'?: PlingAction['confirm'];
  /** The change that the call waits for. With `none`, the gesture is the whole action. */
  'data-pling-expect'?: 'added' | 'removed' | 'updated' | 'changed' | 'none';
  /** The request that decides the call, such as `PUT /api/orders/*`. */
  'data-pling-request'?: string;
  /** Milliseconds to wait after filling this control, or each control in it. */
  'data-pling-debounce'?: number | `${number}`;
  /** The name of the argument for this control, or for the one widget in it. */
  'data-pling-name'?: string;
  /** This button submits the action around it. */
  'data-pling-submit'?: true | '';
  /** A description shows what this form holds now. */
  'data-pling-values'?: true | '';
  /** Makes this element's text feedback of this kind. */
  'data-pling-feedback'?: 'error' | 'success' | 'info';
  /** Makes this a list of records with this name. */
  'data-pling-records'?: string;
  /** How many rows this list has, on the page or not. Empty: more, and nobody knows how many. */
  'data-pling-total'?: number | string;
  /** The id of the action that searches all of this list. */
  'data-pling-search'?: string;
  /** Makes this a record with this id. */
  'data-pling-record'?: string | number;
  /** Makes this one of its record's fields. */
  'data-pling-field'?: string;
  /** Makes this one value of context. */
  'data-pling-state'?: string;
  /** Shows this only to sessions with that capability in scope. */
  'data-pling-requires'?: string;
  /** Nothing inside is read. */
  'data-pling-ignore'?: true | '';
}

export interface SurfaceAttributes extends Pick<
  PlingSurface,
  'app' | 'expose' | 'bridge' | 'token' | 'root' | 'webmcp' | 'session' | 'confirm' | 'limits'
> {
  'ignore-requests'?: string;
  'record-limit'?: number | `${number}`;
  'parent-origins'?: string;
}

export interface ActionAttributes extends Pick<
  PlingAction,
  'description' | 'effect' | 'confirm' | 'steps' | 'disabled' | 'for' | 'expect'
> {
  name: string;
  /** As text, a JSON Schema survives server rendering. */
  input?: Extract<PlingAction['input'], object> | string;
  /** Markup cannot infer `input`'s type, so annotate it. As a method, this accepts that. */
  run?(input: object, context: RunContext): unknown;
  preview?(input: object): string | PromiseLike<string>;
  undo?(result: unknown): unknown;
}

/** Each of the `Declarations` without its prefix. `@name` reads that attribute of the match. */
type Given = {
  [Name in keyof Declarations as Name extends `data-pling-${infer Bare}` ? Bare : never]:
    Declarations[Name] | `@${string}`;
};

export interface DeclareAttributes extends Given {
  /** A CSS selector for the elements that get these declarations. */
  select: string;
  /** Keeps only the matches whose visible text, else `aria-label`, is this, whatever its letter case and spaces. */
  text?: string;
  /** A selector for the descendant whose text is the record's id. */
  'record-text'?: string;
}

export interface ApprovalAttributes extends Pick<PlingApproval, 'for' | 'words' | 'verify'> {
  timeout?: number | `${number}`;
}

export interface ElementAttributes {
  'pling-surface': SurfaceAttributes;
  'pling-action': ActionAttributes;
  'pling-declare': DeclareAttributes;
  'pling-approval': ApprovalAttributes;
  'pling-activity': Pick<PlingActivity, 'for' | 'words'>;
  'pling-console': { for?: string };
  'pling-devtools': { open?: boolean };
}

export type ElementOf<Tag> = Tag extends keyof HTMLElementTagNameMap
  ? HTMLElementTagNameMap[Tag]
  : HTMLElement;

type EventName = 'pling-status' | 'pling-audit' | 'pling-diagnostic';

/** Listeners as React and Svelte name them. */
export type Listeners = {
  [Name in EventName as `on${Name}`]?: (event: GlobalEventHandlersEventMap[Name]) => void;
};
