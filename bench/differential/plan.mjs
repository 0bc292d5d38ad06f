import { isDeepStrictEqual } from 'node:util';
import { CONTROLS, OPTIONS } from './controls.mjs';
import { diceFor } from './dice.mjs';

const KINDS = Object.keys(CONTROLS);
const FILLABLE = KINDS.filter((kind) => CONTROLS[kind].enter);
const BARS = ['attribute', 'class', 'popover', 'disabled', 'disabled fieldset', 'read-only'];
const HANDLERS = ['sets a value', 'prevents', 'sends by itself', 'confirms'];

/** The options that the server lists once `parent` is chosen. */
export const optionsUnder = (parent) => OPTIONS.map((option) => `${option}-of-${parent}`);

function createField(dice, kind, more) {
  const { value, blank } = CONTROLS[kind];
  return { kind, initial: blank !== undefined && dice.chance(0.5) ? blank : value(dice), ...more };
}

/** Has the job give the field another value than its default. */
function changed(dice, field) {
  do field.given = CONTROLS[field.kind].value(dice);
  while (isDeepStrictEqual(field.given, field.initial));
  return field;
}

function plainField(dice) {
  const field = createField(dice, dice.pick(KINDS));
  const { enter, value, isTyped } = CONTROLS[field.kind];
  if (!enter) return field;
  if (isTyped && dice.chance(0.15)) field.required = true;
  if (dice.chance(0.08)) field.inDetails = true;
  if (dice.chance(field.required ? 0.9 : 0.7)) field.given = value(dice);
  return field;
}

/** Each gives fields that belong together, in the order in which a person fills them. */
const PARTS = {
  barred(dice) {
    const barred = dice.pick(BARS);
    const kinds = FILLABLE.filter((kind) => barred !== 'read-only' || CONTROLS[kind].isTyped);
    const field = createField(dice, dice.pick(kinds), { barred });
    return [dice.chance(0.25) ? changed(dice, field) : field];
  },

  revealed(dice) {
    const key = createField(dice, dice.pick(['checkbox', 'select', 'radios']));
    const opensAt = changed(dice, { ...key }).given;
    const how = dice.pick(['attribute', 'class', 'disabled', 'insertion']);
    const field = createField(dice, dice.pick(FILLABLE), { revealed: { key, opensAt, how } });
    if (dice.chance(0.85)) key.given = opensAt;
    return [key, dice.chance(0.75) ? changed(dice, field) : field];
  },

  late(dice) {
    const parent = changed(dice, createField(dice, 'select'));
    const options = optionsUnder(parent.initial);
    const field = { kind: 'select', initial: options[0], options, parent };
    if (dice.chance(0.6)) field.given = dice.pick(optionsUnder(parent.given));
    return [parent, field];
  },

  debounced(dice) {
    const kind = dice.pick(['text', 'textarea', 'number']);
    return [changed(dice, createField(dice, kind, { debounceMs: dice.between(50, 600) }))];
  },
};

function selfSubmitting(dice) {
  const field = createField(dice, dice.pick(['select', 'checkbox', 'radios', 'text']), {
    submits: dice.pick(['requestSubmit', 'submit', 'click']),
  });
  return dice.chance(0.8) ? changed(dice, field) : field;
}

function planButtons(dice) {
  const count = dice.pick([1, 1, 2, 2, 3]);
  const naming = count > 1 ? dice.pick(['shared', 'shared', 'own']) : dice.pick(['own', 'none']);
  return Array.from({ length: count }, (_, at) => ({
    id: `b${at}`,
    tag: dice.pick(['button', 'button', 'input']),
    name: dice.chance(0.9) ? { shared: 'do', own: `do${at}` }[naming] : undefined,
    ...(dice.chance(0.25) && { formaction: `other${at}` }),
    ...(dice.chance(0.1) && { formnovalidate: true }),
    ...(dice.chance(0.4) && { handler: dice.pick(HANDLERS) }),
    ...(dice.chance(count > 1 ? 0.2 : 0.05) && {
      barred: dice.pick(['attribute', 'class', 'disabled']),
    }),
    ...(dice.chance(0.2) && { outside: dice.pick(['before', 'after']) }),
  }));
}

/**
 * A form and its job. `fields` are in the order in which a person fills them, and `layout` has
 * their names in the page's order. A field's `given` and a button's `chosen` are the job.
 */
export function planForm(seed, number) {
  const dice = diceFor(seed, number);
  const groups = Array.from({ length: dice.between(1, 4) }, () => [plainField(dice)]);
  for (const part of Object.values(PARTS)) if (dice.chance(0.3)) groups.push(part(dice));
  const ordered = dice.shuffled(groups);
  const last = dice.chance(0.25) ? [selfSubmitting(dice)] : [];
  const fields = [...ordered.flat(), ...last];
  for (const [at, field] of fields.entries()) field.name = `f${at}`;

  // Now and then a field stands above the one that it depends on.
  const placed = ordered.map((group) => (dice.chance(0.05) ? group.toReversed() : group));
  placed.splice(dice.between(0, placed.length), 0, last);
  for (const group of placed) {
    if (dice.chance(0.12)) for (const field of group) field.outside = 'after';
  }

  const submitter = last.find((field) => 'given' in field);
  const needsNoButton = submitter && submitter.submits !== 'click' && dice.chance(0.3);
  const buttons = needsNoButton ? [] : planButtons(dice);
  const named = buttons.length > 1 ? buttons.filter(({ name }) => name) : [];
  if (named.length && dice.chance(submitter ? 0.15 : 0.7)) dice.pick(named).chosen = true;

  const by = dice.pick(['fetch', 'xhr', 'page load']);
  return {
    number,
    by,
    encoding: dice.pick(['urlencoded', 'multipart', by === 'page load' ? 'query' : 'json']),
    latencyMs: dice.between(10, 250),
    needsApproval: dice.chance(0.15),
    agreesToConfirm: dice.chance(0.5),
    fields,
    layout: placed.flat().map(({ name }) => name),
    buttons,
  };
}

/** The job, as the arguments of a call. */
export const argumentsOf = ({ fields, buttons }) =>
  Object.fromEntries([
    ...fields.filter((field) => 'given' in field).map(({ name, given }) => [name, given]),
    ...buttons.filter(({ chosen }) => chosen).map(({ name, id }) => [name, id]),
  ]);

/** What a form puts to the test, for the report. */
export function traitsOf({ by, needsApproval, fields, buttons }) {
  const traits = [
    `sent by ${by}`,
    needsApproval && 'needs approval',
    buttons.length > 1 && 'several buttons',
    ...fields.flatMap((field) => [
      `control: ${field.kind}`,
      field.barred && `field barred by ${field.barred}`,
      field.revealed && 'revealed field',
      field.parent && 'list that loads late',
      field.debounceMs && 'debounced binding',
      field.submits && 'given' in field && `self-submit by ${field.submits}`,
      field.outside && 'field attached by form=',
    ]),
    ...buttons.flatMap((button) => [
      button.handler && `button that ${button.handler}`,
      button.barred && 'barred button',
      button.formaction && 'button with formaction',
      button.outside && 'button attached by form=',
      button.chosen && 'chosen button',
    ]),
  ];
  return [...new Set(traits.filter(Boolean))];
}
