const OPAQUE =
  /\\[\da-f]{1,6}\s?|\\.|\[(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\\.|[^\]"'\\])*\]/gis;
const POSITION = /:(?:nth-(last-)?|(first|last|only)-)(child|of-type)(?:\(([^()]*)\))?/gi;
const TOKEN = new RegExp(`${POSITION.source}|[\\s>+~]+|[(,)]`, 'gi');
/** The pseudo-classes that a rule may use. Others, such as `:hover`, change with no mutation. */
const PSEUDO_CLASS = /:(is|where|not|has|empty|root|(any-)?link|(en|dis)abled|required)(?![\w-])/gi;

/** A selector's syntax alone, at the same offsets: its escapes and attribute tests are blanked. */
const outlineOf = (selector: string): string =>
  selector.replace(OPAQUE, (text) => (text[0] === '[' ? '.' : '').padEnd(text.length, '_'));

export function parses(near: Element, selector: string): boolean {
  try {
    near.matches(selector);
    return true;
  } catch {
    return false;
  }
}

/** Whether it is a whole selector, whose matches can be kept current from mutations. */
export function isFollowable(near: Element, selector: string): boolean {
  const outline = outlineOf(selector);
  const rest = outline.replace(POSITION, '_').replace(PSEUDO_CLASS, '_');
  return (
    // CSS closes what is left open at the end, which would swallow any selector put after it.
    outline.split('(').length === outline.split(')').length &&
    !/[[/&:\\]|[(,]\s*[+~]/.test(rest) &&
    !/\sof\b/i.test(outline) &&
    // `:is` and `:where` forgive a mistake in their lists, so they are parsed as `:not`, which does
    // not.
    parses(near, selector.replace(/:(is|where)\(/gi, ':not('))
  );
}

/** How many siblings after a change, and before it, may match differently. */
export type Reach = readonly [ahead: number, back: number];

/** What decides whether an element matches a selector, beside its own attributes. */
export interface Dependencies {
  /** What lies left of each combinator: `.a` and `.a b` for `.a b > c`. */
  readonly beginnings: string[];
  /** Position counts only among siblings of which one matches this: `td` for `td:nth-child(2)`. */
  readonly anchors: [selector: string, reach: Reach][];
  readonly onContent: boolean;
}

function reachOf([, fromEnd, end = '', kind, formula = '1']: RegExpMatchArray): Reach {
  const [, bound] = /^(?:[+-]?n)?[+-]?(\d+)$/i.exec(formula.replace(/\s/g, '')) ?? [];
  const count = bound && kind === 'child' ? Number(bound) : Infinity;
  const isBack = fromEnd ?? /last/i.test(end);
  return [isBack ? 0 : count, isBack || /only/i.test(end) ? count : 0];
}

/** Some of the selectors that it gives may not parse, as those inside `:has(> a b)`. */
export function dependenciesOf(selector: string): Dependencies {
  const outline = outlineOf(selector);
  const beginnings = /:(en|dis)abled/i.test(outline) ? ['fieldset[disabled]'] : [];
  const anchors: Dependencies['anchors'] = [];
  const starts = [0];
  for (const token of outline.matchAll(TOKEN)) {
    const { 0: text, index } = token;
    const before = selector.slice(starts.at(-1), index).trimStart();
    if (text === ')' || text === ',') starts.pop();
    if (text === '(' || text === ',') starts.push(index + 1);
    else if (text[0] === ':') anchors.push([before.replace(/^$|[\s>+~]$/, '$&*'), reachOf(token)]);
    else if (text !== ')' && before) {
      beginnings.push(before);
      if (/[+~]/.test(text)) anchors.push([before, [text.includes('+') ? 1 : Infinity, 0]]);
    }
  }
  return { beginnings, anchors, onContent: /:(has|empty)/i.test(outline) };
}
