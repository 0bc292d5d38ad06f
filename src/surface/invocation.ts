import type { CallError } from '../core/call-error.js';
import { codedError } from '../protocol/coded-error.js';
import type { Declarations } from '../core/declarations.js';
import type { JsonObject } from '../core/json.js';
import type { Limits } from '../core/limits.js';
import { findElsewhere } from '../core/out-of-use.js';
import { notExposed, requireScope, type Access } from './access.js';
import { freezeArguments, readInput, readName } from './envelope.js';
import type { Exchange } from './exchange.js';
import { fingerprint } from '../outcomes/record.js';
import { missingRows, readRows } from './rows.js';

/** An invoke request, read and found within the caller's scope. */
export interface Invocation {
  readonly capability: string;
  readonly record: string | undefined;
  /** The rows of a batch. */
  readonly records: readonly string[] | undefined;
  readonly key: string | undefined;
  readonly isRead: boolean;
  /** This page exposes it. If not, it can only be the retry of a call that another page began. */
  readonly isExposed: boolean;
  /** JSON text, without `record` and `records`. */
  readonly args: string;
  /**
   * Why it cannot run. A retry still gets its stored outcome: the first try may have removed its
   * row.
   */
  readonly fault: CallError | undefined;
  digest(): string;
}

function notDeclared(capability: string): CallError {
  return codedError(
    'CAPABILITY_NOT_EXPOSED',
    `${capability} is not on the page now, as when its list is empty. Describe the page to see what is.`,
  );
}

export function readInvocation(
  page: Declarations,
  envelope: JsonObject,
  exchange: Exchange,
  access: Access,
  limits: Limits,
): Invocation {
  const named = readName(envelope.capability, 'capability').trim();
  const input = readInput(envelope.input);
  const key = envelope.key === undefined ? undefined : readName(envelope.key, 'key');
  const sent = freezeArguments(input, limits);
  const found = page.resolve(named) ?? page.resolve(named.normalize());
  const capability = (exchange.capability = found?.binding.id ?? named);
  exchange.enter('allowlist');
  const isExposed = access.allows(capability);
  if (!isExposed && !access.grants(capability)) throw notExposed(capability);

  let record = found?.record;
  let records: Invocation['records'];
  let args = sent;
  // The executor names the way to one that is on another screen.
  const isKnown = found ?? findElsewhere(page, access.allows, named);
  let fault = isKnown ? undefined : notDeclared(capability);
  if (isExposed && found?.binding.rows) {
    const given = readRows(found.binding, input, record);
    ({ record, records } = given);
    Object.assign(exchange, { record, records });
    const rows = records ?? [record!];
    for (const row of rows) requireScope(access, capability, row);
    args = JSON.stringify(given.rest);
    fault = missingRows(page, access.allows, found.binding, rows);
  }
  let digest: string | undefined;
  return {
    capability,
    record,
    records,
    key,
    isRead: found?.binding.effect === 'read',
    isExposed,
    args,
    fault,
    digest: () => (digest ??= fingerprint(named, sent)),
  };
}
