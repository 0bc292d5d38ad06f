import { createHash } from 'node:crypto';
import type { PageSummary } from '../directory.js';
import type { Attachment } from './attachment.js';
import type { UnsentQuota } from './unsent-quota.js';

export interface Page {
  readonly id: string;
  readonly userId: string;
  readonly origin: string;
  attachment: Attachment;
  /** Absent, and the page unlisted, until it has said what it offers. */
  summary?: PageSummary;
  /** When the person last used it, in this document or an earlier one. */
  usedAt?: number;
  /** Runs while the page is between two documents, and keeps its place in the list. */
  returnTimer?: NodeJS.Timeout;
  /** The last `agents` frame, to send only changes. */
  agentsShown?: string;
  unsentQuota?: UnsentQuota;
  /** Only for a page that sends no catalog by itself. */
  askForCatalog?: () => void;
}

/**
 * The same on every node and after every restart, since call handles carry it. The origin is part
 * of it, so that a page cannot take the place of another site's.
 */
export function pageIdOf(userId: string, origin: string, ownId: string): string {
  const digest = createHash('sha256')
    .update(JSON.stringify([userId, origin, ownId]))
    .digest();
  return (digest.readUIntBE(0, 6) % 36 ** 8).toString(36).padStart(8, '0');
}

/** Compares two summaries of one page. `CatalogShelf` makes equal capabilities the same object. */
export function sameSummary(a: PageSummary, b: PageSummary): boolean {
  return (
    a.app === b.app &&
    a.title === b.title &&
    a.path === b.path &&
    a.loading === b.loading &&
    a.capabilities.length === b.capabilities.length &&
    a.capabilities.every((capability, at) => capability === b.capabilities[at])
  );
}

/** The verified pages, by user and then by id. */
export class PageTable {
  size = 0;
  readonly #byUser = new Map<string, Map<string, Page>>();

  get(userId: string, id: string): Page | undefined {
    return this.#byUser.get(userId)?.get(id);
  }

  of(userId: string): Page[] {
    return [...(this.#byUser.get(userId)?.values() ?? [])];
  }

  all(): Page[] {
    return [...this.#byUser.values()].flatMap((pages) => [...pages.values()]);
  }

  add(page: Page): void {
    const pages = this.#byUser.get(page.userId) ?? new Map<string, Page>();
    this.#byUser.set(page.userId, pages.set(page.id, page));
    this.size++;
  }

  remove({ userId, id }: Page): void {
    const pages = this.#byUser.get(userId)!;
    pages.delete(id);
    if (pages.size === 0) this.#byUser.delete(userId);
    this.size--;
  }
}
