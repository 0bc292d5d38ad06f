import { CONFIRM_MODES, EFFECTS, type Caution } from '../../core/strictness.js';
import { declared } from '../dom.js';
import { count, file, type Multimap } from './multimap.js';
import type { Row } from './records.js';

/** Every element that declares one id: a single one, or one in each row. */
export interface Family {
  readonly id: string;
  /** The id is a step's name, and no capability. */
  readonly isStep: boolean;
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
  effect: EFFECTS,
  confirm: CONFIRM_MODES,
  expect: ['added', 'removed', 'updated', 'changed', 'none'],
} as const;

const keywordOf = (element: Element, name: keyof typeof KEYWORDS): string =>
  declared(element, name)?.replace(/\s+/g, ' ').toLowerCase() ?? '';

function policyWordsOf(element: Element): [effect: string, confirm: string] {
  const effect = keywordOf(element, 'effect');
  return [effect, keywordOf(element, 'confirm') || (effect === 'destructive' ? 'always' : 'never')];
}

/** A word that is misspelt may have meant the strictest. */
function strictestOf<Word extends string>(known: readonly Word[], given: readonly string[]): Word {
  const ranks = given.filter(Boolean).map((word) => known.indexOf(word as Word));
  return known.at(ranks.includes(-1) ? -1 : Math.max(0, ...ranks))!;
}

/** The strictest that any of the family's declarations gives. */
export function policyOf(family: Family): Caution {
  return {
    effect: strictestOf(KEYWORDS.effect, keywordsOf(family, 'effect')),
    confirm: strictestOf(KEYWORDS.confirm, keywordsOf(family, 'confirm')),
  };
}

/** A form's policy, with what these of its submit buttons declare for themselves. */
export function strictest({ effect, confirm }: Caution, buttons: readonly Element[]): Caution {
  const words = buttons.map(policyWordsOf);
  const effects = words.map(([word]) => word && strictestOf(KEYWORDS.effect, [word]));
  const isUnclear = words.some(([word], at) => word !== effects[at]);
  return {
    effect: strictestOf(KEYWORDS.effect, [effect, ...effects]),
    confirm: isUnclear
      ? 'always'
      : strictestOf(KEYWORDS.confirm, [confirm, ...words.map(([, word]) => word)]),
  };
}

export function readDeclaration(
  element: Element,
  row: Row | undefined,
  families: Map<string, Family>,
  isStep = false,
): Declaration | undefined {
  let id = declared(element, isStep ? 'step' : 'action');
  if (id === undefined || row?.id === '') return undefined;
  if (row && id.endsWith(`:${row.id.normalize()}`))
    id = id.slice(0, -row.id.normalize().length - 1);
  let family = families.get(id);
  if (!family) {
    family = { id, isStep, places: new Map(), policies: new Map(), descriptions: new Map() };
    families.set(id, family);
  }
  const [effect, confirm] = policyWordsOf(element);
  // A step's effect is that of its action, unless it says worse.
  const policy = [
    effect || (isStep ? 'read' : 'write'),
    confirm,
    keywordOf(element, 'expect'),
  ].join('\n');
  return { family, element, row, policy, description: declared(element, 'description') ?? '' };
}

export function enrol(declaration: Declaration, present: boolean): void {
  const { family, row, policy, description } = declaration;
  file(family.places, row?.id ?? '', declaration, present);
  count(family.policies, policy, present);
  count(family.descriptions, description, present);
}

export function expectOf(family: Family): Expect | undefined {
  const [word, ...others] = keywordsOf(family, 'expect');
  return others.every((other) => other === word) ? toExpect(word) : undefined;
}

export type Expect = (typeof KEYWORDS.expect)[number];

export const toExpect = (word: unknown): Expect | undefined =>
  KEYWORDS.expect.find((known) => typeof word === 'string' && known === word.toLowerCase());

/** The declaration that stands for the family where no record is named. */
export function sampleOf(family: Family): Declaration {
  return family.places.values().next().value![0]!;
}

/** The keywords that the family's declarations give for an attribute. */
export function keywordsOf(family: Family, name: keyof typeof KEYWORDS): string[] {
  const line = Object.keys(KEYWORDS).indexOf(name);
  return [...family.policies.keys()].map((policy) => policy.split('\n')[line]!);
}
