import { isLoopback } from '../../bridge/origins.js';
import { bridgeAddress } from '../shared-port/origins.js';
import { errorCode } from '../shared-port/setup-error.js';

const FETCH_MS = 3000;
const MAX_PAGE_BYTES = 1024 * 1024;

/** A cause, seen in a site's front page, for which that page cannot dial the gateway. */
export interface SiteFault {
  readonly topic: 'port' | 'browser' | 'page';
  readonly text: string;
}

/** Reads the front page of a site on this machine. Other sites are not contacted. */
export async function checkSite(origin: string, port: number): Promise<SiteFault | undefined> {
  if (!isLoopback(new URL(origin).hostname)) return undefined;
  let html = '';
  let policy: string | null;
  try {
    const signal = AbortSignal.timeout(FETCH_MS);
    const response = await fetch(origin, { signal, redirect: 'manual' });
    policy = response.headers.get('content-security-policy');
    for await (const text of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
      if ((html += text).length > MAX_PAGE_BYTES) break;
    }
  } catch (error) {
    if (errorCode((error as Error).cause) !== 'ECONNREFUSED') return undefined;
    return { topic: 'page', text: `Nothing is served at ${origin}. Start your app, and open it.` };
  }

  const tag = /<script\b[^>]*\/browser\/pling\.js\b[^>]*>/i.exec(html)?.[0];
  if (tag && !/\stype\s*=\s*["']?module\b/i.test(tag)) {
    const text = `The page at ${origin} loads browser/pling.js as a classic script. Give its tag type="module".`;
    return { topic: 'page', text };
  }

  const wanted = bridgeAddress(port);
  const paired = /name="pling-pairing"[^>]*\sdata-bridge="([^"]+)/.exec(html);
  const named = paired ?? /<pling-surface\b[^>]*?\sbridge\s*=\s*["']?\s*([^\s"'>]+)/i.exec(html);
  const bridge = URL.parse(named?.[1] ?? wanted, origin.replace('http', 'ws'));
  if (!bridge || !isLoopback(bridge.hostname) || Number(bridge.port || 80) !== port) {
    const text = `The page at ${origin} dials ${bridge?.origin ?? 'no valid address'}. Set bridge="${wanted}", or give pling that port.`;
    return { topic: 'port', text };
  }
  if (policy && forbidsSockets(policy, bridge, origin)) {
    const text = `The Content-Security-Policy of ${origin} blocks the bridge. Add ${bridge.origin} to its connect-src.`;
    return { topic: 'browser', text };
  }
  if (!paired) return undefined;
  const text = `No page is connected. Open ${origin}/, which pairs itself. If it is open, check that it loads pling and has a <pling-surface>.`;
  return { topic: 'page', text };
}

/** Errs towards no: any source that might match counts as a match. */
function forbidsSockets(header: string, bridge: URL, origin: string): boolean {
  return header.split(',').some((policy) => {
    const sources = (/connect-src([^;]*)/i.exec(policy) ?? /default-src([^;]*)/i.exec(policy))?.[1];
    if (sources === undefined) return false;
    if (sources.includes("'self'") && new URL(origin).host === bridge.host) return false;
    return !/\*|(^|\s)(ws|http):(\s|$)/i.test(sources) && !sources.includes(bridge.host);
  });
}
