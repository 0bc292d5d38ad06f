import { randomUUID } from 'node:crypto';
import type { BridgeChannel } from '../../bridge/channel.js';
import type { SurfaceRequest } from '../../protocol/envelopes.js';
import { CatalogShelf } from '../budgets/catalog-shelf.js';
import { MemoryBudget, memoryDefaults } from '../budgets/memory-budget.js';
import { COST } from '../budgets/pace.js';
import {
  NO_SUCH_PAGE,
  reaches,
  tenantOf,
  visibleTo,
  type Agent,
  type CallOptions,
  type Delivery,
  type PageSummary,
  type Revocation,
  type Unsent,
} from '../directory.js';
import { AGENT_REVOKED, REPLACED, REVOKED, SHUTTING_DOWN, type Refusal } from '../refusal.js';
import { Announcements } from './announcements.js';
import { Attachment, type CatalogFrame } from './attachment.js';
import { BridgeHost } from './bridge-host.js';
import { CATALOG_DEFAULTS, readCatalog } from './catalog.js';
import { describedCatalog } from './described-catalog.js';
import { hasExpired } from './handshake.js';
import { notify } from './notify.js';
import type * as types from './hub-types.js';
import { withDefaults } from './limits.js';
import { PAGE_RETURN_MS, waitOf } from './page-loads.js';
import { pageIdOf, PageTable, sameSummary, type Page } from './page-table.js';
import { HANDLE_ID, toDelivery, verifiedFacts } from './surface-call.js';
import { UnsentQuota } from './unsent-quota.js';

export type * from './hub-types.js';
export { wsChannel } from './ws-channel.js';

/** Time for the process that now has a page to list it, so that it is never missing from both. */
const HANDOVER_MS = 2000;
const MAX_AGENT_NAME = 80;

export function createPageHub(options: types.PageHubOptions = {}): types.PageHub {
  const host = new BridgeHost(options);
  const limits = withDefaults(
    { ...CATALOG_DEFAULTS, maxPages: 20_000, maxPagesPerUser: 100 },
    options,
  );
  const table = new PageTable();
  const announcements = new Announcements();
  const catalogs = options.catalogs ?? new CatalogShelf(new MemoryBudget(memoryDefaults()));
  const listeners = new Set<(userId: string) => void>();
  const awaitingIdle: (() => void)[] = [];
  let draining = false;

  function accept(channel: BridgeChannel, peer: types.PagePeer): types.PageConnection {
    const { origin } = peer;
    let page: Page | undefined;
    const attachment: Attachment = new Attachment(host, channel, {
      shared: false,
      verify: peer.verify,
      meter: peer.meter,
      findWithdrawn: options.findWithdrawn,
      adopt() {
        const place = seat(attachment, origin);
        if ('code' in place) return place;
        page = place;
        return undefined;
      },
      ready() {
        peer.onWelcome?.(page!.userId, page!.id);
        showAgents(page!);
        if (attachment.pageId === undefined) listBasicPage(page!);
      },
      catalog(frame) {
        // The capabilities of a page's first catalog are covered by the cost of connecting.
        const resent = page!.summary ? frame.capabilities.length : 0;
        peer.meter?.spend(COST.catalog + resent * COST.capability);
        setCatalog(page!, frame);
      },
      used: (at) => noteUse(page!, at),
      disconnected(unpaired) {
        const { id, userId, summary } = page!;
        options.onDisconnected?.(userId, { id, app: summary?.app ?? '', origin, unpaired });
      },
      ended() {
        if (!page) return;
        if (attachment.calls.leftToLoad && !draining) keepPlace(page, PAGE_RETURN_MS);
        if (page.attachment === attachment && !page.returnTimer) remove(page);
      },
    });
    if (draining) attachment.end(SHUTTING_DOWN);
    else attachment.open();
    return {
      id: () => page?.id,
      refuse: (refusal) => attachment.end(refusal),
      markSlowed: () => void (attachment.slowed = true),
    };
  }

  /** Gives a verified connection its page: a new one, or the one that it had before a reload. */
  function seat(attachment: Attachment, origin: string): Page | Refusal {
    const userId = attachment.binding!.identity;
    const id = pageIdOf(userId, origin, attachment.pageId ?? randomUUID());
    const known = table.get(userId, id);
    if (known) {
      const old = known.attachment;
      if (known.origin !== origin || old.pageId !== attachment.pageId) {
        return { code: 'BRIDGE_HELLO_INVALID', message: "The page's id is taken. Open a new tab." };
      }
      known.attachment = attachment;
      known.agentsShown = undefined;
      old.end(REPLACED);
      return known;
    }
    const crowded = table.of(userId).length >= limits.maxPagesPerUser;
    if (crowded || table.size >= limits.maxPages) {
      const limit = crowded ? 'maxPagesPerUser' : 'maxPages';
      const message = `The server is at ${limit} (${limits[limit]}). Close some tabs, or wait.`;
      return { code: 'BRIDGE_OVERLOADED', message, retry: true };
    }
    const page = { id, userId, origin, attachment };
    table.add(page);
    return page;
  }

  /** Lists the page as loading, until its next document gives a catalog or the time is up. */
  function keepPlace(page: Page, ms: number): void {
    if (!page.summary) return;
    clearTimeout(page.returnTimer);
    page.returnTimer = setTimeout(() => freePlace(page), ms).unref();
    setSummary(page, { ...page.summary, loading: true });
  }

  function freePlace(page: Page): void {
    if (!page.returnTimer) return;
    clearTimeout(page.returnTimer);
    page.returnTimer = undefined;
    const { loading: _, ...summary } = page.summary!;
    if (page.attachment.ended) remove(page);
    else setSummary(page, summary);
  }

  function remove(page: Page): void {
    table.remove(page);
    if (!page.summary) return;
    catalogs.release(page.userId, page.summary.capabilities);
    options.onPageLeft?.(page.userId, page.summary);
    changed(page);
  }

  function setCatalog(page: Page, given: Omit<CatalogFrame, 'type'>): void {
    const { catalog, texts, dropped } = readCatalog(given, limits);
    const capabilities = catalogs.take(page.userId, texts);
    if ('code' in capabilities) return page.attachment.end(capabilities);
    if (page.summary) catalogs.release(page.userId, page.summary.capabilities);
    if (dropped > 0) page.attachment.report('catalog.trimmed', { dropped });
    clearTimeout(page.returnTimer);
    page.returnTimer = undefined;
    setSummary(page, { id: page.id, origin: page.origin, ...catalog, capabilities });
  }

  function setSummary(page: Page, summary: PageSummary): void {
    const before = page.summary;
    page.summary = summary;
    if (!before || !sameSummary(before, summary)) changed(page);
  }

  /** A page reports use often, so listeners are told only when the order of last use changes. */
  function noteUse(page: Page, at: number): void {
    const before = page.usedAt ?? -Infinity;
    if (at <= before) return;
    const overtakes = table
      .of(page.userId)
      .some((other) => other !== page && (other.usedAt ?? -Infinity) >= before);
    page.usedAt = at;
    if (page.summary && (overtakes || before === -Infinity)) changed(page);
  }

  function listBasicPage(page: Page): void {
    setCatalog(page, { app: '', title: '', capabilities: [] });
    page.askForCatalog = describedCatalog(
      page.userId,
      (agent, request) => deliver(agent, page, request),
      (catalog) => page.attachment.ended ?? setCatalog(page, catalog),
    );
    page.askForCatalog();
  }

  function changed({ userId }: Page): void {
    for (const listener of listeners) notify(listener, userId);
  }

  function showAgents(page: Page): void {
    const agents = announcements.shownOn(page.userId, page.origin);
    const shown = agents.length > 0 ? JSON.stringify(agents) : undefined;
    if (shown === page.agentsShown) return;
    page.agentsShown = shown;
    page.attachment.tell({ type: 'agents', agents });
  }

  async function deliver(
    agent: Agent,
    { attachment }: Page,
    request: SurfaceRequest,
    { signal, abandoned, onPending }: CallOptions = {},
  ): Promise<Delivery> {
    const reply = await attachment.calls.start({
      opaqueActionId: HANDLE_ID,
      args: [request, verifiedFacts(agent, attachment.skew)],
      tenant: tenantOf(agent),
      waitMs: waitOf(request),
      agent,
      signal,
      abandoned,
      onPending,
    });
    return toDelivery(request, reply);
  }

  async function call(
    agent: Agent,
    pageId: string,
    request: SurfaceRequest,
    callOptions?: CallOptions,
  ): Promise<Delivery> {
    if (options.isRevoked?.(agent)) return notSent(AGENT_REVOKED);
    if (draining) return notSent(SHUTTING_DOWN);
    if (hasExpired(agent)) {
      return notSent({
        code: 'SESSION_EXPIRED',
        message: "The agent's session expired. Sign in again.",
      });
    }
    const page = table.get(agent.userId, pageId);
    if (!page || !reaches(agent, page.origin)) return NO_SUCH_PAGE;
    if (page.returnTimer) {
      const message = 'The page is loading another document, which has not connected.';
      return { kind: 'not-sent', code: 'NO_SURFACE', message, loading: true };
    }
    const tenant = tenantOf(agent);
    const { inFlight } = host;
    if (!inFlight.take(tenant)) {
      const limit = inFlight.full ? 'maxInFlightBridgeCalls' : 'maxInFlightBridgeCallsPerTenant';
      return notSent(host.overloaded(limit));
    }
    try {
      return await deliver(agent, page, request, callOptions);
    } finally {
      inFlight.release(tenant);
      if (inFlight.used === 0) for (const resolve of awaitingIdle.splice(0)) resolve();
      if (request.method === 'invoke') page.askForCatalog?.();
    }
  }

  function tellUnsent(agent: Agent, pageIds: readonly string[], unsent: Unsent): void {
    if (options.isRevoked?.(agent)) return;
    const agentName = (agent.agentName ?? agent.agentId).slice(0, MAX_AGENT_NAME);
    for (const id of pageIds) {
      const page = table.get(agent.userId, id);
      if (!page || !reaches(agent, page.origin) || page.attachment.obstacle()) continue;
      const share = (page.unsentQuota ??= new UnsentQuota()).take();
      if (share) page.attachment.tell({ type: 'unsent', agentName, ...unsent, ...share });
    }
  }

  function withdraw(revocation: Revocation): Promise<void> {
    const { userId, agentId, sessionId } = revocation;
    announcements.revoke(revocation);
    for (const page of table.of(userId)) {
      if (agentId === undefined && sessionId === undefined) {
        page.attachment.end(REVOKED);
        freePlace(page);
      }
      page.attachment.calls.revoke(revocation);
      page.attachment.tell({ type: 'revoke', agentId, sessionId });
      showAgents(page);
    }
    return Promise.resolve();
  }

  function idle(): Promise<void> {
    if (host.inFlight.used === 0) return Promise.resolve();
    return new Promise((resolve) => awaitingIdle.push(resolve));
  }

  return {
    accept,
    call,
    tellUnsent,
    withdraw,
    idle,
    list(agent) {
      const pages: PageSummary[] = [];
      for (const { summary, usedAt } of table.of(agent.userId)) {
        const visible = summary && visibleTo(agent, summary);
        if (visible) pages.push(usedAt === undefined ? visible : { ...visible, usedAt });
      }
      return Promise.resolve(pages);
    },
    announce(agent) {
      const remove = announcements.add(agent);
      table.of(agent.userId).forEach(showAgents);
      return () => {
        remove();
        table.of(agent.userId).forEach(showAgents);
      };
    },
    onChange(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    movedAway(userId, pageId) {
      const page = table.get(userId, pageId);
      if (page?.returnTimer && page.attachment.ended) keepPlace(page, HANDOVER_MS);
    },
    counts: () => ({ pages: table.size, calls: host.inFlight.used }),
    drain() {
      draining = true;
      return idle();
    },
    close() {
      draining = true;
      host.close(SHUTTING_DOWN);
      table.all().forEach(freePlace);
    },
  };
}

function notSent({ code, message }: Refusal): Delivery {
  return { kind: 'not-sent', code, message };
}
