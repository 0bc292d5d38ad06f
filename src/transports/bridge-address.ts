import { isLoopback } from '../bridge/origins.js';

/** Why a page is not connected, and what to do about it. */
export interface LinkProblem {
  readonly code: string;
  readonly message: string;
  /** Absent when the message says it, as a gateway's refusal does. */
  readonly fix?: string;
}

/** A `bridge` attribute as a WebSocket address. It may be a path, or begin with `http`. */
export function bridgeAddress(text: string | null | undefined): URL | undefined {
  try {
    const address = text?.trim() ?? '';
    // Else a host without its scheme would pass for a relative path.
    const url = new URL(address, /^[./]/.test(address) ? location.href : undefined);
    url.protocol = url.protocol.replace('http', 'ws');
    url.hash = '';
    return /^wss?:$/.test(url.protocol) ? url : undefined;
  } catch {
    return undefined;
  }
}

/** Browsers never tell a page why its socket failed, so this names the likely causes. */
export function unreachable(url: URL): LinkProblem {
  const mixed = location.protocol === 'https:' && url.protocol === 'ws:';
  return {
    code: 'GATEWAY_UNREACHABLE',
    message: `No gateway answers at ${url.host}.`,
    fix:
      `Check that it runs and allows ${location.origin}.` +
      (mixed ? ' Safari needs a wss: address on https pages.' : ''),
  };
}

/** Finds out, after a failed dial, whether the browser keeps this page from loopback addresses. */
export async function loopbackBlock(
  url: URL,
  onChange: () => void,
): Promise<LinkProblem | undefined> {
  if (!isLoopback(url.hostname) || isLoopback(location.hostname) || !isSecureContext)
    return undefined;
  // Browsers without this permission reject its name.
  const permission = await navigator.permissions
    .query({ name: 'loopback-network' as PermissionName })
    .catch(() => undefined);
  // The permission's state says nothing of the frame's own grant.
  const { featurePolicy } = document as {
    featurePolicy?: { allowsFeature(name: string): boolean };
  };
  const ungranted = featurePolicy?.allowsFeature('loopback-network') === false;
  if (!permission || (permission.state !== 'denied' && !ungranted)) return undefined;
  permission.onchange = onChange;
  return {
    code: 'LOOPBACK_BLOCKED',
    message: 'The browser keeps this page from apps on this device.',
    fix: ungranted
      ? 'Give its frame allow="loopback-network".'
      : 'Allow that in the site settings.',
  };
}
