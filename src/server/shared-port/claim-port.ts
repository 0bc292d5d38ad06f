import { setTimeout as delay } from 'node:timers/promises';
import { listen, type Listener } from './listen.js';
import { PeerClient } from './peer-client.js';
import { dialOwner } from './peer-handshake.js';
import { errorCode, SetupError } from './setup-error.js';

/** How long a port may look taken yet unanswered: its owner may be on its way out. */
const PATIENCE_MS = 3000;

/** Binds the port, or else connects to the pling process that holds it. */
export async function claimPort(
  port: number,
  peerKey: string,
  host?: string,
): Promise<Listener | PeerClient> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await listen(port, host);
    } catch (error) {
      if (errorCode(error) !== 'PORT_IN_USE') throw error;
      const owner = await dialOwner(port, peerKey);
      if (typeof owner !== 'string') return new PeerClient(owner);
      if (owner === 'untrusted') {
        throw new SetupError(
          'PORT_UNTRUSTED',
          `Port ${port} is held by a program that lacks this user's key, such as a pling with another config folder. It was sent no token. Use the same XDG_CONFIG_HOME for both, or choose another port.`,
        );
      }
      if (owner === 'foreign' || Date.now() > deadline) throw error;
    }
    await delay(20 + Math.random() * 40);
  }
}

/**
 * Binds the port for a server that must own it. An owner that serves nothing but pages frees it, and
 * joins the new one when `done` is called, so that no third process finds the port free in between.
 */
export async function takePort(
  port: number,
  peerKey: string,
  host?: string,
): Promise<{ listener: Listener; done(): void }> {
  const claimed = await claimPort(port, peerKey, host);
  if (!(claimed instanceof PeerClient)) return { listener: claimed, done() {} };
  const done = () => void claimed.close();
  try {
    if (await claimed.ask('yield', [])) return { listener: await listen(port, host), done };
    throw new SetupError(
      'PORT_IN_USE',
      `Another "pling serve" holds port ${port}. Stop it, or choose another with --port.`,
    );
  } catch (error) {
    done();
    throw error;
  }
}
