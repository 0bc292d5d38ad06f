import type { BridgeChannel } from '../../bridge/channel.js';

/** The two ends of a connection within this process. Frames arrive in order, never in `send`. */
export function createChannelPair(): [BridgeChannel, BridgeChannel] {
  const inboxes = [new Set<(data: string) => void>(), new Set<(data: string) => void>()] as const;
  const closeHandlers = new Set<() => void>();
  let connected = true;

  const end = (own: 0 | 1, other: 0 | 1): BridgeChannel => ({
    get connected() {
      return connected;
    },
    send(data) {
      if (connected) queueMicrotask(() => Array.from(inboxes[other], (handler) => handler(data)));
    },
    onMessage(handler) {
      inboxes[own].add(handler);
      return () => inboxes[own].delete(handler);
    },
    onClose(handler) {
      closeHandlers.add(handler);
      return () => closeHandlers.delete(handler);
    },
    close() {
      if (connected) queueMicrotask(() => closeHandlers.forEach((handler) => handler()));
      connected = false;
    },
  });
  return [end(0, 1), end(1, 0)];
}
