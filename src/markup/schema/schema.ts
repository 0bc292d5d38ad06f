import type { JsonSchema } from '../../core/json.js';
import {
  innerOf,
  isNumeric,
  optionsOf,
  optionValue,
  widgetOf,
  type Control,
} from '../drivers/controls.js';
import {
  attribute,
  closest,
  findAll,
  isCustom,
  matches,
  obstacle,
  parentOf,
  tagOf,
} from '../dom.js';
import type { Field, Form } from '../drivers/fields.js';
import type { PageIndex } from '../declarations/page-index.js';
import { nameOf, wordsOf } from '../text.js';

/** Past this many choices, a schema stops listing them and the page checks the value. */
const CHOICE_LIMIT = 500;
const DATE = '\\d{4}-\\d\\d';
const TIME = '\\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,3})?)?';
const PATTERNS: Record<string, string> = {
  time: TIME,
  month: DATE,
  week: '\\d{4}-W\\d\\d',
  'datetime-local': `${DATE}-\\d\\dT${TIME}`,
  color: '#[0-9a-fA-F]{6}',
};
const FORMATS: Record<string, string> = { email: 'email', url: 'uri', date: 'date' };

/** A constraint, from a custom control itself or else from the native one inside it. */
function constraint(control: Control, name: string): string | undefined {
  const inner = innerOf(control);
  return attribute(control, name) ?? (inner && attribute(inner, name)) ?? undefined;
}

function limit(control: Control, name: string): number | undefined {
  const value = parseFloat(constraint(control, name)!);
  return Number.isFinite(value) ? value : undefined;
}

export function isRequired({ controls }: Field): boolean {
  const required = (control: Control): boolean =>
    control.required ||
    matches(control, '[aria-required=true]') ||
    constraint(control, 'required') !== undefined;
  return controls.some(required);
}

function numberSchema(control: Control): JsonSchema {
  const range = (innerOf(control) ?? control).type === 'range';
  const minimum = limit(control, 'min') ?? (range ? 0 : undefined);
  const maximum = limit(control, 'max') ?? (range ? 100 : undefined);
  const given = limit(control, 'step');
  const free =
    /any/i.test(constraint(control, 'step')!) || (!given && isCustom(innerOf(control) ?? control));
  const step = given && given > 0 ? given : 1;
  // Steps count from `min`, else from the initial value, and `multipleOf` only from zero.
  const base = minimum ?? limit(control, 'value') ?? 0;
  const aligned = !free && Math.abs(base / step - Math.round(base / step)) < 1e-9;
  const type = !free && Number.isInteger(step) && Number.isInteger(base) ? 'integer' : 'number';
  const description = free || aligned ? undefined : `steps of ${step} from ${base}`;
  return {
    type,
    minimum,
    maximum,
    multipleOf: aligned && step !== 1 ? step : undefined,
    description,
  };
}

/** Browsers ignore a pattern that is invalid with the `v` flag, and validators use `u`. */
function portable(pattern: string | undefined): string | undefined {
  try {
    for (const flag of 'uv') RegExp(pattern!, flag);
    return pattern && `^(?:${pattern})$`;
  } catch {
    return undefined;
  }
}

function textSchema(control: Control, required: boolean): JsonSchema {
  const { type, multiple } = innerOf(control) ?? control;
  const bounds = ['min', 'max'].flatMap((name) => {
    const value = constraint(control, name);
    return value ? `${name} ${value}` : [];
  });
  return {
    type: 'string',
    format: multiple ? undefined : FORMATS[type],
    pattern: portable(PATTERNS[type] ?? constraint(control, 'pattern')),
    minLength: limit(control, 'minlength') || (required ? 1 : undefined),
    maxLength: limit(control, 'maxlength'),
    description: bounds.join(', '),
  };
}

function choiceSchema(options: Control[], required: boolean, page: PageIndex): JsonSchema {
  const labels = new Map<string, string>();
  for (const option of options) {
    const value = optionValue(option);
    if (required && !value) continue;
    const label =
      options.length <= CHOICE_LIMIT &&
      page.isPublic(option) &&
      (nameOf(option, page) || wordsOf(option));
    const tells = label && value && label.toLowerCase() !== value.toLowerCase();
    labels.set(value, tells ? `${value} = ${label}` : '');
  }
  const listed = labels.size && labels.size <= CHOICE_LIMIT;
  const description = [...labels.values()].filter(Boolean).join('; ');
  return { type: 'string', enum: listed ? [...labels.keys()] : undefined, description };
}

/** The options that a person could pick. A closed custom list hides its own, which is no bar. */
export function choicesOf({ controls, kind }: Field): Control[] {
  if (kind !== 'choice') return controls;
  return optionsOf(controls[0]!).filter(
    (option) => !obstacle(option, parentOf(option)) && !matches(option, 'optgroup[disabled]>*'),
  );
}

function labelOf({ controls, kind, group }: Field, page: PageIndex): string {
  const control = controls[0]!;
  if (group && group !== 'each') {
    const set = closest(control, (at) => matches(at, 'fieldset,[role$=group],form'));
    const [legend] =
      set && tagOf(set) === 'fieldset' ? findAll(set, (at) => tagOf(at) === 'legend') : [];
    return (
      (set && tagOf(set) !== 'form' && nameOf(set, page)) ||
      (legend && page.isPublic(legend) ? wordsOf(legend) : '')
    );
  }
  // The text inside a list is its options, and inside a slider its value.
  const captioned = kind !== 'choice' && !isNumeric(control);
  return (
    nameOf(widgetOf(control) ?? control, page) ||
    nameOf(control, page) ||
    (page.isPublic(control) ? hintOf(control, captioned) : '')
  );
}

/** The last resorts for an accessible name. */
export function hintOf(element: Element, text: boolean): string {
  const inner = innerOf(element);
  return (
    (text && tagOf(element) !== 'textarea' && wordsOf(element)) ||
    (inner && attribute(inner, 'aria-label')) ||
    attribute(element, 'title') ||
    attribute(element, 'placeholder') ||
    ''
  );
}

export function fieldSchema(field: Field, page: PageIndex, lone?: boolean): JsonSchema {
  const { kind, group, controls } = field;
  const control = controls[0]!;
  const required = isRequired(field);
  const many = group === 'some' || (kind === 'choice' && control.multiple);
  const { description: detail, ...item } =
    kind === 'adapted'
      ? (control.plingAdapter!.schema ?? { type: 'string' })
      : kind === 'choice' || (group && group !== 'each')
        ? choiceSchema(choicesOf(field), required, page)
        : kind !== 'text'
          ? { type: 'boolean', const: required && !lone ? true : undefined }
          : isNumeric(control)
            ? numberSchema(control)
            : textSchema(control, required);
  const label = lone ? '' : labelOf(field, page);
  const description =
    (label && detail ? `${label} (${detail as string})` : label || detail) || undefined;
  if (!many && group !== 'each') return { ...item, description };
  const size = many ? { uniqueItems: true } : { maxItems: controls.length };
  return { type: 'array', items: item, minItems: required ? 1 : undefined, ...size, description };
}

/** The named submit buttons that offer a choice, by name. */
export function buttonChoices({ buttons, fields }: Form): Map<string, Control[]> {
  const usable = buttons.filter(({ name }) => name && !fields.has(name));
  const names = new Set(buttons.length > 1 ? usable.map(({ name }) => name) : []);
  return new Map([...names].map((name) => [name, usable.filter((button) => button.name === name)]));
}

export function formSchema(form: Form, page: PageIndex): JsonSchema | undefined {
  const fields = [...form.fields.values()];
  const properties = fields.map((field) => [field.name, fieldSchema(field, page)] as const);
  for (const [name, buttons] of buttonChoices(form)) {
    const schema = choiceSchema(buttons, false, page);
    const about = schema.description;
    properties.push([
      name,
      { ...schema, description: `Submit button${about ? ` (${about as string})` : ''}` },
    ]);
  }
  return objectSchema(
    properties,
    fields.filter(isRequired).map(({ name }) => name),
  );
}

export function objectSchema(
  properties: (readonly [string, JsonSchema])[],
  required: string[],
): JsonSchema | undefined {
  if (!properties.length) return undefined;
  return {
    type: 'object',
    properties: Object.fromEntries(properties),
    required: required.length ? required : undefined,
    additionalProperties: false,
  };
}
