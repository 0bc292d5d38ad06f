import type { AdapterPayload } from 'oidc-provider';
import { hashOf, Table, type RowStore } from './table.js';

const SEPARATOR = '~';

interface Stored {
  /** As `oidc-provider` describes the token, less its value. */
  readonly facts: AdapterPayload;
  /** The hash of the one token of this family that is still unused, if there is one. */
  readonly unused?: string;
  readonly until: number;
}

/**
 * Every refresh token of a grant starts with the text of the grant's first one, which names their
 * family. So one row can recognise all the used ones, however many there have been. Any other token
 * is a family of its own.
 */
const familyOf = (token: string): string => token.split(SEPARATOR, 1)[0]!;

export function successorOf(token: string, random: string): string {
  return familyOf(token) + SEPARATOR + random;
}

/** The codes, access tokens or refresh tokens of all grants. Each is random, and says nothing itself. */
export class Tokens {
  readonly #table: Table<Stored>;
  readonly #keepMs: number;

  /** A token is kept for `keepMs` though it expires sooner, so that its grant can be found. */
  constructor(store: RowStore, kind: string, maxPerGrant: number, keepMs: number) {
    this.#keepMs = keepMs;
    this.#table = new Table(store, kind, ({ facts, until }) => ({
      until,
      group: facts.grantId!,
      max: maxPerGrant,
    }));
  }

  put(token: string, facts: AdapterPayload): Promise<void> {
    return this.#table.put(familyOf(token), {
      facts: { ...facts, jti: undefined },
      unused: hashOf(token),
      until: Date.now() + this.#keepMs,
    });
  }

  /** Expired or not, and used or not. */
  async find(token: string): Promise<AdapterPayload | undefined> {
    const stored = await this.#table.get(familyOf(token));
    return stored && { ...stored.facts, jti: token, consumed: stored.unused !== hashOf(token) };
  }

  /**
   * Resolves to true for only one caller. The row stays, so that a second use, which shows that the
   * token was copied, is noticed.
   */
  use(token: string): Promise<boolean> {
    return this.#table.update(familyOf(token), ({ unused, ...rest }) =>
      unused === hashOf(token) ? rest : undefined,
    );
  }
}
