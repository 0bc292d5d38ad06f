import { declared } from '../dom.js';
import { count, file, type Multimap } from './multimap.js';
import type { Row } from './records.js';

/** Every element that declares one id: a single one, or one in each row. */
export interface Family {
  readonly id: string;
  /** By record id, with those outside rows under the empty string. */
  readonly places: Multimap<Declaration>;
  /** How many declarations give each policy and each description. Rows may disagree. */
  readonly policies: Map<string, number>;
  readonly descriptions: Map<string, number>;
}

export interface Declaration {
  readonly family: Family;
  readonly element: Element;
  readonly row: Row | undefined;
  /** The effect, confirm and expect keywords, a line each. */
  readonly policy: string;
  readonly description: string;
}

export const KEYWORDS = {
  effect: ['read', 'write', 'destructive'],
  confirm: ['never', 'ask', 'always'],
  expect: ['added', 'removed', 'updated', 'changed', 'none'],
} as const;

export function readDeclaration(
  element: Element,
  row: Row | undefined,
  families: Map<string, Family>,
): Declaration | undefined {
  let id = declared(element, 'action');
  if (id === undefined || row?.id === '') return undefined;
  if (row && id.endsWith(`:${row.id.normalize()}`))
    id = id.slice(0, -row.id.normalize().length - 1);
  let family = families.get(id);
  if (!family) {
    family = { id, places: new Map(), policies: new Map(), descriptions: new Map() };
    families.set(id, family);
  }
  const keyword = (name: string): string =>
    declared(element, name)?.replace(/\s+/g, ' ').toLowerCase() ?? '';
  const effect = keyword('effect') || 'write';
  const confirm = keyword('confirm') || (effect === 'destructive' ? 'always' : 'never');
  const policy = [effect, confirm, keyword('expect')].join('\n');
  return { family, element, row, policy, description: declared(element, 'description') ?? '' };
}

export function enrol(declaration: Declaration, present: boolean): void {
  const { family, row, policy, description } = declaration;
  file(family.places, row?.id ?? '', declaration, present);
  count(family.policies, policy, present);
  count(family.descriptions, description, present);
}

/** The declaration that stands for the family where no record is named. */
export function sampleOf(family: Family): Declaration {
  return family.places.values().next().value![0]!;
}

/** The keywords that the family's declarations give for an attribute. */
export function keywordsOf(family: Family, name: keyof typeof KEYWORDS): string[] {
  const line = Object.keys(KEYWORDS).indexOf(name);
  return [...family.policies.keys()].map((policy) => policy.split('\n')[line]!);
}
