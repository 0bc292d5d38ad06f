import { ReactiveElement, type PropertyDeclarations } from '@lit/reactive-element';
import type { ApprovalRequest, Decision } from '../../src/core/approval.js';
import { addApprover } from '../shared/approvers.js';
import { boxless } from '../shared/boxless.js';
import { SurfaceConsumer } from '../shared/surface-consumer.js';
import type { ApprovalQueue } from './queue.js';
import type { ApprovalWords } from './words.js';

/**
 * Asks the person, in a modal dialog, before an action that needs approval runs.
 *
 * @tag pling-approval
 * @attr {string} for - The id of its surface. Default: the nearest one above it.
 * @attr {number} timeout - Seconds until an unanswered request expires. Default: 120.
 * @attr {string} words - JSON that replaces some of its words.
 * @csspart dialog - The dialog.
 * @csspart body - All above the buttons. It scrolls.
 * @csspart title - "Approval needed".
 * @csspart effect - The mark of a destructive action.
 * @csspart description - What the call does: the action's `preview`, or its description.
 * @csspart agent - Who asks.
 * @csspart action - The capability's id.
 * @csspart notice - Says that the person has unsent edits, or why they are asked again.
 * @csspart record - The target record.
 * @csspart records - The rows of a batch.
 * @csspart arguments - What the call changes, and what is already in its form.
 * @csspart before - A value as it is now.
 * @csspart after - The value that replaces it.
 * @csspart connection - Says that agents can reach the page, with the Disconnect button.
 * @csspart selection - The ticked rows.
 * @csspart footer - The countdown and the buttons.
 * @csspart hint - Says why it cannot be approved yet: there is more to see, or the page is offline.
 * @csspart countdown - The time left.
 * @csspart queue - How many more requests wait.
 * @csspart error - Says that `verify` failed.
 * @csspart button - Each button.
 * @csspart approve - The Approve button.
 * @csspart allow - The button that allows an action for the session.
 * @csspart deny - The Deny button.
 * @cssprop --pling-accent - The Approve button and focus rings.
 * @cssprop --pling-on-accent - Text on the Approve button.
 * @cssprop --pling-danger - Replaces the accent for a destructive action.
 * @cssprop --pling-background - The dialog's background.
 * @cssprop --pling-backdrop - What covers the page.
 * @cssprop --pling-text - Text.
 * @cssprop --pling-muted - Secondary text.
 * @cssprop --pling-border - Lines.
 * @cssprop --pling-radius - Corners.
 * @cssprop --pling-font - The `font` shorthand.
 */
export class PlingApproval extends ReactiveElement {
  static override properties: PropertyDeclarations = {
    for: {},
    timeout: { type: Number },
    words: { type: Object },
    verify: { attribute: false },
  };

  static override styles = boxless;

  declare for?: string;
  declare timeout: number;
  declare words?: Partial<ApprovalWords>;
  /** Stronger proof, such as a passkey. It runs after Approve, and must give `true`. */
  declare verify?: (request: ApprovalRequest) => boolean | Promise<boolean>;

  #queue?: ApprovalQueue;

  constructor() {
    super();
    this.timeout = 120;
  }

  /** Asks the person. Its surface calls this; so may an executor of your own. */
  readonly confirm = async (request: ApprovalRequest): Promise<Decision> => {
    const { createApprovalQueue } = await import('./queue.js');
    this.#queue ??= createApprovalQueue(this, () => this.#consumer.surface);
    return this.isConnected && this.#queue.ask(request);
  };

  readonly #consumer = new SurfaceConsumer(this, (surface) => addApprover(surface, this.confirm));

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#queue?.denyAll();
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'pling-approval': PlingApproval;
  }
}
