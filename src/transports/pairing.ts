import { isLoopback } from '../bridge/origins.js';
import { bridgeAddress } from './bridge-address.js';
import { readStored, writeStored } from './web-storage.js';

const PREFIX = 'pling.pairing:';
const SPENT = 'pling.spent-code';

/** The `storage` event tells other tabs of a change. This one tells the tab's other surfaces. */
const CHANGED = 'pling-pairing';

/** Holds this document's pairings when storage is blocked. */
const unstored = new Map<string, string | undefined>();

/** Takes a pairing link's code out of the address bar and the history. */
export function takePairingCode(): string | undefined {
  const code = /^#pling-pair=([\w.~-]+)$/.exec(location.hash)?.[1];
  if (code) history.replaceState(history.state, '', location.href.split('#')[0]);
  return code === readStored('sessionStorage', SPENT) ? undefined : code;
}

/** A router may put back the address that it began at, which must not ask again after a reload. */
export function spendPairingCode(code: string): void {
  writeStored('sessionStorage', SPENT, code);
}

/** The pairing that the page's own server put in the head, if it may stand in for `named`. */
export function servedPairing(named: URL | undefined): { url: URL; token: string } | undefined {
  const meta = document.querySelector<HTMLMetaElement>('head>meta[name=pling-pairing]');
  const url = bridgeAddress(meta?.dataset.bridge);
  return meta &&
    url &&
    (isLoopback(url.hostname) || url.hostname === location.hostname) &&
    (!named || isLoopback(named.hostname) || named.href === url.href)
    ? { url, token: meta.content }
    : undefined;
}

export function rememberedToken(bridge: URL): string | undefined {
  return readStored('localStorage', PREFIX + bridge.href) ?? unstored.get(bridge.href);
}

/** Remembers a token for this origin and bridge, or with `undefined` forgets it. */
export function rememberToken(bridge: URL, token: string | undefined): void {
  const key = PREFIX + bridge.href;
  writeStored('localStorage', key, token);
  unstored.set(bridge.href, readStored('localStorage', key) ? undefined : token);
  dispatchEvent(new Event(CHANGED));
}

/** Reports that a remembered token may have changed, in this tab or another. */
export function onPairingChange(listener: () => void, signal: AbortSignal): void {
  for (const type of ['storage', CHANGED]) addEventListener(type, listener, { signal });
}
