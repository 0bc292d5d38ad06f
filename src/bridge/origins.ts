const LOOPBACK = /^(localhost|::1|127(\.(25[0-5]|2[0-4]\d|1?\d?\d)){3})$/;

/** The address, if it names one site: it has a host, of any scheme, and no wildcard. */
export function siteAddress(text: string): URL | undefined {
  try {
    const url = new URL(text);
    // Chromium writes a wildcard in a host as %2A.
    return /^[^*%]+$/.test(url.host) ? url : undefined;
  } catch {
    return undefined;
  }
}

/** The origin of a web page at this address, or nothing for one such as `*` or `file:///`. */
export function exactOrigin(text: string): string | undefined {
  const url = siteAddress(text);
  return url?.protocol === 'http:' || url?.protocol === 'https:' ? url.origin : undefined;
}

/** `host` is a name or an address, with or without the brackets of IPv6. */
export function isLoopback(host: string): boolean {
  return LOOPBACK.test(host.toLowerCase().replace(/^\[|]$|^::ffff:/g, ''));
}
