import { isCallError, type CallError } from '../core/call-error.js';
import { codedError } from '../protocol/coded-error.js';
import { clipText } from '../core/clip.js';
import { isObject, type JsonObject } from '../core/json.js';
import type { Limits } from '../core/limits.js';
import { isText } from './access.js';
import {
  SURFACE_PROTOCOL,
  type DescribeInput,
  type ProtocolFailure,
} from '../protocol/envelopes.js';

/** Characters in a request id, a key, a capability, a record id or a query. */
const MAX_NAME = 512;
const MAX_NAMED_RECORDS = 20;
const MAX_WAIT_MS = 86_400_000;

export const invalid = (message: string): CallError => codedError('INVALID_REQUEST', message);

function protocolFailure(id: string, error: ProtocolFailure['error']): ProtocolFailure {
  const { code, message, retryAfterMs } = error;
  return {
    protocol: SURFACE_PROTOCOL,
    id,
    ok: false,
    error: { code, message, ...(retryAfterMs !== undefined && { retryAfterMs }) },
  };
}

/** Any error that is not ours may hold anything, so its text stays here. */
export function failureFrom(id: string, error: unknown): ProtocolFailure {
  const message = 'The page failed while handling this. Describe it before you call again.';
  return protocolFailure(id, isCallError(error) ? error : { code: 'INTERNAL_ERROR', message });
}

export function readName(value: unknown, name: string): string {
  if (isText(value) && value.length <= MAX_NAME) return value;
  throw invalid(`\`${name}\` must be text of 1 to ${MAX_NAME} characters.`);
}

/** Agents often send a numeric id as a number. */
export function readRecordId(value: unknown): string {
  return readName(Number.isFinite(value) ? String(value) : value, 'record').trim();
}

function readCount(value: unknown, name: string, max: number): number | undefined {
  if (value === undefined) return undefined;
  if (typeof value === 'number' && Number.isInteger(value) && value >= 0 && value <= max)
    return value;
  throw invalid(`\`${name}\` must be a whole number from 0 to ${max}.`);
}

export const readWait = ({ wait }: JsonObject): number | undefined =>
  readCount(typeof wait === 'number' ? Math.round(wait) : wait, 'wait', MAX_WAIT_MS);

export function readEnvelope(envelope: unknown): JsonObject & { id: string } {
  if (!isObject(envelope) || typeof envelope.protocol !== 'string') {
    throw invalid('A request is an object with `protocol`, `id` and `method`.');
  }
  readName(envelope.id, 'id');
  if (envelope.protocol !== SURFACE_PROTOCOL) {
    throw codedError('PROTOCOL_VERSION_UNSUPPORTED', `Send protocol "${SURFACE_PROTOCOL}".`);
  }
  return envelope as JsonObject & { id: string };
}

export function readInput(input: unknown = {}): JsonObject {
  if (isObject(input)) return input;
  throw invalid('`input` must be an object.');
}

function nestsPast(value: unknown, levels: number): boolean {
  if (!value || typeof value !== 'object') return false;
  return levels === 0 || Object.values(value).some((item) => nestsPast(item, levels - 1));
}

/** The arguments as text, which also puts them beyond the caller's reach. */
export function freezeArguments(args: JsonObject, { messageBytes, nesting }: Limits): string {
  let text;
  try {
    text = JSON.stringify(args);
  } catch {
    throw invalid(`\`input\` must be JSON, nested at most ${nesting} levels deep.`);
  }
  // A character takes at most three bytes, so most inputs need no counting.
  if (text.length * 3 > messageBytes && new TextEncoder().encode(text).length > messageBytes) {
    throw invalid(`\`input\` is over the limit of ${messageBytes} bytes. Send less at once.`);
  }
  if (nestsPast(args, nesting))
    throw invalid(`\`input\` nests past the limit of ${nesting} levels.`);
  return text;
}

export type WindowRequest = Omit<DescribeInput, 'record'> & { readonly record?: string[] };

export function readDescribeInput(given: unknown): WindowRequest {
  const { limit, offset, record, query, capabilities = 'full', ...rest } = readInput(given);
  const [stray] = Object.keys(rest);
  if (stray !== undefined) {
    throw invalid(
      `describe takes limit, offset, record, query and capabilities, not "${clipText(stray, 40)}".`,
    );
  }
  if (capabilities !== 'full' && capabilities !== 'changed') {
    throw invalid('`capabilities` must be "full" or "changed".');
  }
  const ids = record === undefined ? undefined : [record].flat();
  if (
    ids &&
    (!ids.length || ids.length > MAX_NAMED_RECORDS || (limit ?? offset ?? query) != null)
  ) {
    throw invalid(`\`record\` takes 1 to ${MAX_NAMED_RECORDS} ids, and no limit, offset or query.`);
  }
  const blank = query === undefined || (typeof query === 'string' && !query.trim());
  return {
    limit: readCount(limit, 'limit', Number.MAX_SAFE_INTEGER),
    offset: readCount(offset, 'offset', Number.MAX_SAFE_INTEGER),
    record: ids?.map(readRecordId),
    query: blank ? undefined : readName(query, 'query'),
    capabilities,
  };
}
