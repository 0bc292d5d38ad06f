import { parentOf } from '../../../src/markup/dom.js';
import type { Draft } from '../contract.js';
import { fits, selfAndAncestors, queryAll } from './tree.js';

/** How many children of one element a preview reads, and how many matches of each draft beyond those. */
const MAX_CHILDREN = 50;
const MAX_MATCHES = 20;

function firstMatches(draft: Draft): Element[] {
  const target = draft.kind === 'list' ? draft.container : draft.operated[0]!;
  const found: Element[] = [];
  for (const one of queryAll(target.select))
    if (fits(one, target) && found.push(one) >= MAX_MATCHES) break;
  return found;
}

/**
 * Says which elements a preview of this draft skips. The preview is made again at each key press,
 * which leaves no time to index a long list.
 */
export function beyondExcerpt(draft: Draft): (element: Element) => boolean {
  const needed = new Set(firstMatches(draft).flatMap(selfAndAncestors));
  const counts = new Map<Element | undefined, number>();
  const answers = new Map<Element, boolean>();
  return (element) => {
    if (!answers.has(element)) {
      const parent = parentOf(element);
      const count = (counts.get(parent) ?? 0) + 1;
      counts.set(parent, count);
      answers.set(element, count > MAX_CHILDREN && !needed.has(element));
    }
    return answers.get(element)!;
  };
}
