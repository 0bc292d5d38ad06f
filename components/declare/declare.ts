import { ReactiveElement } from '@lit/reactive-element';
import { boxless } from '../shared/boxless.js';

/**
 * Gives each element that matches `select` the `data-pling-*` attributes that it names without their
 * prefix, for markup that cannot be edited. A value of `@name` reads that attribute of the match.
 * It must be a child of the surface, which reads it. Nothing is written into the page.
 *
 * @tag pling-declare
 * @attr {string} select - A CSS selector.
 * @attr {string} text - Keeps only the matches whose visible text, else `aria-label`, is this, whatever its letter case and spaces.
 * @attr {string} action - Makes each match an action with this id.
 * @attr {string} step - Makes each match a step with this name.
 * @attr {string} description - Words for the agent.
 * @attr {'read' | 'write' | 'destructive'} effect - Default: `write`.
 * @attr {'never' | 'ask' | 'always'} confirm - Default: `always` if destructive, else `never`.
 * @attr {'added' | 'removed' | 'updated' | 'changed' | 'none'} expect - The change that a call waits for.
 * @attr {string} request - The request that decides a call.
 * @attr {number} debounce - Milliseconds to wait after filling a control.
 * @attr {string} name - The name of a control's argument.
 * @attr {boolean} submit - This button submits the action around it.
 * @attr {boolean} values - A description shows what this form holds now.
 * @attr {string} handoff - Asks the person, in these words, to finish the action.
 * @attr {string} offers - The ids of the actions that this one leads to.
 * @attr {'error' | 'success' | 'info'} feedback - Makes its text feedback of this kind.
 * @attr {string} records - Makes each match a list with this name.
 * @attr {string} total - How many rows the list has, on the page or not.
 * @attr {string} search - The id of the action that searches all of the list.
 * @attr {string} record - Makes each match a record with this id, such as `@data-id`.
 * @attr {string} record-text - A selector for the descendant whose text is the record's id. `CSS @name` reads its attribute, and `:scope` the row's own text.
 * @attr {string} field - Makes each match one of its record's fields.
 * @attr {string} state - Makes the match one value of context.
 * @attr {string} requires - Shows it only to sessions with that capability in scope.
 * @attr {boolean} ignore - Nothing inside is read.
 */
export class PlingDeclare extends ReactiveElement {
  static override styles = boxless;
}

declare global {
  interface HTMLElementTagNameMap {
    'pling-declare': PlingDeclare;
  }
}
