import { setTimeout as delay } from 'node:timers/promises';
import type { Grants } from './grants.js';

/** Short of the 10 s after which some clients give up on a request. */
const MAX_WAIT_MS = 8000;
const POLL_MS = 100;
const MAX_WAITING = 1000;

/**
 * The MCP SDK's clients refresh once for each 401. Two requests that found their token expired
 * together would spend one refresh token twice, which ends the grant. So each is told in its turn.
 */
export class RefreshTurns {
  readonly #grants: Grants;
  #waiting = 0;

  constructor(grants: Grants) {
    this.#grants = grants;
  }

  async wait(sessionId: string): Promise<void> {
    if (this.#waiting >= MAX_WAITING) return;
    const deadline = performance.now() + MAX_WAIT_MS;
    this.#waiting++;
    try {
      while (performance.now() < deadline && !(await this.#grants.takeRefreshTurn(sessionId))) {
        await delay(POLL_MS);
      }
    } finally {
      this.#waiting--;
    }
  }
}
