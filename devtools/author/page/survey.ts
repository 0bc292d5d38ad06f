import type { Inspector } from '../../../components/index.js';
import { isWithin, matches, own, parentOf, tagOf } from '../../../src/markup/dom.js';
import { isPrivate } from '../../../src/markup/drivers/controls.js';
import type { Advice, Finding, Match, Survey } from '../contract.js';
import { controlAt, controlsIn, isControl, isField, looksPressed } from './controls.js';
import { formAround, isInField } from './forms.js';
import type { Homes } from './homes.js';
import { rowsAround, rowsAt } from './rows.js';
import { wordsIn } from './stable-names.js';
import { captionOf, nameOfSubject, ofControl, ofList, type Subject } from './subject.js';
import { descendantsOf, fits, isSeen, selfAndAncestors, MAX_ELEMENTS, tagText } from './tree.js';

const MAX_FINDINGS = 300;
/** How many rows of each list are searched for its actions. */
const ROWS_SEARCHED = 5;
const ORDER: Finding['kind'][] = ['markup', 'form', 'list', 'widget', 'button', 'link'];

/** The page's elements, less all but the first rows of each list. */
function scan(): { elements: Element[]; isWhole: boolean } {
  const rowCounts = new Map<Element | undefined, number>();
  const skipped = new Set<Element>();
  const all = descendantsOf(document.body, MAX_ELEMENTS, (element) => {
    const parent = parentOf(element);
    const count = rowCounts.get(parent) ?? 0;
    if (
      count >= ROWS_SEARCHED &&
      tagOf(element) === tagOf(own(element, 'previousElementSibling') ?? parent!)
    )
      skipped.add(element);
    else if (rowsAt(element)) rowCounts.set(parent, count + 1);
    return !skipped.has(element) && !matches(element, 'svg,select');
  });
  return { elements: all.filter((one) => !skipped.has(one)), isWhole: all.length < MAX_ELEMENTS };
}

/** The mistakes in the markup of each element that the page has declared. */
function faultsOf(
  elements: readonly Element[],
  homes: Homes,
  inspectors: readonly Inspector[],
): Map<Element, Advice[]> {
  const faults = new Map<Element, Advice[]>();
  const add = (element: Element | undefined, message: string, fix: string): void => {
    if (element) faults.set(element, [...(faults.get(element) ?? []), { message, fix }]);
  };
  for (const inspector of inspectors) {
    for (const { code, message, fix, element, capability = '' } of inspector.diagnostics()) {
      const at = inspector.elementOf(capability) ?? element;
      if (code !== 'NOT_DECLARED' && at instanceof Element) add(at, message, fix);
    }
    for (const { id } of inspector.capabilities().filter(({ exposed }) => !exposed)) {
      add(inspector.elementOf(id), `"${id}" is not exposed.`, 'Name it in `expose`.');
    }
  }
  const unread = new Set<string>();
  for (const element of elements) {
    const name = homes.declared(element, 'action') ?? homes.declared(element, 'records');
    const { home, isOutside } =
      name === undefined || unread.has(name)
        ? { home: 0, isOutside: false }
        : homes.placeOf(element);
    if (home !== undefined && !isOutside) continue;
    unread.add(name!);
    const fix = isOutside
      ? 'Give the surface `root="body"`.'
      : 'Load the elements, and add a `<pling-surface>`.';
    add(element, `No surface reads "${name}".`, fix);
  }
  return faults;
}

/** Each form, list and control once: a row's controls stand for those of all the rows. */
function subjectsIn(elements: readonly Element[]): Subject[] {
  const subjects = new Map<Element, Subject>();
  const inRows = new Map<Element, Set<string>>();
  for (const element of elements) {
    if (subjects.size > MAX_FINDINGS) break;
    const rows = rowsAt(element);
    if (rows && rowsAround(element) === rows && !subjects.has(rows.container) && isSeen(element))
      subjects.set(rows.container, ofList(rows));
    const isWorked = isControl(element)
      ? controlAt(element) === element
      : looksPressed(element) && !controlAt(element) && !controlsIn(element)[0];
    if (!isWorked || !isSeen(element)) continue;
    if (isField(element) && isPrivate(element)) continue;
    const subject = ofControl(element);
    const around = subject.kind === 'button' && formAround(element);
    if (around && isInField(element, around)) continue;
    // Buttons out of the tab order are the parts of a widget.
    if (
      subject.kind === 'button' &&
      matches(element, '[aria-hidden=true],button[tabindex="-1"]:not([role])')
    )
      continue;
    if (subject.rows) {
      const known = inRows.get(subject.rows.container) ?? new Set();
      const kind = `${subject.kind} ${captionOf(subject) || nameOfSubject(subject)}`;
      if (known.has(kind)) continue;
      inRows.set(subject.rows.container, known.add(kind));
    }
    if (!subjects.has(subject.element)) subjects.set(subject.element, subject);
  }
  return [...subjects.values()];
}

/** Lists what is not declared and what cannot work, and remembers the subject of each. */
export class Surveyor {
  readonly #numbers = new WeakMap<Element, number>();
  #count = 0;
  #found = new Map<number, { element: Element; subject?: Subject }>();

  at(number: number): { element: Element; subject?: Subject } | undefined {
    return this.#found.get(number);
  }

  forget(): void {
    this.#found.clear();
  }

  /** The numbers of the findings that any of these selectors matches. */
  matching(selectors: readonly Match[]): number[] {
    return [...this.#found].flatMap(([number, { element }]) =>
      selectors.some((match) => fits(element, match)) ? number : [],
    );
  }

  survey(homes: Homes, inspectors: readonly Inspector[]): Survey {
    const { elements, isWhole } = scan();
    const faults = faultsOf(elements, homes, inspectors);
    const has = (element: Element, ...words: string[]): boolean =>
      words.some((word) => homes.declared(element, word) !== undefined);
    const isDeclared = ({ kind, element, rows, form }: Subject): boolean =>
      kind === 'list'
        ? has(rows!.row, 'record')
        : [
            ...selfAndAncestors(element),
            ...(form?.fields.flatMap(selfAndAncestors).filter((at) => isWithin(at, element)) ?? []),
          ].some(
            (at) =>
              has(at, 'action', 'step', 'ignore') &&
              (at === element || kind !== 'button' || has(at, 'ignore')),
          );
    const subjects = subjectsIn(elements);
    const found = [
      ...[...faults.keys()].map((element) => ({
        element,
        subject: subjects.find((one) => one.element === element),
      })),
      ...subjects
        .filter((one) => !faults.has(one.element) && !isDeclared(one))
        .map((subject) => ({ element: subject.element, subject })),
    ].slice(0, MAX_FINDINGS);
    this.#found = new Map(found.map((one) => [this.#numberOf(one.element), one]));
    const findings = [...this.#found].map(([number, { element, subject }]): Finding => ({
      number,
      kind: subject?.kind ?? 'markup',
      label: homes.declared(element, 'action') ?? (subject ? nameOfSubject(subject) : ''),
      tag: tagText(element),
      isInRow: !!subject?.rows && subject.kind !== 'list',
      faults: faults.get(element) ?? [],
    }));
    const rank = ({ kind, faults }: Finding): number => (faults.length ? -1 : ORDER.indexOf(kind));
    return {
      findings: findings.sort((a, b) => rank(a) - rank(b)),
      isPartial: !isWhole || subjects.length > MAX_FINDINGS,
      homes: homes.describe(),
      isLoaded: !!customElements.get('pling-surface'),
      app: wordsIn(document.title)[0] ?? 'app',
    };
  }

  #numberOf(element: Element): number {
    if (!this.#numbers.has(element)) this.#numbers.set(element, ++this.#count);
    return this.#numbers.get(element)!;
  }
}
