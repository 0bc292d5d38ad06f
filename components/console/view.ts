import { adoptStyles, html, render, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { setBounded } from '../../src/core/bounded-map.js';
import type { JsonObject } from '../../src/core/json.js';
import { createSurfaceClient, type SurfaceClient } from '../../src/protocol/client.js';
import type { Capability } from '../../src/protocol/envelopes.js';
import { controls } from '../shared/controls.js';
import { theme } from '../shared/theme.js';
import type { ProvidedSurface } from '../shared/surface-consumer.js';
import type { PlingSurface } from '../surface/surface.js';
import { capabilitiesView } from './capabilities-view.js';
import { contextView } from './context-view.js';
import { typedInputOf, edited, inputOf, jsonOf, toggled, type TypedInput } from './typed-input.js';
import { fieldsOf, fieldsView, type Field } from './fields.js';
import { Follower, type Sight } from './follower.js';
import { openingOf, prefillOf, type RowFinder } from './opening.js';
import { outcomeOf, outcomeView, type Outcome } from './outcome.js';
import { consoleStyles } from './styles.js';

/** The most capabilities whose typed arguments are kept. */
const MAX_TYPED_INPUTS = 100;

const NO_SURFACE: Sight = {
  problem: 'Put this console inside a <pling-surface>, or name one with `for`.',
};

const valueOf = ({ target }: Event): string => (target as HTMLInputElement).value;

/** The console. All that it shows is a description or an answer, and all that it does is `invoke`. */
export class ConsoleView {
  readonly #root: ShadowRoot;
  readonly #typedInputs = new Map<string, TypedInput>();
  #surface?: ProvidedSurface;
  #client?: SurfaceClient;
  #follower?: Follower;
  #sight = NO_SURFACE;
  #id = '';
  /** The person has chosen, typed or run, so the console no longer chooses for them. */
  #hasPersonChosen = false;
  #outcome?: Outcome;

  constructor(root: ShadowRoot) {
    this.#root = root;
    adoptStyles(root, [theme, controls, consoleStyles]);
  }

  connect(surface: ProvidedSurface | undefined): void {
    if (surface && surface === this.#surface) return;
    this.#surface = surface;
    this.#client =
      surface &&
      createSurfaceClient((envelope) => surface.handle(envelope, { transport: 'console' }));
    this.#follower?.stop();
    this.#follower =
      surface && new Follower(surface as PlingSurface, this.#root.host, (now) => this.#show(now));
    this.#show(surface ? {} : NO_SURFACE);
  }

  #show(sight: Sight): void {
    // An answer is for the user who asked.
    if (sight.viewer !== this.#sight.viewer && this.#outcome?.answer) this.#outcome = undefined;
    this.#sight = sight;
    const before = this.#id;
    if (!this.#hasPersonChosen)
      this.#id = openingOf(sight.description?.capabilities ?? [], this.#rowFor)?.id ?? '';
    this.#render();
    const chosen = this.#root.querySelector<HTMLElement>('[aria-pressed=true]');
    // Only the list scrolls: the page is where the person left it.
    if (chosen && this.#id !== before) chosen.parentElement!.scrollTop = chosen.offsetTop - 40;
  }

  readonly #rowFor: RowFinder = (id) =>
    this.#follower?.rowFor(id, this.#sight.description?.context.recordIds ?? []);

  get #capability(): Capability | undefined {
    return this.#sight.description?.capabilities.find(({ id }) => id === this.#id.trim());
  }

  #choose(id: string): void {
    this.#id = id;
    this.#hasPersonChosen = true;
    this.#outcome = undefined;
    this.#render();
  }

  /** While the person types an id that is not on offer, its arguments follow each keystroke. */
  #spell(id: string): void {
    const typed = this.#capability ? undefined : this.#typedInputs.get(this.#id);
    if (typed && !this.#typedInputs.has(id)) {
      this.#typedInputs.delete(this.#id);
      this.#typedInputs.set(id, typed);
    }
    this.#choose(id);
  }

  #keep(typed: TypedInput): void {
    setBounded(this.#typedInputs, this.#id, typed, MAX_TYPED_INPUTS);
    this.#hasPersonChosen = true;
    if (this.#outcome?.kind === 'unsent') this.#outcome = undefined;
    this.#render();
  }

  #toggleRaw(typed: TypedInput, fields: readonly Field[] | undefined): void {
    try {
      this.#keep(toggled(typed, fields));
    } catch (error) {
      const { message } = error as Error;
      this.#outcome = { kind: 'unsent', title: 'Mend the JSON first', message };
      this.#render();
    }
  }

  async #run(event: Event, typed: TypedInput): Promise<void> {
    event.preventDefault();
    const waiting: Outcome = { kind: 'waiting', title: 'Waiting for the page…' };
    let outcome: Outcome;
    this.#outcome = waiting;
    this.#keep(typed);
    try {
      // Input of the wrong shape goes out too: refusing it is the surface's job.
      outcome = outcomeOf(await this.#client!.invoke(this.#id, inputOf(typed) as JsonObject));
    } catch (error) {
      outcome = { kind: 'unsent', title: 'Not sent', message: (error as Error).message };
    }
    this.#follower?.refresh();
    if (this.#outcome !== waiting) return;
    this.#outcome = outcome;
    this.#render();
    if (this.#follower?.isInSight)
      this.#root.querySelector('[part=outcome]')!.scrollIntoView({ block: 'nearest' });
  }

  #formView(): TemplateResult {
    const capability = this.#capability;
    const kept = this.#typedInputs.get(this.#id);
    // Fields outlast their capability, which may be unavailable for only a moment.
    const fields = capability ? fieldsOf(capability) : kept?.entries.size ? [] : undefined;
    const typed = kept ?? {
      ...typedInputOf((capability && prefillOf(capability, this.#rowFor)) ?? {}, fields),
      hasOurRecord: true,
    };
    const isRaw = !fields || typed.json !== undefined;
    return html`<form
      part="form"
      novalidate
      autocomplete="off"
      spellcheck="false"
      @submit=${(event: Event) => this.#run(event, typed)}
    >
      <label class="stack">
        <span>Capability <small>or type one that is not exposed</small></span>
        <input .value=${live(this.#id)} @input=${(event: Event) => this.#spell(valueOf(event))} />
      </label>
      ${
        isRaw
          ? html`<textarea
              aria-label="Input, as JSON"
              rows="4"
              placeholder="{}"
              .value=${live(jsonOf(typed))}
              @input=${(event: Event) => this.#keep({ ...typed, json: valueOf(event) })}
            ></textarea>`
          : fieldsView(fields, typed.entries, (name, entry) =>
              this.#keep(edited(typed, name, entry)),
            )
      }
      <div class="row">
        <label
          ><input
            type="checkbox"
            .checked=${live(isRaw)}
            ?disabled=${!fields}
            @change=${() => this.#toggleRaw(typed, fields)}
          />
          Raw JSON</label
        >
        <button class="primary" ?disabled=${!this.#client || !this.#id}>Run</button>
      </div>
      ${outcomeView(this.#outcome)}
    </form>`;
  }

  #render(): void {
    const { description, problem, isAsking } = this.#sight;
    render(
      html`<div class="panel">
        <section part="capabilities">
          <div class="row">
            <h2>Agent console <small>${description?.app}</small></h2>
            <button @click=${() => this.#follower?.refresh()}>Refresh</button>
          </div>
          ${problem ? html`<p class="box verdict unsent" role="alert">${problem}</p>` : ''}
          ${description && capabilitiesView(description, this.#id, (id) => this.#choose(id))}
        </section>
        ${this.#formView()}
        ${description && contextView(description.context, isAsking, (move) => this.#follower?.refresh(move))}
      </div>`,
      this.#root,
    );
  }
}
