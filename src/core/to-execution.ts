import type { Effect } from './action.js';
import { isCallError } from './call-error.js';
import { clip, DATA_SHAPE } from './clip.js';
import type { Difference } from './evidence.js';
import type { Limits } from './limits.js';
import type { Changed, Execution, Receipt } from './receipt.js';
import type { Binding } from './source.js';
import { sentence } from './testimony.js';
import { THREW, type Verdict } from './verdict.js';
import { masked, maskedData } from './withheld.js';

/** What is known of a call that ran, beside its verdict. */
export interface Ran {
  readonly action: Receipt['action'];
  readonly expect?: Binding['expect'];
  readonly effect?: Effect;
  readonly data?: unknown;
  readonly difference?: Difference;
}

/** A JSON copy of a handler's data, or `undefined` if it is too large or not JSON. */
function whole(data: unknown, chars: number): unknown {
  try {
    const text = JSON.stringify(data);
    return text.length > chars ? undefined : maskedData(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** What an agent should know before it takes a handler's word for a change. */
function handlerWarning(changed: Changed): string | undefined {
  if (!changed.observed) return 'No change was observed.';
  if (changed.records ?? changed.state ?? changed.page) return undefined;
  const { added = [], changed: altered = [] } = changed.feedback ?? {};
  if (added.length || altered.length) return 'The page showed an alert and changed no data.';
  return changed.actions?.added.length ? undefined : 'No change of data was observed.';
}

function toReceipt(
  { basis, warning, notes }: Extract<Verdict, { status: 'done' }>,
  { action, expect, effect, data, difference }: Ran,
  { resultChars }: Limits,
): Receipt {
  const receipt: { -readonly [Key in keyof Receipt]: Receipt[Key] } = { ok: true, basis, action };
  const warnings = [warning, notes?.length ? `${sentence(notes)}.` : undefined];
  if (data !== undefined) {
    receipt.data = whole(data, resultChars);
    // Whatever its data, an action that ran is still reported as done.
    if (receipt.data === undefined) {
      receipt.data = clip(data, DATA_SHAPE);
      warnings.push(`The data was cut: it is not JSON of at most ${resultChars} characters.`);
    }
  }
  if (difference) {
    receipt.changed = difference.changed;
    const met = typeof expect === 'object' ? expect.desc : expect;
    if (typeof met === 'string' && met !== 'none' && !warning) receipt.expect = met;
    if (basis === 'app' && !expect && effect !== 'read') {
      warnings.push(handlerWarning(difference.changed));
    }
  }
  const text = warnings.filter(Boolean).join(' ');
  if (text) receipt.warning = text;
  return receipt;
}

function toError(
  { code, message }: { readonly code: string; readonly message: string },
  started: boolean,
  difference: Difference | undefined,
  unknown: boolean,
): Execution {
  const observed = difference?.changed.observed ? difference : undefined;
  // It may end in the page's own words.
  const cause = masked(/[.!?…]$/.test(message) ? message : `${message}.`);
  const advice = unknown ? 'It may have taken effect' : 'The action had started';
  return {
    error: {
      code,
      message: started ? `${cause} ${advice}: check the page before you repeat it.` : message,
      ...(started && { started }),
      ...(unknown && { unknown }),
      ...(observed && { changed: observed.changed }),
    },
    evidence: observed?.evidence,
  };
}

export function toExecution(verdict: Verdict, ran: Ran, limits: Limits): Execution {
  return verdict.status === 'done'
    ? { result: toReceipt(verdict, ran, limits), evidence: ran.difference?.evidence }
    : toError(verdict, true, ran.difference, verdict.status === 'unknown');
}

/** Only a `CallError` is passed on: any other error's text may hold secrets. */
export function toFailure(
  thrown: unknown,
  started: boolean,
  difference?: Difference,
  unknown = false,
): Execution {
  const error = isCallError(thrown) ? thrown : { code: 'EXECUTION_FAILED', message: THREW };
  return toError(error, started, difference, unknown);
}
