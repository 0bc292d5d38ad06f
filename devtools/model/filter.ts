import { STATE_LABELS, stateOf, type TracedCall, type Frame, type Row } from './log.js';

function patternOf(word: string): RegExp {
  // Bodies are JSON text, in which quotes and backslashes are escaped.
  const forms = [word.normalize('NFC'), word.normalize('NFD'), JSON.stringify(word).slice(1, -1)];
  const escaped = [...new Set(forms)].map((form) => form.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
  return new RegExp(escaped.join('|'), 'i');
}

/** Words that must all appear, in any letter case. A word that begins with `-` must not. */
export class Filter {
  readonly text: string;
  readonly #terms: { pattern: RegExp; wanted: boolean }[];

  constructor(text = '') {
    this.text = text;
    this.#terms = (text.match(/\S+/g) ?? []).map((word) => {
      const wanted = word.length === 1 || !word.startsWith('-');
      return { pattern: patternOf(wanted ? word : word.slice(1)), wanted };
    });
  }

  passes(...texts: (string | undefined)[]): boolean {
    return this.#terms.every(
      ({ pattern, wanted }) => texts.some((text) => text && pattern.test(text)) === wanted,
    );
  }

  passesCall(call: TracedCall): boolean {
    return this.#remember(call, () => {
      const { request, response, stages, heard, exception } = call;
      const { capability, method, surface, caller, transport, callId, steps = [] } = request;
      return [
        STATE_LABELS[stateOf(call)],
        response?.code,
        response?.rows,
        capability,
        method,
        surface,
        caller,
        transport,
        callId,
        ...steps,
        ...new Set(stages.map(({ stage }) => stage)),
        ...[request, response, exception, ...heard].map((event) => event?.body),
      ];
    });
  }

  passesFrame(frame: Frame): boolean {
    return this.#remember(frame, () => {
      const { event } = frame;
      if (event.type === 'frame') return [event.kind, event.name, event.body];
      return event.type === 'load' ? [event.url] : [event.status, event.code, event.message];
    });
  }

  #remember(row: Row, texts: () => (string | undefined)[]): boolean {
    if (!this.#terms.length) return true;
    if (row.match?.filter !== this) row.match = { filter: this, passes: this.passes(...texts()) };
    return row.match.passes;
  }
}
