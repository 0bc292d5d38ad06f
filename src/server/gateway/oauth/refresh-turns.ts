import type { ServerResponse } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import { DirectoryError } from '../../directory.js';
import { hasTurn, type Grant, type Grants } from './grants.js';

/** Short of the 10 s after which some clients give up on a request. */
const MAX_WAIT_MS = 8000;
const POLL_MS = 50;
const MAX_WAITING = 1000;

/**
 * The MCP SDK's clients refresh once for each 401. Two requests that found their token expired
 * together would spend one refresh token twice, which ends the grant. So they get their 401s one at
 * a time.
 */
export class RefreshTurns {
  readonly #grants: Grants;
  #waiting = 0;

  constructor(grants: Grants) {
    this.#grants = grants;
  }

  /**
   * Ends the turn once the first request with the new token is answered. Any sooner, and another
   * request's 401 would make the SDK's 1.x client give up.
   */
  passAfter(response: ServerResponse, grant: Grant, token: string): void {
    if (!hasTurn(grant, token)) return;
    // A turn that cannot be ended lapses.
    response.once(
      'close',
      () => void this.#grants.endRefreshTurn(grant.sessionId, token).catch(() => {}),
    );
  }

  /** Rejects if the turn does not come, with a refusal that sets off no refresh. */
  async wait(sessionId: string): Promise<void> {
    const deadline = performance.now() + MAX_WAIT_MS;
    while (!(await this.#grants.takeRefreshTurn(sessionId))) {
      if (this.#waiting >= MAX_WAITING || performance.now() > deadline) {
        throw new DirectoryError(
          'AUTH_UNAVAILABLE',
          'The token has expired, and other requests are renewing it. Try again with the new one.',
        );
      }
      this.#waiting++;
      await delay(POLL_MS);
      this.#waiting--;
    }
  }
}
