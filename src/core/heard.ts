import type { ExpectedChange } from './action.js';
import type { Feedback } from './change.js';

// What witnesses can hear. It is plain JSON, because a call takes it along to the next page.

/** A handler's promise, or one given to `waitUntil`. */
export interface HeardApp {
  readonly witness: 'app';
  readonly end: 'open' | 'resolved' | 'rejected';
  /** Present when it rejected with a `CallError`, whose words are meant for the agent. */
  readonly error?: { readonly code: string; readonly message: string };
}

interface HeardHttp {
  readonly method: string;
  /** For the page's author. It never reaches the agent. */
  readonly path: string;
  /** One that `decides` is the save. A `read` is waited for, and an `aside` is not. */
  readonly role: 'decides' | 'read' | 'aside';
  readonly status?: number;
  readonly redirected?: boolean;
  /** It began before the step's last gesture, as an autosave or a field's check does. */
  readonly early?: boolean;
}

export interface HeardRequest extends HeardHttp {
  readonly witness: 'request';
  readonly end: 'open' | 'answered' | 'lost' | 'sent to sign in';
}

export interface HeardLoad extends HeardHttp {
  readonly witness: 'page load';
  /**
   * `stayed`: no page has come in time, as with a download. `elsewhere`: it leads to another site.
   * `missed`: it was stopped, or its page had no surface.
   */
  readonly end: 'open' | 'arrived' | 'stayed' | 'elsewhere' | 'missed';
  /** Unix milliseconds. */
  readonly startedAt: number;
  /** The browser sent a form that names no action and no method, as it does before hydration. */
  readonly unhandled?: boolean;
  /** What the new page holds that is as likely after a refusal as after a save. */
  readonly shows?: 'the same form' | 'a sign-in form';
}

export interface HeardFeedback extends Pick<Feedback, 'severity' | 'message' | 'field'> {
  readonly witness: 'feedback';
  /** Its field is empty, as in a form that was reset. */
  readonly blank?: boolean;
  /** It has gone again, or the last page said the same, so it may not be the last word. */
  readonly passing?: boolean;
}

/** `withdrawn` is any action that stopped being available, and `disabled` the call's own. */
export type ChangeKind =
  | Exclude<ExpectedChange, 'changed'>
  | 'reordered'
  | 'state'
  | 'path'
  | 'offered'
  | 'withdrawn'
  | 'disabled';

export interface HeardChange {
  readonly witness: 'change';
  /** The changes that belong to the call. */
  readonly own: readonly ChangeKind[];
  /** Also those that others made, or that the call typed. These only confirm a server's answer. */
  readonly all: readonly ChangeKind[];
  /** The call's change to a record showed, and then went. */
  readonly takenBack?: boolean;
}

/** The control that the call operated, as it stands now. */
export interface HeardControl {
  readonly witness: 'control';
  /**
   * `held`: it had the value already. `unsaved`: the same, but from a call that was not done.
   * `invalid`: it is marked so, maybe since before the call. `altered`: it had another value as
   * its form was sent. `stopped`: the same, and the sending was stopped. `faulted`: its form
   * shows error feedback, maybe since before the call.
   */
  readonly is:
    'held' | 'unsaved' | 'disabled' | 'invalid' | 'faulted' | 'unset' | 'altered' | 'stopped';
  readonly message?: string;
}

/** The element that a step should have brought into view. */
export interface HeardNextStep {
  readonly witness: 'next step';
  /**
   * `taken`: it was open for something else. `interrupted`: the person used the page meanwhile.
   * `displaced`: the row has left, or its place shows another.
   */
  readonly is: 'shown' | 'missing' | 'disabled' | 'several' | 'taken' | 'interrupted' | 'displaced';
}

export type Heard =
  | HeardNextStep
  | HeardApp
  | HeardRequest
  | HeardLoad
  | HeardFeedback
  | HeardChange
  | HeardControl
  | { readonly witness: 'expectation'; readonly met: boolean }
  | { readonly witness: 'native dialog'; readonly declined: boolean; readonly message: string }
  | { readonly witness: 'dialog'; readonly buttons: number }
  | { readonly witness: 'undo'; readonly end: 'open' | 'gone' | 'pressed' }
  | { readonly witness: 'error'; readonly message: string }
  | { readonly witness: 'download' }
  /** It proves no save, but may have been one. */
  | { readonly witness: 'beacon' }
  /** `amended`: the person changed an argument. `bypassed`: they may have saved unobserved. */
  | { readonly witness: 'handoff'; readonly is: 'amended' | 'bypassed' }
  /** No save was traced to the step, and `message` names a script whose work cannot be. */
  | { readonly witness: 'earlier script'; readonly message: string }
  /** A save has failed, and the app has set a timer that may send it again. */
  | { readonly witness: 'retry' }
  /** `asked`: the browser does not tell whether it blocked the tab. `posted`: it got a form. */
  | { readonly witness: 'tab'; readonly end: 'opened' | 'blocked' | 'asked' | 'posted' }
  /** Work that had not ended when the wait did. */
  | { readonly witness: 'work'; readonly kind: 'busy' | 'socket' | 'hidden tab' };

/** Follows one kind of sign, from just before a step until its verdict. */
export interface Witness {
  heard(): readonly Heard[];
  /** Work that it follows is still open, so no verdict is due. */
  busy?(): boolean;
}

/** One thing that a witness heard, as the page's author reads it in devtools. */
export interface Testimony {
  /** Such as `app`, `request`, `page load`, `feedback` or `change`. */
  readonly witness: string;
  /** A sentence that holds nothing of the person's data: `PUT was answered with 422`. */
  readonly says: string;
  /** What may hold their data: a request's path, or the page's own words. */
  readonly detail?: string;
  /** The verdict rests on this. */
  readonly decided?: true;
}
