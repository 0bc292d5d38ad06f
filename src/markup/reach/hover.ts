import { matches, own, viewOf, type View } from '../dom.js';

export type Property = 'display' | 'visibility' | 'pointer-events';

/** A style rule that may show or hide something. */
interface Rule {
  readonly selector: string;
  readonly style: CSSStyleDeclaration;
  readonly media: readonly string[];
  readonly layered: boolean;
}

const POINTED_AT = /(?<!\\):(hover|focus-within)\b/g;
/** Always true, and as specific as `:hover`. */
const ALWAYS = ':nth-child(n)';

const scanned = new WeakMap<CSSStyleSheet, { readonly length: number; readonly rules: Rule[] }>();

function flatten(rules: CSSRuleList, outer: Omit<Rule, 'style'>): Rule[] {
  return [...rules].flatMap((rule) => {
    const { selectorText, style, cssRules, media, styleSheet } = rule as Partial<
      CSSStyleRule & CSSImportRule
    >;
    const inner = {
      selector: selectorText?.replace(/(?<!\\)&/g, `:is(${outer.selector})`) ?? outer.selector,
      media: media?.mediaText ? [...outer.media, media.mediaText] : outer.media,
      layered: outer.layered || rule.constructor.name === 'CSSLayerBlockRule',
    };
    const self =
      inner.selector && (style?.display || style?.visibility || style?.pointerEvents)
        ? [{ ...inner, style }]
        : [];
    return [
      ...self,
      ...(styleSheet ? rulesOf(styleSheet) : cssRules ? flatten(cssRules, inner) : []),
    ];
  });
}

function rulesOf(sheet: CSSStyleSheet): Rule[] {
  try {
    const { cssRules, media, disabled } = sheet;
    if (scanned.get(sheet)?.length !== cssRules.length) {
      const top = { selector: '', media: [media.mediaText || 'all'], layered: false };
      scanned.set(sheet, { length: cssRules.length, rules: flatten(cssRules, top) });
    }
    return disabled ? [] : scanned.get(sheet)!.rules;
  } catch {
    // Another origin's sheet cannot be read without `crossorigin`, so what it hides stays hidden.
    return [];
  }
}

/** Close enough to rank a page's rules: each choice inside `:is()` is counted. */
function specificity(selector: string): number {
  const bare = selector.replace(/\\.|:where\((?:[^()]|\([^()]*\))*\)|:(is|not|has)\b/g, '');
  const count = (pattern: RegExp): number => bare.match(pattern)?.length ?? 0;
  return count(/#/g) * 1e4 + count(/[.[:]/g) * 100 + count(/(^|[\s>+~(])[a-z]/gi);
}

function applies(element: Element, selector: string, { media }: Rule, view: View): boolean {
  try {
    return matches(element, selector) && media.every((query) => view.matchMedia(query).matches);
  } catch {
    return false;
  }
}

/**
 * Whether an element that this property hides would show with the pointer, or the focus, on it.
 * No browser tells that, so the cascade is worked out here, for that one property.
 */
export function showsOnHover(element: Element, property: Property): boolean {
  const view = viewOf(element);
  const tree = own(element, 'getRootNode').call(element) as Document;
  const rules = [...(own(tree, 'styleSheets') ?? []), ...(own(tree, 'adoptedStyleSheets') ?? [])]
    .flatMap(rulesOf)
    .filter(({ style }) => style.getPropertyValue(property));
  const hovered = (selector: string): string => selector.replace(POINTED_AT, ALWAYS);
  const dependsOnHover = (rule: Rule): boolean =>
    rule.selector.search(POINTED_AT) >= 0 &&
    applies(element, rule.selector, rule, view) !==
      applies(element, hovered(rule.selector), rule, view);
  if (
    own(element as HTMLElement, 'style')?.getPropertyValue(property) ||
    !rules.some(dependsOnHover)
  )
    return false;
  // The browser's own sheet hides these, and the page's hover rule is not meant to open them.
  if (matches(element, '[popover]')) return false;

  let winner = { rank: -1, value: '' };
  for (const rule of rules) {
    for (const selector of hovered(rule.selector).split(/,(?![^(]*\))/)) {
      if (!applies(element, selector, rule, view)) continue;
      const important = rule.style.getPropertyPriority(property) ? 2e7 : 0;
      const rank = important + (rule.layered ? 0 : 1e7) + specificity(selector);
      if (rank >= winner.rank) winner = { rank, value: rule.style.getPropertyValue(property) };
    }
  }
  return !/none|hidden|collapse/.test(winner.value);
}
