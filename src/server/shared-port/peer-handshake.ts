import { WebSocket } from 'ws';
import { randomSecret, sameSecret, sign } from './credentials.js';
import { errorCode } from './setup-error.js';

/** Its last part is the version of all that two processes say to each other. */
export const PEER_PATH = '/pling-peer/1';
export const MAX_PEER_MESSAGE_BYTES = 32 * 1024 * 1024;

const HANDSHAKE_MS = 5000;

/**
 * `absent`: nothing listens, or it went away. `foreign`: not a gateway of this version that can be
 * shared. `untrusted`: it does not hold our key.
 */
export type DialFailure = 'absent' | 'foreign' | 'untrusted';

// The port is signed too, or a stranger could pass the exchange on to a gateway on another port.
function proof(key: string, role: 'owner' | 'member', port: number, nonces: string[]): string {
  return sign(key, JSON.stringify([PEER_PATH, role, port, nonces]));
}

/** Ends a socket that fails, or whose handshake is late. The returned function stops the clock. */
function limitHandshake(socket: WebSocket, onLate?: () => void): () => void {
  const timer = setTimeout(() => {
    onLate?.();
    socket.terminate();
  }, HANDSHAKE_MS);
  const stop = () => clearTimeout(timer);
  socket.on('error', () => socket.terminate()).once('close', stop);
  return stop;
}

const shortText = (data: Buffer) => data.toString('utf8', 0, 256);

/** How a dial fails when the port is free, or its owner is just leaving. */
const NOBODY_THERE = new Set<string | undefined>([
  'ECONNABORTED',
  'ECONNREFUSED',
  'ECONNRESET',
  'EPIPE',
]);

/** Connects to the port's owner. Until it has proved itself, it is sent only a random number. */
export function dialOwner(port: number, key: string): Promise<WebSocket | DialFailure> {
  return new Promise((resolve) => {
    const socket = new WebSocket(`ws://127.0.0.1:${port}${PEER_PATH}`, {
      maxPayload: MAX_PEER_MESSAGE_BYTES,
      perMessageDeflate: false,
    });
    const ours = randomSecret();
    socket.once('error', (error) => {
      resolve(NOBODY_THERE.has(errorCode(error)) ? 'absent' : 'foreign');
    });
    const stopClock = limitHandshake(socket, () => resolve('foreign'));
    socket.once('close', () => resolve('absent'));
    socket.once('open', () => socket.send(ours));
    socket.once('message', (data: Buffer) => {
      const [theirs = '', given = ''] = shortText(data).split(' ');
      if (!sameSecret(given, proof(key, 'owner', port, [ours, theirs]))) {
        resolve(given.length === ours.length ? 'untrusted' : 'foreign');
        return socket.terminate();
      }
      stopClock();
      socket.send(proof(key, 'member', port, [ours, theirs]));
      resolve(socket);
    });
  });
}

/** The owner's half. `admit` runs within the proof's own event, so it misses no later message. */
export function challengeMember(
  socket: WebSocket,
  port: number,
  key: string,
  admit: () => void,
): void {
  const stopClock = limitHandshake(socket);
  socket.once('message', (theirs: Buffer) => {
    const nonces = [shortText(theirs), randomSecret()];
    socket.send(`${nonces[1]} ${proof(key, 'owner', port, nonces)}`);
    socket.once('message', (given: Buffer) => {
      if (!sameSecret(shortText(given), proof(key, 'member', port, nonces))) {
        return socket.terminate();
      }
      stopClock();
      admit();
    });
  });
}
