import { closest, elementAt, findAll, isFence, matches, own } from '../dom.js';
import { isInValue } from '../text.js';
import type { Scene } from './scene.js';

/**
 * Gives a function that lists the elements passing `test` which the step's work may have brought
 * into view since it was last called. It looks only at what was mutated, and into no record or state.
 */
export function appearances(scene: Scene, test: (element: Element) => unknown): () => Element[] {
  const roots = new Set<Element>();
  scene.onMutation(({ target, addedNodes, attributeName }) => {
    for (const node of addedNodes) if (own(node, 'nodeType') === 1) roots.add(node as Element);
    if (attributeName && !attributeName.startsWith('aria-')) roots.add(elementAt(target)!);
  });
  const isRecord = (element: Element): boolean => matches(element, '[data-pling-record]');
  const endsSearch = (element: Element): boolean => {
    if (test(element) || isRecord(element)) return true;
    // It is being searched as part of another root.
    roots.delete(element);
    return false;
  };

  return () => {
    const found: Element[] = [];
    for (const root of roots) {
      // What holds the operated element was in view already.
      const isOld = !root.isConnected || closest(scene.element, (at) => at === root);
      if (isOld || isFence(root) || isRecord(root) || matches(root, 'html,body')) continue;
      const within = test(root) ? [root] : findAll(root, endsSearch);
      for (const element of within) if (test(element) && !isInValue(element)) found.push(element);
    }
    roots.clear();
    return found;
  };
}
