/** The identities and grants that may not attach. It forgets none before its time. */
export class RevocationStore {
  /** All entries live equally long, so insertion order is expiry order. */
  readonly #expiries = new Map<string, number>();
  readonly #ttlMs: number;
  readonly #maxEntries: number;
  /** When a revocation does not fit, we forget whose it is, so nobody attaches until it expires. */
  #overflowUntil = 0;

  constructor(ttlMs: number, maxEntries: number) {
    this.#ttlMs = ttlMs;
    this.#maxEntries = maxEntries;
  }

  get full(): boolean {
    this.#prune();
    return this.#expiries.size >= this.#maxEntries || Date.now() < this.#overflowUntil;
  }

  add(identity: string, grantVersion?: string): void {
    this.#prune();
    const key = keyOf(identity, grantVersion);
    const until = Date.now() + this.#ttlMs;
    this.#expiries.delete(key);
    if (this.#expiries.size < this.#maxEntries) this.#expiries.set(key, until);
    else this.#overflowUntil = until;
  }

  has(identity: string, grantVersion?: string): boolean {
    this.#prune();
    return this.#expiries.has(keyOf(identity)) || this.#expiries.has(keyOf(identity, grantVersion));
  }

  #prune(): void {
    const now = Date.now();
    for (const [key, until] of this.#expiries) {
      if (until > now) return;
      this.#expiries.delete(key);
    }
  }
}

function keyOf(identity: string, grantVersion?: string): string {
  return JSON.stringify([identity, grantVersion ?? null]);
}
