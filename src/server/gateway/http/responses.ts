import { STATUS_CODES, type ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { SURFACE_PROTOCOL } from '../../../protocol/envelopes.js';
import type { DirectoryError } from '../../directory.js';
import { httpStatusOf } from '../../../protocol/codes.js';
import { RateLimited } from '../errors.js';

export function send(
  response: ServerResponse,
  status: number,
  type: string,
  body: string | Buffer,
): void {
  response.writeHead(status, {
    'content-type': type,
    'content-length': Buffer.byteLength(body),
    'cache-control': 'no-store',
    'x-content-type-options': 'nosniff',
  });
  response.end(body);
}

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  send(response, status, 'application/json', JSON.stringify(body));
}

/** Writes a refusal in the form that a route's clients read. */
export type WriteRefusal = (
  response: ServerResponse,
  status: number,
  refusal: DirectoryError,
) => void;

const retryAfterOf = (refusal: DirectoryError): number | undefined =>
  refusal instanceof RateLimited ? refusal.retryAfterMs : undefined;

export const asJsonRpc: WriteRefusal = (response, status, refusal) => {
  const { code, message } = refusal;
  const data = { code, retryAfterMs: retryAfterOf(refusal) };
  const error = { code: -32000, message: `${code}: ${message}`, data };
  sendJson(response, status, { jsonrpc: '2.0', id: null, error });
};

const asEnvelope: WriteRefusal = (response, status, refusal) => {
  const { code, message } = refusal;
  const error = { code, message, retryAfterMs: retryAfterOf(refusal) };
  sendJson(response, status, { protocol: SURFACE_PROTOCOL, id: '', ok: false, error });
};

export function sendRefusal(
  response: ServerResponse,
  refusal: DirectoryError,
  write: WriteRefusal = asEnvelope,
): void {
  const status = httpStatusOf(refusal.code);
  if (status === 429 || status === 503) {
    response.setHeader('retry-after', Math.ceil((retryAfterOf(refusal) ?? 1000) / 1000));
  }
  if (status === 408) response.setHeader('connection', 'close');
  write(response, status, refusal);
}

export function refuseUpgrade(socket: Duplex, { code, message }: DirectoryError): void {
  const status = httpStatusOf(code);
  const body = JSON.stringify({ error: { code, message } });
  socket.end(
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n` +
      `Content-Type: application/json\r\nContent-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`,
    () => socket.destroy(),
  );
}

export function sendText(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(`${text}\n`);
}
