import { checkSchema } from '../../core/schema-check.js';
import type { JsonSchema } from '../../core/json.js';
import type { Allows } from '../../core/session.js';
import { meets } from '../declarations/cells.js';
import type { PageIndex } from '../declarations/page-index.js';
import { attribute, closest, findAll, isHidden, matches, tagOf, viewOf } from '../dom.js';
import { widgetOf } from '../drivers/checkbox.js';
import { constraint, innerOf, optionValue } from '../drivers/controls.js';
import type { Control } from '../drivers/driver.js';
import type { Field } from '../drivers/fields.js';
import { isDisabled, isUnseen, obstacle } from '../reach/reach.js';
import { nameOf, showsWith, wordsOf } from '../text.js';
import type { Form } from './form.js';

/** Past this many choices, a schema stops listing them and the page checks the value. */
const CHOICE_LIMIT = 500;

/** The page, and whom its schemas are for. */
export interface Reader {
  readonly page: PageIndex;
  readonly allows: Allows;
}

const sees = ({ page, allows }: Reader, element: Element): boolean =>
  meets(page.scopeOf(element)?.requires ?? [], allows);

export function isRequired({ controls }: Field): boolean {
  const required = (control: Control): boolean =>
    control.required ||
    matches(control, '[aria-required=true]') ||
    constraint(control, 'required') !== undefined;
  return controls.some(required);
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
export function choicesOf(field: Field, reader: Reader): Control[] | undefined {
  const { controls, driver, group } = field;
  if (group && group !== 'each') return controls;
  const options = controls.flatMap((control) => driver.options?.(control) ?? []);
  const isOff = (option: Element): boolean =>
    isHidden(option) ||
    matches(option, 'optgroup:is([disabled],[hidden])>*') ||
    (options.length <= CHOICE_LIMIT &&
      [option, option.closest('optgroup')].some(
        (at) => at && viewOf(at).getComputedStyle(at).display === 'none',
      ));
  // What the control requires bars the listing of its choices, and not the use of one.
  const isBarred = (option: Element): boolean =>
    !sees(reader, option) && sees(reader, controls[0]!);
  return (
    driver.options &&
    options.filter((option) => !isDisabled(option) && !isOff(option) && !isBarred(option))
  );
}

function labelOf({ controls, driver, group }: Field, page: PageIndex): string {
  const control = controls[0]!;
  if (group && group !== 'each') {
    const set = closest(control, (at) => matches(at, 'fieldset,[role$=group],form'));
    const [legend] =
      set && tagOf(set) === 'fieldset' ? findAll(set, (at) => tagOf(at) === 'legend') : [];
    return (
      (set && tagOf(set) !== 'form' && nameOf(set, page)) ||
      (legend && page.isPublic(legend) && showsWith(legend, control) ? wordsOf(legend) : '')
    );
  }
  return (
    nameOf(widgetOf(control) ?? control, page) ||
    nameOf(control, page) ||
    (page.isPublic(control) ? hintOf(control, !driver.showsValue) : '')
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

export function fieldSchema(field: Field, reader: Reader, lone?: boolean): JsonSchema {
  const { driver, group, controls } = field;
  const control = controls[0]!;
  const required = isRequired(field);
  const choices = choicesOf(field, reader);
  const many = group === 'some' || (!!choices && control.multiple);
  const whole = choices
    ? choiceSchema(choices, required, reader.page)
    : // A lone checkbox that is required may still be unticked.
      driver.schema(control, required && !(lone && driver.group));
  // Choices and limits are the page's data too.
  const { description: detail, ...item } = sees(reader, control) ? whole : { type: whole.type };
  const label = lone ? '' : labelOf(field, reader.page);
  const description =
    (label && detail ? `${label} (${detail as string})` : label || detail) || undefined;
  if (!many && group !== 'each') return { ...item, description };
  const size = many ? { uniqueItems: true } : { maxItems: controls.length };
  return { type: 'array', items: item, minItems: required ? 1 : undefined, ...size, description };
}

/** The named submit buttons that offer a choice, by name. */
export function buttonChoices(form: Form, reader: Reader): Map<string, Control[]> {
  const { buttons, fields, element } = form;
  const isOffered = (button: Control): boolean =>
    !isUnseen(obstacle(button, element)) && (sees(reader, button) || !sees(reader, element));
  const named = buttons.length > 1 ? buttons.filter(({ name }) => name && !fields.has(name)) : [];
  const usable = named.filter(isOffered);
  return new Map(usable.map(({ name }) => [name, usable.filter((one) => one.name === name)]));
}

export function formSchema(form: Form, reader: Reader): JsonSchema | undefined {
  const fields = [...form.fields.values()];
  const properties = fields.map((field) => [field.name, fieldSchema(field, reader)] as const);
  for (const [name, buttons] of buttonChoices(form, reader)) {
    const schema = choiceSchema(sees(reader, form.element) ? buttons : [], false, reader.page);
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

/** Throws if a field, as it stands now, does not take this argument. */
export function checkArgument(field: Field, value: unknown, reader: Reader): void {
  const { name } = field;
  checkSchema({ properties: { [name]: fieldSchema(field, reader) } }, { [name]: value });
}
