import { html, type TemplateResult } from 'lit';
import type { Context, DescribeInput } from '../../src/protocol/envelopes.js';

export const PAGE_SIZE = 5;

/** One window of records, and the state. `move` asks the surface for another window. */
export function contextView(
  context: Context,
  move: (input: DescribeInput) => void,
): TemplateResult {
  const { records, state } = context;
  const { offset = 0, total = records.length, next } = context.recordWindow ?? {};
  const search = (event: Event): void =>
    move({ query: (event.target as HTMLInputElement).value, offset: 0 });
  // At either end the buttons are only `aria-disabled`, so that they keep the keyboard's focus.
  return html`<section part="records">
    <div class="row">
      <h3>Records</h3>
      <input type="search" aria-label="Search records" placeholder="Search" @input=${search} />
    </div>
    ${records.map(({ id, fields }) => html`<pre><b>${id}</b> ${JSON.stringify(fields)}</pre>`)}
    <div class="row">
      <small aria-live="polite"
        >${records.length ? `${offset + 1}–${offset + records.length} of ${total}` : 'No records'}</small
      >
      <button
        aria-disabled=${!offset}
        @click=${() => move({ offset: Math.max(0, offset - PAGE_SIZE) })}
      >
        Previous
      </button>
      <button aria-disabled=${!next} @click=${() => move({ offset: next ?? offset })}>Next</button>
    </div>
    ${Object.keys(state).length ? html`<pre part="state"><b>state</b> ${JSON.stringify(state)}</pre>` : ''}
  </section>`;
}
