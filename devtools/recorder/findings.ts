import type { Inspector } from '../../components/index.js';
import type { Problem } from './contract.js';
import { openingTag } from './highlight.js';
import type { Misspelt } from './proofreader.js';

const MAX_ELEMENTS = 10;
const MAX_TEXT = 30;

/** A mistake that stands in the markup, with every element that has a part in it. */
export interface Finding {
  readonly code: string;
  readonly message: string;
  readonly fix: string;
  readonly elements: readonly Element[];
}

const declarersOf = (id: string | undefined): Element[] =>
  [...document.querySelectorAll('pling-action')].filter(({ name }) => name?.trim() === id);

/** What a surface knows of its mistakes, and the misspellings that belong to it. */
export function findingsOf(inspector: Inspector, misspelt: readonly Misspelt[]): Finding[] {
  // The extension may inspect a page whose release of the elements lacks `mistakes`.
  const known = inspector.mistakes?.() ?? inspector.diagnostics();
  const own = known.flatMap((one): Finding | [] => {
    const { code, element, capability } = one;
    // The surface also reports misspellings on an action's element, but without a suggestion.
    const isRepeated = misspelt.some(
      (other) => other.code === code && other.elements.includes(element as Element),
    );
    if (isRepeated) return [];
    const declarers = code === 'DUPLICATE_ACTION_ID' ? declarersOf(capability) : [];
    const named = one.twins ?? (element instanceof Element ? [element] : []);
    // The surface stands in for an action that has no element in the markup.
    const placed = named.filter((at) => !declarers.length || at.localName !== 'pling-surface');
    return { ...one, elements: [...placed, ...declarers] };
  });
  return [...misspelt, ...own];
}

/** Twins often have one opening tag, and differ only in their text. */
function withText(element: Element): string {
  const text = element.textContent
    .slice(0, 10 * MAX_TEXT)
    .replace(/\s+/g, ' ')
    .trim();
  return openingTag(element) + (text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT)}…` : text);
}

export function toProblem(surface: string, finding: Finding, index: number): Problem {
  const { code, message, fix, elements } = finding;
  const [element, ...others] = elements
    .slice(0, MAX_ELEMENTS)
    .map(elements[1] ? withText : openingTag);
  const unlisted = Math.max(elements.length - MAX_ELEMENTS, 0);
  return { surface, code, message, fix, index, element, others, unlisted };
}
