import { attribute, matches, own, parentOf, tagOf } from '../../../src/markup/dom.js';
import { textOf } from '../../../src/markup/text.js';
import { controlsIn, isControl, isField, isTick, labelOf, namesOn } from './controls.js';
import { childrenOf, descendantsOf, isSeen, selfAndAncestors, ownText, perTask } from './tree.js';

/** How many rows of a list are compared, and how many elements of each. */
const MAX_ROWS = 50;
export const MAX_IN_ROW = 300;
/** The share of two elements' parts that must be alike for them to be rows of one list. */
const ALIKE = 0.6;

const LISTS = 'ul,ol,tbody,[role=list],[role=feed],[role=rowgroup]';
const TABLES = 'table,[role=table],[role=grid],[role=treegrid]';
/** What repeats in these is navigation or choices, not records. */
const NOT_DATA =
  'nav,thead,tfoot,select,svg,[contenteditable],[role=navigation],[role=menu],[role=menubar],[role=tablist],[role=listbox],[role=radiogroup],[role=toolbar],[class*=pagination i],[class*=breadcrumb i]';
const CELLS = 'td,th,[role=cell],[role=gridcell],[role=columnheader],[role=rowheader]';
/** The names of attributes that say that they hold an id. */
export const ID_ATTRIBUTE =
  /^(data-)?(?!.*(test|automation|react|col|parent))([\w-]*[-_])?(id|uuid|guid|key|pk|slug|sku)$|^data-(item|row|record)id$/;

/** The rows of one list, as found from one of them. */
export interface Rows {
  readonly container: Element;
  readonly row: Element;
  /** Up to `MAX_ROWS`, in page order. */
  readonly sample: readonly Element[];
  /** Its tags or roles say that it is a list. */
  readonly isMarked: boolean;
  /** The line of headings that lies among unmarked rows, and looks like one. */
  readonly heading?: Element;
}

const partsOf = perTask((row: Element): Element[] => descendantsOf(row, MAX_IN_ROW));

const shapeOf = perTask(
  (row: Element): Set<string> =>
    new Set(
      partsOf(row).map(
        (part) =>
          `${tagOf(parentOf(part)!)}>${tagOf(part)}.${attribute(part, 'class')?.split(' ')[0] ?? ''}`,
      ),
    ),
);

/** Each card of a list has the same form. Each section of a page has another. */
const fieldNamesOf = (row: Element): string =>
  controlsIn(row)
    .filter((one) => isField(one) && !isTick(one))
    .map((one) => (attribute(one, 'name') ?? labelOf(one)).replace(/\d+/g, ''))
    .join();

function areAlike(one: Element, other: Element): boolean {
  if (tagOf(one) !== tagOf(other) || fieldNamesOf(one) !== fieldNamesOf(other)) return false;
  const [ours, theirs] = [shapeOf(one), shapeOf(other)];
  const shared = [...ours].filter((part) => theirs.has(part)).length;
  return shared >= ALIKE * Math.max(ours.size, theirs.size);
}

/** The texts in a row that are not a control's caption. */
export const textsOf = perTask((row: Element): string[] =>
  [row, ...descendantsOf(row, MAX_IN_ROW, (part) => !isCaptioned(part))]
    .filter((part) => !isCaptioned(part))
    .map(ownText)
    .filter(Boolean),
);

const isCaptioned = (element: Element): boolean => isControl(element) && tagOf(element) !== 'a';

const hasId = (row: Element): boolean =>
  own(row, 'getAttributeNames')
    .call(row)
    .some((name) => name !== 'id' && ID_ATTRIBUTE.test(name));

/** A row that is one link or button is a menu's, unless that leads to a numbered record. */
function holdsData(row: Element): boolean {
  const [control, another] = isControl(row) ? [row] : controlsIn(row);
  if (!control || another || textOf(control) !== textOf(row))
    return textsOf(row).length > 0 || !!another;
  return hasId(row) || /\d/.test(attribute(control, 'href') ?? '');
}

/** A form's fields repeat as rows do, but each holds a label and another control to fill. */
function isFormField(row: Element): boolean {
  const controls = controlsIn(row);
  const [field] = controls.filter(isField);
  if (!field || hasId(row)) return false;

  const isInForm = selfAndAncestors(row).some((at) => matches(at, 'form,dialog,[role=dialog]'));
  return isTick(field) ? isInForm && controls.length === 1 : isInForm || controls.every(isField);
}

const siblingsIn = perTask((parent: Element): Element[] => childrenOf(parent, MAX_ROWS));

const isBodyRow = perTask(
  (one: Element): boolean =>
    !matches(
      one,
      '[aria-hidden=true],:has([role=columnheader],> [colspan]:only-child),tr:not(:has(> td))',
    ),
);

function markedRows(row: Element, parent: Element): Pick<Rows, 'container' | 'sample'> | undefined {
  if (matches(row, '[role=row]:not(tr)')) {
    // A grid that scrolls may wrap each row.
    const container =
      selfAndAncestors(parent).find((at) => matches(at, `${LISTS},${TABLES}`)) ?? parent;
    const all = [...container.querySelectorAll('[role=row]')].slice(0, MAX_ROWS + 2);
    return { container, sample: all.filter(isBodyRow) };
  }
  if (!matches(parent, LISTS) && !matches(row, 'tr,[role=listitem]')) return undefined;
  const sample = siblingsIn(parent).filter((one) => tagOf(one) === tagOf(row));
  return { container: parent, sample: sample.filter(isBodyRow) };
}

/** A table may lay out a form, with a label and a field in each row. */
const isLayout = (row: Element): boolean =>
  isFormField(row) &&
  (!matches(row, 'tr,[role=row]') || (textsOf(row).length < 2 && controlsIn(row).length < 2));

/** Whether a row has an id, a control or a heading. Tags in a cell repeat too, but have none. */
const standsAlone = ({ row }: Rows): boolean =>
  hasId(row) ||
  controlsIn(row).length > 0 ||
  partsOf(row).some((part) => matches(part, 'h2,h3,h4,h5'));

/**
 * A grid's heading line: its first, if that has its own classes and lacks the second's id or
 * controls.
 */
const headingIn = perTask((container: Element): Element | undefined => {
  const [first, second] = siblingsIn(container);
  if (!first || !second || hasId(first) || childrenOf(first, 2).length < 2) return undefined;
  const classes = [...own(first, 'classList')].filter(
    (name) => !own(second, 'classList').contains(name),
  );
  if (classes.some((name) => /(^|[-_])t?(head(er|ings?)?|hdr?)($|[-_])/i.test(name))) return first;
  const isBare = classes[0] && !partsOf(first).some(isControl) && partsOf(second).some(isControl);
  return isBare && !/\d/.test(textsOf(first).join()) ? first : undefined;
});

/** A list's only card has no sibling to resemble, so it is recognised by its container's name. */
function isLoneCard(row: Element, container: Element): boolean {
  if (siblingsIn(container).length > 1) return false;
  const isNamed = namesOn(container).some(
    (name) => /(^|[-_])list$|List$/.test(name) || namesOn(row).some((one) => name === `${one}s`),
  );
  const isLaidOut = /(^|[\s:])(grid-cols|divide-y|space-y)/.test(
    attribute(container, 'class') ?? '',
  );
  const isCard =
    isNamed ||
    (isLaidOut && controlsIn(row).some((one) => /\d/.test(attribute(one, 'href') ?? '')));
  return isCard && !matches(row, ':has(h1,form input:not([type=hidden]))');
}

/** Rows that no tag or role marks, known by their ids or by looking alike. */
function unmarkedRows(row: Element, container: Element): Rows | undefined {
  if (isFormField(row) || matches(row, 'p,label,fieldset,dl > *')) return undefined;
  const isPeer = (one: Element): boolean =>
    hasId(row) ? tagOf(one) === tagOf(row) && hasId(one) : areAlike(row, one) && isSeen(one);
  const heading = headingIn(container);
  if (row === heading) return undefined;
  const peers = siblingsIn(container).filter((one) => one !== heading && isPeer(one));
  const sample = [...new Set([...peers, row])];
  if (hasId(row)) return { container, row, sample, heading, isMarked: true };
  const isRich = textsOf(row).length > 0 && textsOf(row).length + controlsIn(row).length > 1;
  if (!isRich || (sample.length < 2 && !isLoneCard(row, container))) return undefined;
  // A board's columns and a page's sections look alike, and hold the real lists.
  const holdsList = partsOf(row).some((part) => {
    const inner = rowsAt(part);
    return !!inner && (standsAlone(inner) || matches(part, 'tr'));
  });
  return holdsList ? undefined : { container, row, sample, heading, isMarked: false };
}

/** The list of which this very element is a row, if it is one. */
export const rowsAt = perTask((row: Element): Rows | undefined => {
  const holder = parentOf(row);
  const parent = holder && tagOf(holder) === 'slot' ? own(row, 'parentElement') : holder;
  if (!parent || parent === document.body || matches(row, `${CELLS},form,tbody,slot`))
    return undefined;
  if (matches(parent, 'tr,[role=row]') || isField(row)) return undefined;
  const marked = markedRows(row, parent);
  const mayRepeat =
    marked ??
    (hasId(row) || ((siblingsIn(parent).length > 1 || isLoneCard(row, parent)) && partsOf(row)[0]));
  if (!mayRepeat || selfAndAncestors(row).some((at) => matches(at, NOT_DATA)) || !holdsData(row))
    return undefined;
  if (!marked) return unmarkedRows(row, parent);
  if (!isBodyRow(row) || isLayout(row)) return undefined;
  return { ...marked, row, sample: [...new Set([...marked.sample, row])], isMarked: true };
});

/** The list in one of whose rows an element lies. */
export const rowsAround = perTask((element: Element): Rows | undefined => {
  const all = selfAndAncestors(element).flatMap((at) => rowsAt(at) ?? []);
  return (
    all.find((rows) => rows.isMarked && standsAlone(rows)) ??
    all.find(standsAlone) ??
    all.findLast(({ isMarked }) => isMarked) ??
    all.at(-1)
  );
});

/** The list that an element holds, as its table does when the person points at a heading. */
export function rowsUnder(element: Element): Rows | undefined {
  const table = selfAndAncestors(element).find((at) => matches(at, TABLES));
  const inside = table ? descendantsOf(table, MAX_IN_ROW) : childrenOf(element, 3);
  const row = inside.find((one) => rowsAround(one)?.row === one);
  return row && rowsAround(row);
}

const headingsOf = perTask((table: Element): Element[] => {
  // A table with fixed headings may be two tables.
  const headings =
    'thead tr:last-child > *,tr:first-child:not(:has(> td)) > th,[role=columnheader]';
  const holder = selfAndAncestors(table)
    .slice(0, 3)
    .find((at) => at.querySelector(headings));
  return [...(holder?.querySelectorAll(headings) ?? [])];
});

/** The heading of the column that a part of a row lies in. */
export function headingOf(part: Element, { row, heading: top }: Rows): string {
  const line = selfAndAncestors(part);
  if (top && childrenOf(top).length === childrenOf(row).length) {
    const above = childrenOf(top)[childrenOf(row).findIndex((one) => line.includes(one))];
    return above ? textOf(above) : '';
  }
  const cell = line.slice(0, line.indexOf(row)).findLast((at) => matches(at, CELLS));
  const table = cell && selfAndAncestors(row).find((at) => matches(at, TABLES));
  if (!table) return '';
  const cells = [...row.querySelectorAll(CELLS)];
  const heading = headingsOf(table)[cells.indexOf(cell)];
  return attribute(cell, 'data-label') ?? (heading ? textOf(heading) : '');
}
