import { adoptStyles, html, render, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import type { JsonObject } from '../../src/core/json.js';
import { createSurfaceClient, type SurfaceClient } from '../../src/protocol/client.js';
import type { DescribeInput, Description } from '../../src/protocol/envelopes.js';
import { controls } from '../shared/controls.js';
import { theme } from '../shared/theme.js';
import type { ProvidedSurface } from '../shared/surface-consumer.js';
import { contextView, PAGE_SIZE } from './context-view.js';
import { fieldsOf, fieldView, parseJson, readFields } from './fields.js';
import { outcomeOf, outcomeView, type Outcome } from './outcome.js';
import { consoleStyles } from './styles.js';

/** The console. All that it knows comes from `describe`, and all that it does is `invoke`. */
export class ConsoleView {
  readonly #root: ShadowRoot;
  #client?: SurfaceClient;
  #window: DescribeInput = {};
  /** Calls off the last description, which may be waiting for a list's server. */
  #asking?: AbortController;
  #description?: Description;
  #problem = '';
  #id?: string;
  #raw = false;
  #outcome?: Outcome;

  constructor(root: ShadowRoot) {
    this.#root = root;
    adoptStyles(root, [theme, controls, consoleStyles]);
    // The rest of the page, and the actions that its scripts declare, may be still to come.
    if (document.readyState !== 'complete') addEventListener('load', () => void this.#refresh());
  }

  connect(surface: ProvidedSurface | undefined): Promise<void> {
    this.#client =
      surface &&
      createSurfaceClient((envelope) =>
        surface.handle(envelope, {
          transport: 'console',
          signal: envelope.method === 'describe' ? this.#asking?.signal : undefined,
        }),
      );
    this.#render();
    return this.#refresh();
  }

  async #refresh(move?: DescribeInput): Promise<void> {
    const asked = (this.#window = { ...this.#window, ...move });
    this.#asking?.abort();
    this.#asking = new AbortController();
    let description: Description | undefined;
    let problem = this.#client
      ? ''
      : 'Put this console inside a <pling-surface>, or name one with `for`.';
    try {
      description = await this.#client?.describe({ ...asked, limit: PAGE_SIZE });
    } catch (error) {
      const { code, message } = error as Error & { code: string };
      problem = `${code}: ${message}`;
    }
    if (asked !== this.#window) return;
    // The list has shrunk, and this window is past its end.
    if (asked.offset && description?.context.records.length === 0)
      return this.#refresh({ offset: 0 });
    this.#description = description;
    this.#problem = problem;
    this.#id ??= description?.capabilities[0]?.id;
    this.#render();
  }

  /** Nothing when no form can be built, as for an id that is not exposed. */
  get #fields(): ReturnType<typeof fieldsOf> {
    const capability = this.#description?.capabilities.find(({ id }) => id === this.#id?.trim());
    return capability && fieldsOf(capability);
  }

  #choose(id: string): void {
    this.#id = id;
    this.#outcome = undefined;
    this.#render();
  }

  #toggleRaw(): void {
    try {
      const input = readFields(this.#fields ?? [], this.#root);
      this.#root.querySelector('textarea')!.value = JSON.stringify(input, null, 2);
    } catch {
      // A field that cannot be read yet leaves the JSON as it was.
    }
    this.#raw = !this.#raw;
    this.#render();
  }

  async #run(event: Event): Promise<void> {
    event.preventDefault();
    const fields = this.#raw ? undefined : this.#fields;
    const waiting: Outcome = { kind: 'waiting', title: 'Waiting for the page…' };
    let outcome: Outcome;
    this.#outcome = waiting;
    try {
      const input = fields
        ? readFields(fields, this.#root)
        : parseJson(this.#root.querySelector('textarea')!.value.trim() || '{}', 'Input');
      this.#render();
      // Input of the wrong shape goes out too: refusing it is the surface's job.
      const { response } = await this.#client!.invoke(this.#id ?? '', input as JsonObject);
      outcome = outcomeOf(response!);
    } catch (error) {
      outcome = { kind: 'unsent', title: 'Not sent', error: { message: (error as Error).message } };
    }
    if (this.#outcome === waiting) this.#outcome = outcome;
    this.#render();
    await this.#refresh();
  }

  #capabilityView(id: string, tag: string, lines: unknown[], steps?: number): TemplateResult {
    return html`<button
      part="capability"
      class="row"
      aria-pressed=${id === this.#id}
      @click=${() => this.#choose(id)}
    >
      <code>${id}</code>
      ${steps ? html`<span class="tag">${steps} step${steps > 1 ? 's' : ''}</span>` : ''}
      <span class="tag ${tag}">${tag}</span>
      ${lines.map((line) => (line ? html`<small>${line}</small> ` : ''))}
    </button>`;
  }

  #render(): void {
    const { app, capabilities = [], context } = this.#description ?? {};
    const fields = this.#fields;
    const raw = this.#raw || !fields;
    render(
      html`<div class="panel">
        <section part="capabilities">
          <div class="row">
            <h2>Agent console <small>${app}</small></h2>
            <button @click=${() => this.#refresh()}>Refresh</button>
          </div>
          ${this.#problem ? html`<p class="box unsent" role="alert">${this.#problem}</p>` : ''}
          ${capabilities.map(({ id, description, effect, handoff, flowSteps }) => this.#capabilityView(id, effect, [description, handoff && `The person finishes it: ${handoff.reason}`], flowSteps))}
          ${context?.unavailable.map(({ id, description, reason, via }) => this.#capabilityView(id, 'unavailable', [reason ?? description, via && html`Reach it with <code>${via}</code>`]))}
          ${context && !capabilities.length ? html`<small>Nothing is both exposed and available.</small>` : ''}
        </section>
        <form
          part="form"
          novalidate
          autocomplete="off"
          @submit=${(event: Event) => this.#run(event)}
        >
          <label class="stack">
            <span>Capability <small>or type one that is not exposed</small></span>
            <input
              .value=${this.#id ?? ''}
              spellcheck="false"
              @input=${(event: Event) => this.#choose((event.target as HTMLInputElement).value)}
            />
          </label>
          ${keyed(
            this.#id,
            fields?.map((field) => keyed(field.name, fieldView(field, raw))),
          )}
          <textarea
            ?hidden=${!raw}
            aria-label="Input, as JSON"
            rows="3"
            placeholder="{}"
            spellcheck="false"
          ></textarea>
          <div class="row">
            <label
              ><input
                type="checkbox"
                .checked=${raw}
                ?disabled=${!fields}
                @change=${() => this.#toggleRaw()}
              />
              Raw JSON</label
            >
            <button class="primary" ?disabled=${!this.#client}>Run</button>
          </div>
          ${outcomeView(this.#outcome)}
        </form>
        ${context && contextView(context, (move) => void this.#refresh(move))}
      </div>`,
      this.#root,
    );
  }
}
