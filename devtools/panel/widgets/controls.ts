import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { icon, type IconName } from './icons.js';

export function iconButton(name: IconName, label: string, onClick: () => void): TemplateResult {
  return html`<button class="tool" aria-label=${label} title=${label} @click=${onClick}>
    ${icon(name)}
  </button>`;
}

export function checkbox(
  label: string,
  checked: boolean,
  onChange: (checked: boolean) => void,
): TemplateResult {
  const change = (event: Event): void => onChange((event.target as HTMLInputElement).checked);
  return html`<label
    ><input type="checkbox" .checked=${checked} @change=${change} />${label}</label
  >`;
}

/** The empty value stands for no choice. */
export function select(
  label: string,
  options: readonly (readonly [value: string, text: string])[],
  chosen: string | undefined,
  onChange: (value: string) => void,
): TemplateResult {
  const change = (event: Event): void => onChange((event.target as HTMLSelectElement).value);
  return html`<select aria-label=${label} title=${label} @change=${change}>
    ${options.map(
      ([value, text]) =>
        html`<option value=${value} .selected=${live(value === (chosen ?? ''))}>${text}</option>`,
    )}
  </select>`;
}

export function searchBox(
  label: string,
  value: string,
  onInput: (value: string) => void,
): TemplateResult {
  return html`<span class="search">
    ${icon('search')}
    <input
      type="search"
      spellcheck="false"
      aria-label=${label}
      placeholder=${label}
      .value=${live(value)}
      @input=${(event: Event) => onInput((event.target as HTMLInputElement).value)}
    />
  </span>`;
}

/** Two buttons, of which the second is pressed while `on`. */
export function toggle(
  labels: readonly [off: string, on: string],
  on: boolean,
  onChange: (on: boolean) => void,
): TemplateResult {
  const button = (label: string, value: boolean): TemplateResult =>
    html`<button aria-pressed=${on === value} @click=${() => onChange(value)}>${label}</button>`;
  return html`<span class="toggle">${button(labels[0], false)}${button(labels[1], true)}</span>`;
}

export function emptyState(title: string, hint: unknown): TemplateResult {
  return html`<div class="empty">
    <strong>${title}</strong>
    <p>${hint}</p>
  </div>`;
}

/** A list of terms and values, without those that have no value. */
export function facts(entries: Record<string, unknown>): TemplateResult {
  return html`<dl class="facts">
    ${Object.entries(entries).map(([term, value]) =>
      value === undefined
        ? nothing
        : html`<dt>${term}</dt>
            <dd>${value}</dd>`,
    )}
  </dl>`;
}

/** Shows the parts of `text` that are between backticks as code. */
export function prose(text: string): unknown {
  return text.split('`').map((part, index) => (index % 2 ? html`<code>${part}</code>` : part));
}
