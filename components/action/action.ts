import { ReactiveElement, type PropertyDeclarations } from '@lit/reactive-element';
import type {
  Action,
  ConfirmMode,
  Dispose,
  Effect,
  Expectation,
  InputSchema,
} from '../../src/core/action.js';
import { boxless } from '../shared/boxless.js';
import { SurfaceConsumer } from '../shared/surface-consumer.js';

/** Text that is no JSON object stays text, for which the surface has a diagnostic. */
function parseSchema(input: unknown): unknown {
  try {
    return typeof input === 'string' && input.trim()[0] === '{' ? JSON.parse(input.trim()) : input;
  } catch {
    return input;
  }
}

/**
 * Declares an action that has no control of its own, for as long as it is on the page.
 * `PlingAction<typeof schema>` types `run` from `input`.
 *
 * @tag pling-action
 * @attr {string} name - The capability's id.
 * @attr {string} description - Words for the agent.
 * @attr {'read' | 'write' | 'destructive'} effect - Default: `write`.
 * @attr {'never' | 'ask' | 'always'} confirm - Default: `always` if destructive, else `never`.
 * @attr {string} input - A JSON Schema for its arguments.
 * @attr {string} steps - The `data-pling-step` names that a call operates in order, in place of `run`.
 * @attr {string} data-pling-offers - The ids of the actions that it leads to.
 * @attr {boolean} disabled - Makes it unavailable.
 * @attr {string} for - The id of its surface. Default: the nearest one above it.
 */
export class PlingAction<
  Schema extends InputSchema | undefined = InputSchema | undefined,
> extends ReactiveElement {
  static override properties: PropertyDeclarations = {
    name: {},
    description: {},
    effect: {},
    confirm: {},
    input: {},
    steps: {},
    offers: { attribute: 'data-pling-offers' },
    disabled: { type: Boolean },
    for: {},
    run: { attribute: false },
    expect: { attribute: false },
    preview: { attribute: false },
    undo: { attribute: false },
  };

  static override styles = boxless;

  declare name?: string;
  declare description?: string;
  declare effect?: Effect;
  declare confirm?: ConfirmMode;
  /** JSON Schema, or a Standard Schema such as zod's. */
  declare input?: Schema;
  declare steps?: string;
  declare offers?: string;
  declare disabled?: boolean;
  declare for?: string;
  /** The handler. What it returns goes to the agent. */
  declare run?: Action<Schema>['run'];
  /** What must become true before a call counts as done. */
  declare expect?: Expectation;
  /** Says in the person's words what a call would do. */
  declare preview?: Action<Schema>['preview'];
  /** Takes back a call, from what `run` gave. */
  declare undo?: Action<Schema>['undo'];

  readonly #consumer = new SurfaceConsumer(this, () => () => this.#unregister?.());
  #unregister?: Dispose;

  override connectedCallback(): void {
    super.connectedCallback();
    // Now and not a microtask later, so that a replaced element leaves no gap.
    this.performUpdate();
  }

  protected override updated(): void {
    this.#unregister?.();
    if (!this.name?.trim()) return;
    this.#unregister = this.#consumer.surface?.register({
      id: this.name,
      description: this.description?.trim() ?? '',
      effect: this.effect,
      confirm: this.confirm,
      input: parseSchema(this.input) as Schema,
      expect: this.expect,
      preview: this.preview,
      undo: this.undo,
      steps: this.steps,
      offers: this.offers,
      available: () =>
        this.steps || typeof this.run === 'function'
          ? !this.disabled || { available: false, reason: 'it is disabled' }
          : { available: false, reason: 'its <pling-action> has no `run` function' },
      run: (input, context) => this.run!(input, context),
    });
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'pling-action': PlingAction;
  }
}
