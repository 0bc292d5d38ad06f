import {
  allWithheld,
  forgetWithheld,
  restoreWithheld,
  type Withheld,
} from '../../src/core/withheld.js';
import { readStored, writeStored } from '../../src/transports/web-storage.js';

const KEY = 'pling.withheld';

function recall(): void {
  const stored = readStored('sessionStorage', KEY);
  if (!stored) return;
  // It holds all that this page knew when it left for the browser's cache.
  dropWithheld();
  try {
    restoreWithheld(JSON.parse(stored) as Withheld);
  } catch {
    // A damaged entry reads as absent.
  }
}

/** Hands what is withheld from page to page of a tab, since a server may repeat it on any of them. */
export function carryWithheld(): void {
  recall();
  addEventListener('pageshow', recall);
  addEventListener('pagehide', () =>
    writeStored('sessionStorage', KEY, JSON.stringify(allWithheld())),
  );
}

export function dropWithheld(): void {
  forgetWithheld();
  writeStored('sessionStorage', KEY, undefined);
}
