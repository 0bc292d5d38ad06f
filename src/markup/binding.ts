import type { Availability } from '../core/action.js';
import { coreError } from '../core/call-error.js';
import type { JsonObject, JsonSchema } from '../core/json.js';
import type { Binding } from '../core/source.js';
import type { Step } from '../core/step.js';
import type { Verdict } from '../core/verdict.js';
import {
  innerOf,
  isBlank,
  isButton,
  kindOf,
  optionValue,
  same,
  type Control,
} from './drivers/controls.js';
import {
  attribute,
  declared,
  findAll,
  isCustom,
  isShown,
  matches,
  obstacle,
  tagOf,
} from './dom.js';
import {
  KEYWORDS,
  keywordsOf,
  sampleOf,
  type Declaration,
  type Family,
} from './declarations/family.js';
import { formOf, isReadOnly, readField, readForm, type Field } from './drivers/fields.js';
import { first } from './declarations/multimap.js';
import type { PageIndex } from './declarations/page-index.js';
import { toRecord } from './declarations/records.js';
import { parseRequestPatterns, type RequestPattern } from './declarations/request-patterns.js';
import { loneField, runClick, runControl } from './run/control.js';
import { runForm } from './run/form.js';
import { Operation } from './run/operation.js';
import { choicesOf, fieldSchema, formSchema, hintOf, objectSchema } from './schema/schema.js';
import { nameOf, squeeze, wordsOf } from './text.js';

/** How many rows are compared to find the schema that a row action's rows share. */
const SCHEMA_SAMPLE = 3;

/** The declared description or accessible name of an action outside rows. */
export function describeElement(element: Element, page: PageIndex): string {
  const name = nameOf(element, page);
  if (name || !page.isPublic(element)) return name;
  if (!formOf(element)) {
    const caption = matches(element, 'input') && isButton(element) && attribute(element, 'value');
    const [icon] = findAll(element, (at) => matches(at, '[alt],[aria-label]') && page.isPublic(at));
    const text = kindOf(element) !== 'choice';
    return (
      caption ||
      hintOf(element, text) ||
      (icon && (attribute(icon, 'alt') ?? nameOf(icon, page))) ||
      ''
    );
  }
  const [heading] = findAll(element, (at) => matches(at, 'h1,h2,h3,h4,h5,h6') && page.isPublic(at));
  const [button] = readForm(element, page).buttons;
  return (
    attribute(element, 'title') ||
    (heading && wordsOf(heading)) ||
    (button ? describeElement(button, page) : '')
  );
}

function deriveSchema(element: Element, page: PageIndex): JsonSchema | undefined {
  if (formOf(element)) return formSchema(readForm(element, page), page);
  if (!kindOf(element)) return undefined;
  return objectSchema([['value', fieldSchema(loneField(element), page, true)]], ['value']);
}

/** Leaves out of one row's schema the limits and choices that another row does not share. */
function shared(
  schema: JsonSchema | undefined,
  other: JsonSchema | undefined,
): JsonSchema | undefined {
  if (!schema || !other) return schema ?? other;
  const [ours, theirs] = [schema, other].map(
    ({ properties }) => new Map(Object.entries(properties as Record<string, JsonSchema>)),
  );
  const properties = [...new Map([...ours!, ...theirs!])].map(([name, field]) => {
    const agreed = Object.entries(field).filter(([key, value]) =>
      same(value, (ours!.get(name) ?? field)[key]),
    );
    return [name, { type: field.type, ...Object.fromEntries(agreed) }] as const;
  });
  const required = ((schema.required ?? []) as string[]).filter((name) =>
    (other.required as string[] | undefined)?.includes(name),
  );
  return objectSchema(properties, required);
}

/** A value in the form in which the browser will hold it, so that the prompt shows what is sent. */
function normalise(field: Field, value: unknown): unknown {
  const { type } = innerOf(field.controls[0]!) ?? field.controls[0]!;
  if (Array.isArray(value) && field.kind !== 'adapted')
    return value.map((item) => normalise(field, item));
  if (typeof value !== 'string' || field.kind === 'adapted') return value;
  if (field.kind !== 'text') {
    if (field.group === 'each' || choicesOf(field).some((option) => optionValue(option) === value))
      return value;
    throw coreError('INVALID_PARAMS', `"${field.name}" has no such choice.`);
  }
  if (type === 'color') return value.toLowerCase();
  if (type === 'datetime-local') return value.replace(/(T\d\d:\d\d):00(\.0+)?$/, '$1');
  if (type === 'textarea') return value.replace(/\r\n?/g, '\n');
  if (/[\r\n]/.test(value))
    throw coreError('INVALID_PARAMS', `"${field.name}" takes a single line.`);
  return type === 'email'
    ? value.trim().replace(/\s*,\s*/g, ',')
    : type === 'url'
      ? value.trim()
      : value;
}

/** The declaration to operate, or why there is none. */
export function locate(family: Family | undefined, record = ''): Declaration | string {
  const all = family?.places.get(record) ?? [];
  let reason: string | undefined;
  const usable = all.filter(({ element }) => {
    const found =
      obstacle(element) ??
      (tagOf(element) !== 'form' && isReadOnly(element as Control) ? 'read-only' : undefined);
    reason ??= found;
    return !found;
  });
  if (usable.some(({ row }) => row !== usable[0]!.row)) return 'several rows have this id';
  return usable[0] ?? (reason ? `its control is ${reason}` : 'it has left the page');
}

/** What the surface lends to its bindings. */
export interface BindingHost {
  /** The requests that decide nothing. */
  ignored(): readonly RequestPattern[];
  onVerdict(id: string, verdict: Verdict): void;
}

/** `live` gives the family under this id while it is fit to run. */
export function createBinding(
  id: string,
  page: PageIndex,
  live: () => Family | undefined,
  host: BindingHost,
): Binding {
  // A binding may be read once more after its markup has gone.
  let family = live()!;
  const now = (): Family => (family = live() ?? family);
  const strictest = <Name extends 'effect' | 'confirm'>(
    name: Name,
  ): (typeof KEYWORDS)[Name][number] => {
    const given = keywordsOf(now(), name);
    return KEYWORDS[name].findLast((word) => given.includes(word)) ?? KEYWORDS[name][2];
  };
  const rows = {
    get total(): number {
      return live()?.places.size ?? 0;
    },
    has: (record: string): boolean => !!record && !!live()?.places.has(record),
  };
  const inRows = !family.places.has('');
  let described = { version: -1, text: id };
  const schemas: { key?: string; json?: string; schema?: JsonSchema }[] = [{}, {}];
  /** A dialog that the last call opened. Another call would stack a second on it. */
  let question: Element | undefined;
  const expect = (): (typeof KEYWORDS.expect)[number] | undefined => {
    const [word, ...others] = keywordsOf(now(), 'expect');
    return KEYWORDS.expect.find(
      (known) => known === word && others.every((other) => other === word),
    );
  };

  return {
    id,
    derived: true,
    rows: inRows ? rows : undefined,
    get effect() {
      return strictest('effect');
    },
    get confirm() {
      return strictest('confirm');
    },
    get expect() {
      return expect();
    },
    get description() {
      if (described.version !== page.version && live()) {
        const { element, description } = sampleOf(now());
        // Descriptions that differ from row to row hold the rows' own text.
        const text = inRows
          ? family.descriptions.size === 1 && description
          : describeElement(element, page);
        described = { version: page.version, text: squeeze(text || id.replace(/[._-]+/g, ' ')) };
      }
      return described.text;
    },
    schema(record) {
      const cached = schemas[record ? 1 : 0]!;
      const key = `${page.version} ${record}`;
      if (cached.key === key) return cached.schema;
      const places = record
        ? [now().places.get(record) ?? []]
        : first(now().places.values(), SCHEMA_SAMPLE);
      const elements = places.flatMap((place) => place[0]?.element ?? []);
      const json = JSON.stringify(
        elements.map((element) => deriveSchema(element, page)).reduce(shared, undefined),
      );
      if (json !== cached.json) cached.schema = json ? (JSON.parse(json) as JsonSchema) : undefined;
      cached.json = json;
      // A custom control's properties change with no mutation.
      const custom = elements.some(
        (element) => isCustom(element) || findAll(element, isCustom).length,
      );
      cached.key = custom ? undefined : key;
      return cached.schema;
    },
    availability(record): Availability {
      if (question && !isShown(question)) question = undefined;
      if (question) return { available: false, reason: 'a dialog that it opened is still open' };
      const found = inRows && !record && live() ? sampleOf(now()) : locate(live(), record);
      return typeof found === 'string' ? { available: false, reason: found } : true;
    },
    prepare(input, record, allows) {
      const find = (): Declaration => {
        page.sync();
        const found = locate(live(), record);
        if (typeof found === 'string')
          throw coreError('ACTION_UNAVAILABLE', `${id} is unavailable: ${found}.`);
        return found;
      };
      const { element, row } = find();
      const form = formOf(element) ? readForm(element, page) : undefined;
      const fields = form ? [...form.fields.values()] : kindOf(element) ? [loneField(element)] : [];
      const given = new Map(form || fields.length ? Object.entries(input) : []);
      const kept = new Map<string, unknown>();
      for (const field of fields) {
        if (given.has(field.name)) given.set(field.name, normalise(field, given.get(field.name)));
        else kept.set(field.name, readField(field));
      }
      const values: JsonObject = Object.fromEntries(given);
      const visible = [...kept].filter(([, value]) => value === false || !isBlank(value));
      const approved = strictest('confirm') === 'never' ? {} : Object.fromEntries(kept);
      const request = declared(element, 'request');
      const terms = {
        read: strictest('effect') === 'read',
        fills: !!form || fields.length > 0,
        submits: !!form?.buttons.length,
        expect: expect(),
        request: request !== undefined,
      };
      const run: Step['run'] = (context) => {
        // Half of a malformed list would be a guess at which requests decide.
        const { patterns, fault } = parseRequestPatterns(request ?? '');
        const operation = new Operation({
          page,
          element,
          row,
          terms,
          context,
          declared: fault ? [] : patterns,
          ignored: host.ignored(),
          find: () => find().element,
          peek() {
            page.sync();
            const found = locate(live(), record);
            return (typeof found === 'string' ? live()?.places.get(record ?? '')?.[0] : found)
              ?.element;
          },
          onVerdict(verdict, dialog) {
            question = verdict.status === 'unknown' ? dialog : undefined;
            host.onVerdict(id, verdict);
          },
        });
        if (form) return runForm(operation, values, approved);
        return fields.length ? runControl(operation, values.value) : runClick(operation);
      };
      return {
        args: { ...values, ...Object.fromEntries(visible) },
        target: row && toRecord(row, allows),
        steps: [{ terms, run }],
      };
    },
  };
}
