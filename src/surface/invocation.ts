import type { CallError } from '../core/call-error.js';
import { codedError } from '../protocol/coded-error.js';
import type { Declarations } from '../core/declarations.js';
import type { JsonObject } from '../core/json.js';
import type { Limits } from '../core/limits.js';
import { notExposed, requireScope, type Access } from './access.js';
import { freezeArguments, invalid, readInput, readName, readRecordId } from './envelope.js';
import type { Exchange } from './exchange.js';
import { fingerprint } from '../outcomes/record.js';

/** An invoke request, read and found within the caller's scope. */
export interface Invocation {
  readonly capability: string;
  readonly record: string | undefined;
  readonly key: string | undefined;
  readonly isRead: boolean;
  /** If not, it is at most the retry of a call that another page began. */
  readonly isExposed: boolean;
  /** JSON text, without `record`. */
  readonly args: string;
  /** Why it cannot run. A retry still gets its stored outcome, since the first try may be why. */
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
  let args = sent;
  let fault = found ? undefined : notDeclared(capability);
  const rows = isExposed && found?.binding.rows;
  if (rows) {
    const { record: given = record, ...rest } = input;
    if (given === undefined)
      throw invalid(`${capability} acts on one record: name it in \`input.record\`.`);
    const row = (exchange.record = readRecordId(given));
    if ((record ?? row) !== row)
      throw invalid('`input.record` and `capability` name different records.');
    requireScope(access, capability, row);
    record = row;
    args = JSON.stringify(rest);
    if (!rows.has(row)) {
      fault = invalid(
        `${capability} has no record "${row}". Describe the page to see its records.`,
      );
    }
  }
  let digest: string | undefined;
  return {
    capability,
    record,
    key,
    isRead: found?.binding.effect === 'read',
    isExposed,
    args,
    fault,
    digest: () => (digest ??= fingerprint(named, sent)),
  };
}
