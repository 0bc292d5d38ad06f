import { readStored, writeStored } from './web-storage.js';

export interface PageIdLease {
  readonly id: string;
  /** Takes a new id, after another page turned out to have this one. */
  renew(): void;
  release(): void;
}

/** This document's ids by storage key. They outlive a lease, so that a remount keeps its id. */
const slots = new Map<string, { id: string; leased: boolean }>();

const randomId = (): string =>
  Array.from(crypto.getRandomValues(new Uint8Array(10)), (byte) => (byte % 32).toString(32)).join(
    '',
  );

// An id is in sessionStorage only between two documents. Duplicating a tab copies the storage of a
// live document, so the copy finds none.
function handOver({ type }: Event): void {
  for (const [key, { id }] of slots) {
    writeStored('sessionStorage', key, type === 'pagehide' ? id : undefined);
  }
}

/** An id that this tab keeps across reloads, and that no other tab or surface has. */
export function leasePageId(app = ''): PageIdLease {
  addEventListener('pagehide', handOver);
  addEventListener('pageshow', handOver);

  let key: string;
  let index = 0;
  do key = `pling.page:${index++}:${app}`;
  while (slots.get(key)?.leased);

  const id = slots.get(key)?.id ?? readStored('sessionStorage', key) ?? randomId();
  const slot = { id, leased: true };
  slots.set(key, slot);
  writeStored('sessionStorage', key, undefined);
  return {
    get id() {
      return slot.id;
    },
    renew: () => void (slot.id = randomId()),
    release: () => void (slot.leased = false),
  };
}
