import { ReactiveElement, type PropertyDeclarations } from '@lit/reactive-element';
import { SurfaceConsumer } from '../shared/surface-consumer.js';
import type { ActivityView } from './view.js';
import type { ActivityWords } from './words.js';

/**
 * Lists what agents did on the page, and lets the person undo it.
 *
 * @tag pling-activity
 * @attr {string} for - The id of its surface. Default: the nearest one above it.
 * @attr {string} words - JSON that replaces some of its words.
 * @csspart panel - The box around all of it.
 * @csspart title - "Agent activity".
 * @csspart empty - Says that there are no entries.
 * @csspart list - The entries, newest first. It scrolls.
 * @csspart entry - One call.
 * @csspart description - What the call was for.
 * @csspart outcome - How it ended.
 * @csspart agent - Who made it.
 * @csspart time - When it began.
 * @csspart changes - What it changed.
 * @csspart before - A value before the call.
 * @csspart after - A value after it.
 * @csspart message - Why a call or an Undo failed.
 * @csspart undo - The Undo button.
 * @cssprop --pling-accent - Focus rings, and a call that is running.
 * @cssprop --pling-danger - Failures.
 * @cssprop --pling-background - The background.
 * @cssprop --pling-text - Text.
 * @cssprop --pling-muted - Secondary text.
 * @cssprop --pling-border - Lines.
 * @cssprop --pling-radius - Corners.
 * @cssprop --pling-font - The `font` shorthand.
 */
export class PlingActivity extends ReactiveElement {
  static override properties: PropertyDeclarations = { for: {}, words: { type: Object } };

  declare for?: string;
  declare words?: Partial<ActivityWords>;

  readonly #consumer = new SurfaceConsumer(this);
  #view?: ActivityView;

  protected override updated(): void {
    void import('./view.js').then(({ ActivityView }) =>
      (this.#view ??= new ActivityView(this)).connect(this.#consumer.surface),
    );
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'pling-activity': PlingActivity;
  }
}
