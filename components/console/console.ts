import { ReactiveElement, type PropertyDeclarations } from '@lit/reactive-element';
import { SurfaceConsumer } from '../shared/surface-consumer.js';
import type { ConsoleView } from './view.js';

/**
 * Lets a person call a surface as an agent would. It follows the page, and cannot approve.
 *
 * @tag pling-console
 * @attr {string} for - The id of its surface. Default: the nearest one above it.
 * @csspart capabilities - The heading and the list of capabilities.
 * @csspart capability - One capability in that list.
 * @csspart form - The input form.
 * @csspart outcome - How the last call ended, and what it changed.
 * @csspart response - The last response envelope.
 * @csspart records - The window of records.
 * @csspart state - The page's state.
 * @cssprop --pling-accent - The Run button, the chosen capability and focus rings.
 * @cssprop --pling-on-accent - Text on the Run button.
 * @cssprop --pling-danger - Failures and destructive actions.
 * @cssprop --pling-background - The background.
 * @cssprop --pling-text - Text.
 * @cssprop --pling-muted - Secondary text.
 * @cssprop --pling-border - Lines.
 * @cssprop --pling-radius - Corners.
 * @cssprop --pling-font - The `font` shorthand.
 */
export class PlingConsole extends ReactiveElement {
  static override properties: PropertyDeclarations = { for: {} };

  declare for?: string;

  readonly #consumer = new SurfaceConsumer(this);
  #view?: ConsoleView;

  protected override updated(): void {
    void import('./view.js').then(({ ConsoleView }) =>
      (this.#view ??= new ConsoleView(this.shadowRoot!)).connect(this.#consumer.surface),
    );
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'pling-console': PlingConsole;
  }
}
