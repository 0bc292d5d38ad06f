import { EventEmitter, once } from 'node:events';
import type { BridgeChannel } from '../../bridge/channel.js';
import { Attachment, type AttachmentOwner } from '../bridge/attachment.js';
import type { BridgeHost } from '../bridge/bridge-host.js';
import { CATALOG_DEFAULTS, readCatalog, type Catalog } from '../bridge/catalog.js';
import type { BridgeNonce } from '../bridge/nonce-store.js';
import { NOT_BACK, PAGE_RETURN_MS, WAIT_CANCELLED } from '../bridge/page-loads.js';
import { DETACHED, REPLACED, REVOKED, type Refusal } from '../refusal.js';

export interface SeatedPage {
  readonly attachment: Attachment;
  readonly headless?: true;
  catalog?: Catalog;
  snapshot?: unknown;
}

/** The place of a server's one page. A connection takes it by being verified, and no sooner. */
export class PageSeat {
  page: SeatedPage | undefined;
  readonly changes: EventEmitter<{ change: [] }> = new EventEmitter();
  readonly #host: BridgeHost;
  readonly #verify: AttachmentOwner['verify'];
  #newest: Attachment | undefined;
  /** A page that left to load its next document. Until that is ready, calls wait for it. */
  #expected: { attachment: Attachment; timer: NodeJS.Timeout } | undefined;
  /**
   * Why the last page was turned away. Calls are refused with it until the host detaches or
   * attaches, so that none meant for that page runs on the headless target.
   */
  #refused: { attachment: Attachment; refusal: Refusal } | undefined;

  constructor(host: BridgeHost, verify: AttachmentOwner['verify']) {
    this.#host = host;
    this.#verify = verify;
    // Each waiting call listens, and admission bounds those.
    this.changes.setMaxListeners(0);
  }

  attach(channel: BridgeChannel): () => void {
    const attachment: Attachment = new Attachment(this.#host, channel, {
      shared: true,
      verify: this.#verify,
      adopt: () => {
        const old = this.page;
        this.page = page;
        this.#refused = undefined;
        old?.attachment.end(REPLACED);
        if (this.#expected && !isSamePage(this.#expected.attachment, attachment))
          this.stopExpecting();
        return undefined;
      },
      ready: () => this.changes.emit('change'),
      catalog: (frame) => {
        page.catalog = readCatalog(frame, CATALOG_DEFAULTS).catalog;
        this.stopExpecting();
      },
      snapshot: (snapshot) => (page.snapshot = snapshot),
      ended: (cause) => this.#vacate(page, cause),
    });
    const page: SeatedPage = { attachment };
    this.#newest = attachment;
    this.#refused = undefined;
    attachment.open();
    return () => {
      attachment.end(DETACHED);
      if (this.#refused?.attachment === attachment) this.#refused = undefined;
    };
  }

  issueNonce(ttlMs?: number): BridgeNonce {
    return this.#newest?.issueNonce(ttlMs) ?? this.#host.nonces.issue(ttlMs, 'none');
  }

  get isLoading(): boolean {
    return this.#expected !== undefined;
  }

  stopExpecting(): void {
    clearTimeout(this.#expected?.timer);
    this.#expected = undefined;
    this.changes.emit('change');
  }

  /** Ends the waits for a page that is revoked between two documents. */
  revoke(identity: string, grantVersion: string | undefined): void {
    this.#host.revoke(identity, grantVersion);
    const attachment = this.#expected?.attachment;
    if (!attachment || this.#host.objection(attachment.binding!) !== REVOKED) return;
    this.#refused = { attachment, refusal: REVOKED };
    this.stopExpecting();
  }

  /** Waits while the page is between two documents. Gives a cause if the call is cancelled. */
  async loaded(signal: AbortSignal | undefined): Promise<Refusal | undefined> {
    try {
      while (this.#expected) await once(this.changes, 'change', { signal });
      return undefined;
    } catch {
      return WAIT_CANCELLED;
    }
  }

  /** The next document of a page that left to load it, and no other page. */
  async successor(
    { attachment }: SeatedPage,
    signal: AbortSignal | undefined,
  ): Promise<SeatedPage | Refusal> {
    const cancelled = await this.loaded(signal);
    if (cancelled) return cancelled;
    const { page } = this;
    if (page?.catalog && page.attachment !== attachment && isSamePage(page.attachment, attachment))
      return page;
    return this.#refused?.refusal === REVOKED ? REVOKED : NOT_BACK;
  }

  /** The page, why it is barred, or nothing when none is attached. Waits out a handshake. */
  async occupant(
    timeoutMs: number,
    needsCatalog: boolean,
  ): Promise<SeatedPage | Refusal | undefined> {
    const { unverified } = this.#host;
    const isArriving = (): boolean =>
      this.page
        ? needsCatalog && !this.page.catalog && this.page.attachment.pageId !== undefined
        : unverified.size > 0;
    if (isArriving()) {
      const awaited = [...unverified];
      const expiry = new AbortController();
      const timer = setTimeout(() => expiry.abort(), timeoutMs);
      try {
        while (isArriving()) await once(this.changes, 'change', expiry);
      } catch {
        if (this.page) return this.page;
        const message = `The page was not verified in ${timeoutMs} ms.`;
        const late: Refusal = { code: 'BRIDGE_UNVERIFIED', message, retry: true };
        for (const attachment of awaited) attachment.end(late);
        return late;
      } finally {
        clearTimeout(timer);
      }
    }
    return this.page ?? this.#refused?.refusal;
  }

  #vacate(page: SeatedPage, cause: Refusal): void {
    const { attachment } = page;
    if (attachment.calls.leftToLoad) {
      clearTimeout(this.#expected?.timer);
      const timer = setTimeout(() => this.stopExpecting(), PAGE_RETURN_MS);
      this.#expected = { attachment, timer };
    }
    if (this.page === page) {
      this.page = undefined;
      if (cause.code === REVOKED.code) this.#refused = { attachment, refusal: cause };
    } else if (!this.page && cause !== DETACHED) {
      const message = `${cause.code}: ${cause.message}`;
      const refusal: Refusal =
        cause.code === 'BRIDGE_UNVERIFIED' ? cause : { code: 'BRIDGE_UNVERIFIED', message };
      this.#refused = { attachment, refusal };
    }
    this.changes.emit('change');
  }
}

function isSamePage(one: Attachment, other: Attachment): boolean {
  return one.pageId === other.pageId && one.binding?.identity === other.binding?.identity;
}
