import { listOf } from './schema-words.js';
import { sentence } from './testimony.js';
import type { Verdict } from './verdict.js';

/** Gathers a batch's warnings, each with the rows that it applies to. */
export class RowWarnings {
  readonly #rows = new Map<string, string[]>();

  note(record: string, verdict: Verdict): void {
    if (verdict.status !== 'done') return;
    const { warning, notes } = verdict;
    for (const text of [warning, notes?.length && `${sentence(notes)}.`]) {
      if (text) this.#rows.set(text, [...(this.#rows.get(text) ?? []), record]);
    }
  }

  /** The last row's verdict, with the warnings of every row in place of its own. */
  closeWith(record: string, verdict: Verdict): Verdict {
    if (verdict.status !== 'done') return verdict;
    this.note(record, verdict);
    const warning = [...this.#rows].map(([text, rows]) => `${listOf(rows)}: ${text}`).join(' ');
    return { ...verdict, warning, notes: undefined };
  }
}
