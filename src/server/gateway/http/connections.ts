import type { IncomingMessage, ServerResponse } from 'node:http';

const MAX_PIPELINED = 32;
/** A client may send this much of a refused body before it looks for the answer. */
const MAX_DISCARDED_BYTES = 2 ** 24;

const pipelined = new WeakMap<object, number>();

/**
 * Serves the requests of one connection in turn. Node starts a pipelined request at once, and
 * never tells its response that the connection has closed, so what it held would never be freed.
 */
export function inTurn(
  { socket }: IncomingMessage,
  response: ServerResponse,
  serve: () => void,
): void {
  if (response.socket !== null) return serve();
  const waiting = (pipelined.get(socket) ?? 0) + 1;
  if (waiting > MAX_PIPELINED) return void socket.destroy();
  pipelined.set(socket, waiting);
  response.once('socket', () => {
    pipelined.set(socket, pipelined.get(socket)! - 1);
    // Node is still handing the socket over.
    setImmediate(serve);
  });
}

/** Reads and drops the rest of a refused body, so that its sender gets to see the refusal. */
export function discardBody(request: IncomingMessage, onBytes: (bytes: number) => void): void {
  let discarded = 0;
  request.on('data', ({ length }: Buffer) => {
    onBytes(length);
    if ((discarded += length) > MAX_DISCARDED_BYTES) request.destroy();
  });
}
