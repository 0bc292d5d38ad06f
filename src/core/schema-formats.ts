import { format } from '@cfworker/json-schema';

// The validator's tests for two formats can take minutes on one argument. These take the same
// values, in time that grows with their length alone.

const { url: isUrlSlowly, regex: isRegexSlowly } = format;

const AUTHORITY = /^([^/:]+)(?::\d{2,5})?(\/|$)/;
const NUMERIC_HOST = /^\d{1,3}(\.\d{1,3}){3}$/;
const NAMED_HOST = /^[a-z\d\xa1-\uffff]+(?:[-.][a-z\d\xa1-\uffff]+)*\.[a-z\xa1-\uffff]{2,}$/iu;
const ESCAPES = /\\[pP]\{[^\\}]*\}|\\./gs;

function isUrl(text: string): boolean {
  const rest = /^(?:https?|ftp):\/\/(\S+)$/i.exec(text)?.[1] ?? '';
  // Both a user's name and a path may hold an `@`, so the host may follow any of them.
  return rest.split('@').some((part, at, parts) => {
    const [, host, slash] = AUTHORITY.exec(part) ?? [];
    if (!host || (!slash && at < parts.length - 1) || (at === 1 && !parts[0])) return false;
    return NUMERIC_HOST.test(host) ? isUrlSlowly!(`ftp://${host}`) : NAMED_HOST.test(host);
  });
}

/** An engine builds the whole set of characters at each `\p{…}`, so each kind is tried once. */
function isRegex(text: string): boolean {
  const properties = new Set<string>();
  const rest = text.replace(ESCAPES, (escape) =>
    escape[2] ? (properties.add(escape), '\\d') : escape,
  );
  return [rest, ...properties].every((part) => isRegexSlowly!(part));
}

/** The validator takes no table of formats but its own. */
export function replaceSlowFormats(): void {
  Object.assign(format, { url: isUrl, regex: isRegex });
}
