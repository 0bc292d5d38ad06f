import { attribute, matches, own, tagOf } from '../../../src/markup/dom.js';
import { RECORD_ID } from '../../../src/markup/drivers/widgets/parts.js';
import { squeeze } from '../../../src/markup/text.js';
import type { RowId } from '../contract.js';
import type { Cell } from './row-fields.js';
import { innerSelector, rowOf } from './row-parts.js';
import { ID_ATTRIBUTE, MAX_IN_ROW, textsOf, type Rows } from './rows.js';
import { looksSecret } from './secrets.js';
import { isGeneratedName, wordsIn } from './stable-names.js';
import { clip, descendantsOf, ownText } from './tree.js';
import { isVerb } from './verbs.js';

const MAX_CHOICES = 6;
const MAX_SOURCES = 12;
const MAX_ID = 200;

const PLACE = /index|idx|position|posinset|order$|rank|nth|offset/i;
const HASH = /[a-z]\d+[a-z]|\d[a-z]+\d/i;
const ID_HEADING = /\b(id|key|code|sku|ref|reference)\b/i;
/** These differ from one visit to the next, or are not for an agent's eyes. */
const VOLATILE_QUERY =
  /[?&;][^=&]*(token|csrf|nonce|sig|session|sid|auth|page|sort|return|redirect|next|back|index|idx)[^=&]*=/i;

const COUNTS =
  'These ids count up as positions do. Check that a row keeps its id when one above it goes.';
const FOREIGN = 'This link may lead to another record, which several rows could share.';
const BY_TEXT =
  'No row carries an id, so a text stands in. A row whose text changes gets a new id, and rows with the same text cannot be acted on.';

/** One place that might hold each row's id. */
interface Source extends Omit<RowId, 'sample'> {
  readonly values: readonly string[];
  /** Its name or its kind says that it identifies a record. */
  readonly claimsId: boolean;
  readonly rank: number;
}

/** The first of the numbers in these values, if they rise by one from row to row. */
function countsFrom(values: readonly string[]): number | undefined {
  if (values.some((value) => HASH.test(value))) return undefined;
  const numbers = values.map((value) => value.match(/\d+/g)?.map(Number) ?? []);
  const [first = []] = numbers;
  return first.find((start, at) => numbers.every((one, row) => one[at] === start + row));
}

/** A position is never an id: after a sort or a removal, a write would hit another row. */
function judge({ values, claimsId, rank, ...id }: Source): (RowId & { rank: number }) | undefined {
  const isUsable = (value: string): boolean =>
    !!value && value.length <= MAX_ID && !isGeneratedName(value) && !looksSecret(value);
  if (!values.every(isUsable) || new Set(values).size < values.length) return undefined;
  const start = countsFrom(values);
  // Rising numbers are no positions if they only end a text, or if they start at 1,000 or more.
  const isWords = id.doubt === BY_TEXT && /\p{L}/u.test(values[0]!);
  const isCount = start !== undefined && start < 1000 && !isWords;
  if (isCount && (!claimsId || start === 0)) return undefined;
  const doubt =
    id.doubt ?? (isCount && values.length > 1 && !values[0]!.includes('/') ? COUNTS : undefined);
  return { ...id, rank, doubt, sample: clip(values[0]!, 40) };
}

/** The attributes of an element that may hold its row's id, each with whether it claims to. */
function idAttributes(element: Element): [name: string, claimsId: boolean][] {
  const names = own(element, 'getAttributeNames').call(element);
  return names.flatMap((name): [string, boolean][] => {
    const value = attribute(element, name)!;
    if (PLACE.test(name) && !/^data-order$/.test(name)) return [];
    if (name === 'id' || name === 'data-testid') return /\d/.test(value) ? [[name, false]] : [];
    if (ID_ATTRIBUTE.test(name)) return [[name, true]];
    if (/^(href|action|data-href|data-url|hx-(get|put|patch|delete|post))$/.test(name))
      return VOLATILE_QUERY.test(value) || /^(#$|javascript:|mailto:|tel:)/i.test(value)
        ? []
        : [[name, true]];
    if (name !== 'value' || !matches(element, 'input,button')) return [];
    const isNamedId = RECORD_ID.test(attribute(element, 'name')?.replace(/s?(\[\])?$/, '') ?? '');
    return isNamedId || (matches(element, '[type=checkbox]') && /\d/.test(value))
      ? [[name, isNamedId]]
      : [];
  });
}

function partsBy(select: string, rows: Rows): (Element | undefined)[] {
  return rows.sample.map((row) =>
    descendantsOf(row, MAX_IN_ROW).find((one) => matches(one, select) && rowOf(one, rows) === row),
  );
}

function attributeSources(rows: Rows): Source[] {
  const { row, sample } = rows;
  const read = (parts: readonly (Element | undefined)[], name: string): string[] =>
    parts.map((part) => squeeze((part && attribute(part, name)) ?? ''));
  const onRow = idAttributes(row).map(([name, claimsId]): Source => {
    const values = read(sample, name);
    return {
      by: 'record',
      value: `@${name}`,
      label: `Its ${name}`,
      values,
      claimsId,
      rank: claimsId ? 0 : 2,
    };
  });
  // A control's own `id` is most often made up as it is drawn.
  const inner = descendantsOf(row, MAX_IN_ROW).flatMap((part) =>
    idAttributes(part).flatMap(([name, claimsId]) =>
      claimsId || name === 'value' ? { part, name, claimsId } : [],
    ),
  );
  const inParts = inner.slice(0, MAX_SOURCES).map(({ part, name, claimsId }): Source => {
    const select = innerSelector(part, rows);
    const values = read(partsBy(select, rows), name);
    const label = `The ${name} of its ${tagOf(part) === 'a' ? 'link' : tagOf(part)}`;
    // A link may lead to the row's customer or category, which the next row then shares.
    const [word, another] = wordsIn(part.textContent);
    const isOwn =
      /edit|delete|show|detail|view/i.test(`${values[0]} ${part.textContent}`) ||
      (!another && isVerb(word ?? ''));
    const isForeign =
      name === 'href' &&
      !isOwn &&
      textsOf(row)[0] !== squeeze(part.textContent) &&
      !!squeeze(part.textContent);
    const doubt = isForeign ? FOREIGN : undefined;
    return {
      by: 'record-text',
      value: `${select} @${name}`,
      label,
      values,
      claimsId,
      doubt,
      rank: isForeign ? 4.5 : 1,
    };
  });
  return [...onRow, ...inParts];
}

function textSources(rows: Rows, cells: readonly Cell[]): Source[] {
  const texts = cells.filter(({ isText, isSecret }) => isText && !isSecret).slice(0, MAX_SOURCES);
  const inCells = texts.map(({ element, name, heading }, at): Source => {
    const value = innerSelector(element, rows);
    const values = partsBy(value, rows).map((part) => squeeze(part?.textContent ?? ''));
    const isNumber = values.every((text) => /^#?[A-Z]*-?\d{3,}$/.test(text)) && at === 0;
    const claimsId = ID_HEADING.test(heading) || name === 'id';
    const isId = claimsId || isNumber;
    // Amounts, dates and times change, and are unique only by chance.
    const isName = /\p{L}{3}/u.test(values[0]!) && !/\bago\b/.test(values[0]!);
    const rank = isId ? 2 : isName ? 4 : 5;
    const label = `The field “${name}”`;
    return {
      by: 'record-text',
      value,
      label,
      values,
      claimsId,
      rank,
      doubt: isId ? undefined : BY_TEXT,
    };
  });
  const values = rows.sample.map(ownText);
  const label = 'Its own text';
  return [
    ...inCells,
    { by: 'record-text', value: ':scope', label, values, claimsId: false, rank: 4, doubt: BY_TEXT },
  ];
}

/** The ways to tell these rows apart, the best first. */
export function rowIdsOf(rows: Rows, cells: readonly Cell[]): RowId[] {
  const sources = [...attributeSources(rows), ...textSources(rows, cells)];
  const judged = sources.flatMap((source) => judge(source) ?? []);
  // As a last resort, offer a name that some rows share, since it still identifies the others.
  const shared = sources.filter(({ rank, values }) => rank === 4 && values.every(Boolean));
  const fallback = shared.flatMap(
    (source) => judge({ ...source, values: [...new Set(source.values)] }) ?? [],
  );
  return (judged.some(({ rank }) => rank < 5) ? judged : [...fallback, ...judged])
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MAX_CHOICES)
    .map(({ rank: _rank, ...id }) => id);
}
