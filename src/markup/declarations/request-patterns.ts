/** `PUT /api/orders/*`, read. */
export interface RequestPattern {
  readonly method: string | undefined;
  /** The text between its stars. */
  readonly parts: readonly string[];
  /** It begins with a star or a scheme, so it is held against the whole address. */
  readonly whole: boolean;
  readonly withQuery: boolean;
}

export interface RequestPatterns {
  readonly patterns: readonly RequestPattern[];
  /** Why the first malformed one is, as the end of a sentence. */
  readonly fault?: string;
}

export const PATTERN_FIX =
  'Write an optional method, then a path from / or an address, with * for any text: PUT /api/orders/*.';

const METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS', 'QUERY'];

/** An address as people write it, with its accents and without escapes. */
function readable(address: string): string {
  try {
    return decodeURI(address).normalize();
  } catch {
    return address;
  }
}

function faultOf(address: string): string | undefined {
  if (!/^(\/(?!\/)|\*|https?:\/\/)/i.test(address)) return `"${address}" is no method or path`;
  if (/\/:|[{}^|\\#]/.test(address.replace('://', ''))) {
    return `"${address}" has a placeholder other than *`;
  }
  return undefined;
}

/** Reads a list that is split at spaces or commas. A malformed pattern is left out, whole. */
export function parseRequestPatterns(text: string): RequestPatterns {
  const patterns: RequestPattern[] = [];
  const faults: string[] = [];
  for (const item of text.split(/[,\n]/)) {
    const words = item.split(/\s+/).filter(Boolean);
    for (let at = 0; at < words.length; at++) {
      const named = /^[a-z]+$/i.test(words[at]!) ? words[at++]!.toUpperCase() : undefined;
      const address = words[at];
      const fault =
        named && !METHODS.includes(named)
          ? `"${words[at - 1]}" is no method or path`
          : address
            ? faultOf(address)
            : `${named} has no path`;
      if (fault) faults.push(fault);
      else {
        // A scheme and a host have no letter case.
        const folded = address!.replace(/^https?:\/\/[^/]*/i, (origin) => origin.toLowerCase());
        const parts = readable(folded).split('*');
        patterns.push({
          method: named,
          parts,
          whole: !folded.startsWith('/'),
          withQuery: folded.includes('?'),
        });
      }
    }
  }
  return { patterns, fault: faults[0] };
}

export function matchesRequest(pattern: RequestPattern, method: string, url: URL): boolean {
  if (pattern.method && pattern.method !== method) return false;
  const { whole, withQuery, parts } = pattern;
  const text = readable((whole ? url.origin : '') + url.pathname + (withQuery ? url.search : ''));
  if (parts.length === 1) return text === parts[0];
  const [first, last] = [parts[0]!, parts.at(-1)!];
  // The earliest place for each part is always the best, so nothing is tried twice.
  let from = first.length;
  for (const part of parts.slice(1, -1)) {
    const at = text.indexOf(part, from);
    if (at < 0) return false;
    from = at + part.length;
  }
  return text.startsWith(first) && text.endsWith(last) && from <= text.length - last.length;
}
