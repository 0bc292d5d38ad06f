import type { IncomingMessage } from 'node:http';
import { DirectoryError } from '../../directory.js';
import { nestsBeyond } from '../../bridge/page-frames.js';
import { within } from '../../within.js';
import type { Limits } from '../limits.js';

/** The page has a lower limit of its own. This one keeps our stack from overflowing. */
const MAX_DEPTH = 128;
const utf8 = new TextDecoder('utf-8', { fatal: true });

/** The request's JSON, read within the limits of size and time. */
export async function readJson(request: IncomingMessage, limits: Limits): Promise<unknown> {
  const { maxMessageBytes, bodyTimeoutMs } = limits;
  if (Number(request.headers['content-length']) > maxMessageBytes) throw tooLarge(maxMessageBytes);
  // Middleware such as express.json() may have read the body before us.
  const body = request.readableEnded
    ? (request as { body?: unknown }).body
    : await parseBody(request, maxMessageBytes, bodyTimeoutMs);
  if (nestsBeyond(body, MAX_DEPTH)) {
    throw new DirectoryError('INVALID_REQUEST', `The body nests over ${MAX_DEPTH} levels deep.`);
  }
  return body;
}

async function parseBody(
  request: IncomingMessage,
  maxMessageBytes: number,
  bodyTimeoutMs: number,
): Promise<unknown> {
  const bytes = await within(
    bodyTimeoutMs,
    readBytes(request, maxMessageBytes),
    () => new DirectoryError('REQUEST_TIMEOUT', `The body took over ${bodyTimeoutMs} ms to send.`),
  );
  try {
    return JSON.parse(utf8.decode(bytes));
  } catch {
    throw new DirectoryError('INVALID_REQUEST', 'The body must be JSON, in UTF-8.');
  }
}

/** Past the limit it discards and reads on, so that the sender gets to see the refusal. */
function readBytes(request: IncomingMessage, maxBytes: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    request.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size <= maxBytes) chunks.push(chunk);
      else if (size - chunk.length <= maxBytes) reject(tooLarge(maxBytes));
    });
    request.on('end', () => resolve(Buffer.concat(chunks)));
    request.on('error', () => reject(new DirectoryError('INVALID_REQUEST', 'The body broke off.')));
  });
}

function tooLarge(maxBytes: number): DirectoryError {
  return new DirectoryError(
    'MESSAGE_TOO_LARGE',
    `The body is over ${maxBytes} bytes (limit maxMessageBytes). Send less at once.`,
  );
}
