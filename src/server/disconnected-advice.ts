import type { Agent, PageDirectory, PageSummary } from './directory.js';

/**
 * What to tell an agent whose page is absent because the person disconnected it. While other pages
 * are `connected`, it is told so only if `surface` names that page. `pairingHint` gives a new link.
 */
export async function disconnectedAdvice(
  directory: PageDirectory,
  agent: Agent,
  connected: readonly PageSummary[],
  surface: string | undefined,
  pairingHint?: () => Promise<string | undefined>,
): Promise<string | undefined> {
  const pages = (await directory.disconnected?.(agent)) ?? [];
  const named = pages.find(({ id, app }) => surface === id || surface === app);
  const page = connected.length ? named : (named ?? pages[0]);
  if (!page) return undefined;
  const way = page.unpaired
    ? `they need a new pairing link. ${(await pairingHint?.()) ?? ''}`
    : 'they press Connect on that page.';
  return `The person disconnected the page at ${page.origin}. If they want it connected again, ${way}`.trim();
}
