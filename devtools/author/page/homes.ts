import type { PlingSurface } from '../../../components/index.js';
import { splitList } from '../../../components/surface/host.js';
import { isFor, readRule, type Assignment } from '../../../src/markup/declarations/rule.js';
import { isWithin, own, tagOf } from '../../../src/markup/dom.js';
import type { Draft, Home } from '../contract.js';
import { attributesText } from '../html-text.js';
import { selfAndAncestors, perTask } from './tree.js';

export const rulesOf = (surface: Element): Element[] =>
  [...surface.children].filter((child) => tagOf(child) === 'pling-declare');

/** The subtree that a surface reads. */
export function rootOf(surface: PlingSurface): Element | undefined {
  const selector = surface.root?.trim();
  if (!selector) return surface;
  try {
    const tree = surface.getRootNode() as ParentNode;
    return tree.querySelector(selector) ?? document.querySelector(selector) ?? undefined;
  } catch {
    return undefined;
  }
}

const assignmentsOf = perTask((surface: Element): Assignment[] =>
  rulesOf(surface)
    .flatMap((rule) => readRule(rule).assignments)
    .reverse(),
);

function describe(surface: PlingSurface): Home {
  const { app, id, expose, confirm } = surface;
  const tree = surface.getRootNode() as ParentNode;
  const approval = id && tree.querySelector(`pling-approval[for="${CSS.escape(id)}"]`);
  return {
    tag: `<pling-surface${attributesText({ ...(id && { id }), ...(app && { app }) })}>`,
    exposed: typeof expose === 'function' ? undefined : splitList(expose ?? ''),
    canAsk: !!(confirm ?? (approval || surface.querySelector('pling-approval:not([for])'))),
  };
}

/** The page's surfaces, and what they have declared. It only reads them. */
export class Homes {
  constructor(readonly surfaces: readonly PlingSurface[]) {}

  describe(): Home[] {
    return this.surfaces.map(describe);
  }

  /** The surface that reads an element, or else the one that could be made to. */
  placeOf(element: Element): Pick<Draft, 'home' | 'isOutside'> {
    const { surfaces } = this;
    const around = selfAndAncestors(element).find((at) => tagOf(at) === 'pling-surface');
    const reads = (surface: PlingSurface): boolean => {
      const root = rootOf(surface);
      return !!root && isWithin(element, root);
    };
    const surface = surfaces.find((one) => one === around) ?? surfaces.find(reads) ?? surfaces[0];
    return surface ? { home: surfaces.indexOf(surface), isOutside: !reads(surface) } : {};
  }

  /** An element's `data-pling-` attribute, whether written on it or given by a rule. */
  declared(element: Element, word: string): string | undefined {
    const name = `data-pling-${word}`;
    const written = own(element, 'getAttribute').call(element, name);
    if (written !== null) return written.trim();
    return this.surfaces
      .flatMap(assignmentsOf)
      .find((assignment) => assignment.name === name && isFor(assignment, element))
      ?.read(element);
  }

  /** The values that the page's markup gives this attribute, which a draft must not take. */
  taken(word: 'action' | 'step' | 'records'): string[] {
    const valuesOf = (selector: string, name: string): string[] =>
      [...document.querySelectorAll(selector)].map((one) => one.getAttribute(name)!);
    return [
      ...valuesOf(`[data-pling-${word}]`, `data-pling-${word}`),
      ...valuesOf(`pling-declare[${word}]`, word),
      ...(word === 'action' ? valuesOf('pling-action[name]', 'name') : []),
    ];
  }
}
