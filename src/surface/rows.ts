import { MAX_BATCH } from '../core/batch.js';
import type { CallError } from '../core/call-error.js';
import { clipText } from '../core/clip.js';
import type { Declarations } from '../core/declarations.js';
import { isObject, type JsonObject } from '../core/json.js';
import { listOf } from '../core/schema-words.js';
import type { Allows } from '../core/session.js';
import type { Binding } from '../core/source.js';
import { visibleLists } from '../core/view.js';
import { invalid, readRecordId } from './envelope.js';

/** The rows that a call to a row action names, and the rest of its input. */
export interface NamedRows {
  readonly record?: string;
  readonly records?: readonly string[];
  readonly rest: JsonObject;
}

/** Models fill an argument that they mean to leave out with null, an empty text or an empty list. */
const isLeftOut = (value: unknown): boolean =>
  value == null || ((typeof value === 'string' || Array.isArray(value)) && !value.length);

/** Some clients send a list as JSON text. */
function asList(given: unknown): unknown {
  try {
    return typeof given === 'string' ? JSON.parse(given) : given;
  } catch {
    return given;
  }
}

function readBatch(given: unknown): string[] {
  const list = asList(given);
  if (!Array.isArray(list) || !list.length || list.length > MAX_BATCH) {
    throw invalid(`\`records\` takes a list of 1 to ${MAX_BATCH} record ids.`);
  }
  const ids = list.map(readRecordId);
  const twice = ids.find((id, at) => ids.indexOf(id) < at);
  if (twice)
    throw invalid(`\`records\` names "${clipText(twice, 100)}" twice. Name each row once.`);
  return ids;
}

/** `named` is the row that the capability's id names. */
export function readRows(binding: Binding, input: JsonObject, named?: string): NamedRows {
  const { record: given, records: batch, ...rest } = input;
  if (Array.isArray(given) && given.length) throw invalid('Name several rows in `input.records`.');
  if (isLeftOut(given) && named === undefined) {
    if (batch != null) return { records: readBatch(batch), rest };
    throw invalid(
      `${binding.id} acts on one record: name it in \`input.record\`, or several in \`input.records\`.`,
    );
  }
  const record = isLeftOut(given) ? named! : readRecordId(given);
  if ((named ?? record) !== record)
    throw invalid('`input.record` and `capability` name different records.');
  if (batch === undefined) return { record, rest };
  // Beside `record`, it can only be a field of the row's own.
  const { properties } = binding.schema(record) ?? {};
  if (isObject(properties) && 'records' in properties)
    return { record, rest: { ...rest, records: batch } };
  if (isLeftOut(batch)) return { record, rest };
  throw invalid('Give `input.record` or `input.records`, and not both.');
}

/** Why a call cannot run, if some of its rows are not on the page. */
export function missingRows(
  page: Declarations,
  allows: Allows,
  { id, rows }: Binding,
  named: readonly string[],
): CallError | undefined {
  const missing = named.filter((row) => !rows!.has(row)).map((row) => `"${row}"`);
  if (!missing.length) return undefined;
  const parts = visibleLists(page, allows).filter(({ whole, isFiltered }) => whole ?? isFiltered);
  const search = parts.find((list) => list.search && allows(list.search))?.search;
  const next = parts.length
    ? ` on the page, which shows only a part of its records. Nothing ran. Bring it there${search ? ` with ${search}` : ''} first${named.length > missing.length ? ', in a call apart from the rows that are there now' : ''}.`
    : '. Describe the page to see its records.';
  return invalid(`${id} has no record ${listOf(missing)}${next}`);
}
