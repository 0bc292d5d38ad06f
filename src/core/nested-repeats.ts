const CLASS = String.raw`\[(?:\\.|[^\]\\])*\]`;
/** What stands for exactly one character. */
const CHARACTER = String.raw`(?:${CLASS}|\\[pP]\{[\w=]+\}|\\[dDsSwWtnr\W]|[^\\()[\]{}|?*+^$])`;
const OPTIONAL = `(?:${CHARACTER}[?*])*`;
/** Escapes and classes are matched too, so that a bracket in one is not taken for a group's. */
const TOKEN = new RegExp(
  String.raw`(\((?:\?:)?${OPTIONAL}${CHARACTER})\+(${OPTIONAL}\)[+*])|\\.|${CLASS}`,
  'gsu',
);

/**
 * `([a-z]+ ?)+` can split a word in every way, and tries them all before it fails. Where the rest
 * of such a group is optional, the inner `+` adds nothing: `([a-z] ?)+` takes the same texts.
 * This is the commonest kind of pattern that backtracks. The others are left as they are.
 */
export function withoutNestedRepeats(pattern: string): string {
  // What a group captures would differ, which a reference back to it could tell.
  if (/\\[1-9k]/.test(pattern)) return pattern;
  return pattern.replace(TOKEN, (token, before?: string, after?: string) =>
    before ? before + after! : token,
  );
}
