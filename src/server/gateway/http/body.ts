import type { IncomingMessage } from 'node:http';
import { parse, type ParsedUrlQuery } from 'node:querystring';
import { leastWeight, measureJson, MAX_DEPTH } from '../../budgets/measure-json.js';
import type { Hold } from '../../budgets/memory-budget.js';
import { DirectoryError, refusalError } from '../../directory.js';
import { within } from '../../within.js';
import type { Limits } from '../limits.js';

/** What a chunk takes beside its bytes, of which it may have only one. */
const CHUNK_BYTES = 256;
const MAX_FORM_BYTES = 65_536;
const utf8 = new TextDecoder('utf-8', { fatal: true });

/** The request's JSON, read within the limits of size, time and memory. `hold` counts it. */
export async function readJson(
  request: IncomingMessage,
  { maxMessageBytes, bodyTimeoutMs }: Limits,
  hold: Hold,
): Promise<unknown> {
  const before = hold.bytes;
  function makeRoom(weight: number): void {
    const refusal = hold.take(Math.max(0, before + weight - hold.bytes));
    if (refusal) throw refusalError(refusal);
  }
  function vet(text: string): string {
    const { weight, depth } = measureJson(text);
    if (depth > MAX_DEPTH) throw tooDeep();
    makeRoom(weight);
    return text;
  }

  const declared = Number(request.headers['content-length'] ?? 0);
  if (declared > maxMessageBytes) throw tooLarge(maxMessageBytes);
  // Middleware such as express.json() may have read the body before us.
  if (request.readableEnded) {
    const { body } = request as { body?: unknown };
    vet(orRefuse(() => JSON.stringify(body) ?? '', tooDeep));
    return body;
  }
  // Up front, or many bodies that arrive together could each be refused half-way.
  makeRoom(leastWeight(declared));
  const bytes = await readBytes(request, bodyTimeoutMs, (size, chunks) => {
    if (size > maxMessageBytes) throw tooLarge(maxMessageBytes);
    makeRoom(size + chunks * CHUNK_BYTES);
  });
  const text = vet(orRefuse(() => utf8.decode(bytes), notJson));
  return orRefuse((): unknown => JSON.parse(text), notJson);
}

/** The fields of a small form that a browser posted. */
export async function readForm(request: IncomingMessage, limits: Limits): Promise<ParsedUrlQuery> {
  // Middleware such as express.urlencoded() may have read the body before us.
  if (request.readableEnded) return (request as { body?: ParsedUrlQuery }).body ?? {};
  const bytes = await readBytes(request, limits.bodyTimeoutMs, (size) => {
    if (size <= MAX_FORM_BYTES) return;
    throw new DirectoryError('MESSAGE_TOO_LARGE', `The form is over ${MAX_FORM_BYTES} bytes.`);
  });
  return parse(bytes.toString());
}

/** Holds a body that other code reads to the limit of time. */
export async function whileBodyComes(
  request: IncomingMessage,
  { bodyTimeoutMs }: Limits,
  reading: Promise<void>,
): Promise<void> {
  await within(bodyTimeoutMs, reading, () => tooSlow(bodyTimeoutMs)).catch((error: unknown) => {
    if (!request.complete) throw error;
    return reading;
  });
}

/** Keeps nothing more once `check` has thrown. The socket stays whole, to carry the refusal. */
async function readBytes(
  request: IncomingMessage,
  timeoutMs: number,
  check: (size: number, chunks: number) => void,
): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  let onChunk!: (chunk: Buffer) => void;
  const ended = new Promise((resolve, reject) => {
    onChunk = (chunk) => {
      try {
        check((size += chunk.length), chunks.length + 1);
        chunks.push(chunk);
      } catch (error) {
        reject(error);
      }
    };
    request.on('data', onChunk).on('end', resolve);
    request.on('error', () => reject(new DirectoryError('INVALID_REQUEST', 'The body broke off.')));
  });
  try {
    await within(timeoutMs, ended, () => tooSlow(timeoutMs));
    return Buffer.concat(chunks);
  } finally {
    request.off('data', onChunk);
    chunks.length = 0;
  }
}

function orRefuse<Value>(attempt: () => Value, refusal: () => DirectoryError): Value {
  try {
    return attempt();
  } catch {
    throw refusal();
  }
}

function tooSlow(timeoutMs: number): DirectoryError {
  return new DirectoryError('REQUEST_TIMEOUT', `The body took over ${timeoutMs} ms to send.`);
}

function notJson(): DirectoryError {
  return new DirectoryError('INVALID_REQUEST', 'The body must be JSON, in UTF-8.');
}

function tooDeep(): DirectoryError {
  return new DirectoryError('INVALID_REQUEST', `The body nests over ${MAX_DEPTH} levels deep.`);
}

function tooLarge(maxBytes: number): DirectoryError {
  return new DirectoryError(
    'MESSAGE_TOO_LARGE',
    `The body is over ${maxBytes} bytes (limit maxMessageBytes). Send less at once.`,
  );
}
