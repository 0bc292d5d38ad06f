import type { JsonObject } from '../../core/json.js';
import type { Proposal } from '../../core/proposal.js';
import type { Caution } from '../../core/strictness.js';
import type { Wordings } from '../../core/wording.js';
import { strictest } from '../declarations/family.js';
import type { PageIndex } from '../declarations/page-index.js';
import { toRecord, type Row } from '../declarations/records.js';
import { ticksOf } from '../declarations/ticks.js';
import { isRead, isWithin, matches, viewOf } from '../dom.js';
import { alike, isButton } from '../drivers/controls.js';
import type { Control } from '../drivers/driver.js';
import { loneField } from '../drivers/fields.js';
import { editor } from '../drivers/widgets/editor.js';
import { personAt } from '../person.js';
import { readForm, type Form } from '../schema/form.js';
import { formAround, formOf, handoffOf } from '../schema/holder.js';
import type { Reader } from '../schema/schema.js';
import { formArguments, loneArguments } from './arguments.js';
import { buttonFor } from './buttons.js';
import { runClick, runControl } from './control.js';
import { editOf, unsentIn } from './edits.js';
import { FormRun } from './form.js';
import { handOff } from './handoff.js';
import type { Operation } from './operation.js';
import { promptNameOf, placeOf, rowsOpened, valuesOf } from './proposal.js';
import { readBefore, wordingsOf, type Before } from './wordings.js';

const LEAVES_PAGE =
  'a[href]:not([href^="#"]:not([href^="#/"]),[href^=javascript i],[download],[target=_blank i])';

const SEARCH =
  '[role=search i],search *,[method=get i],:has([type=search i]):not([method],[data-pling-action],[data-pling-step])';

/** What one call would do to the page. */
export interface Plan {
  readonly proposal: Proposal;
  /** It puts values in controls, and ends by pressing a submit button. */
  readonly fills: boolean;
  readonly submits: boolean;
  /** The words with which the person is asked to finish it. */
  readonly handoff: string | undefined;
  run(operation: Operation): Promise<void>;
}

/** The form that an action uses: the one that it fills, or one around it that it may send. */
export function formUsedBy(element: Element, page: PageIndex): Form | undefined {
  if (formOf(element)) return readForm(element, page);
  const form = formAround(element);
  const submits = isButton(element) && matches(element, ':not([type=button i])');
  // A read, or a row's action in a form around the whole list, is about something else.
  const isApart = (): boolean =>
    isRead(element) || page.scopeOf(element)?.row !== page.scopeOf(form)?.row;
  return form && (submits || !isApart()) ? readForm(form, page) : undefined;
}

/** The forms that the person has edited, and that leaving this screen would drop. */
export const formsLeftBehind = (near: Element): Element[] =>
  [...personAt(viewOf(near)).edits.keys()]
    .flatMap((control) => formAround(control) ?? [])
    .filter((one) => !isRead(one) && !matches(one, SEARCH));

/** The person's unsent edits that an action would send, replace or leave behind. */
function draftsAtStake(element: Element, form: Form | undefined): Element[] {
  const leaves =
    matches(element, LEAVES_PAGE) || (form && matches(form.element, '[method=post i]'));
  const others = leaves ? formsLeftBehind(element) : [];
  const drafts = [...new Set([...(form ? [form.element] : []), ...others])].flatMap(unsentIn);
  // A lone control's own text is put back, and never sent.
  return drafts.filter((control) => !loneField(element) || !isWithin(control, element));
}

/** A click that saves nothing and leaves its row as it was has most likely opened that row. */
function noteOpening(operation: Operation, row: Row): void {
  const { page } = operation;
  const read = (): string => JSON.stringify(toRecord(row, () => true));
  const before = read();
  operation.onSettled = () => {
    const isOpened = !operation.saves().length && operation.peek() && read() === before;
    if (isOpened) rowsOpened.set(page, (rowsOpened.get(page) ?? 0) + 1);
  };
}

/** Works out what a call would do, and all that decides its effect. Touches nothing. */
export function plan(
  element: Element,
  row: Row | undefined,
  input: JsonObject,
  policy: Caution,
  reader: Reader,
): Plan {
  const { page, allows } = reader;
  const used = formUsedBy(element, page);
  const form = formOf(element) && used;
  const handoff = handoffOf(element);
  const lone = form || handoff ? undefined : loneField(element);
  const given = form && formArguments(form, input, reader, !!handoff);
  const values = given?.values ?? (lone ? loneArguments(lone, input, reader) : input);
  const fields = form?.fields ?? new Map(lone && 'value' in values ? [['value', lone]] : []);
  const pick = given?.pick;
  // Nothing puts back what the person has typed in a lone editor, so they are asked.
  const isDrafted = fields.size && lone?.driver === editor && editOf(element);
  const drafts = [...draftsAtStake(element, used), ...(isDrafted ? [element] : [])];
  const edits = drafts.length
    ? [...new Set(drafts.map((one) => promptNameOf(one, page)))]
    : undefined;

  /** A lone control may lie in a form, whose fields are sent with it. */
  const withOwn = (now?: Form): Form['fields'] =>
    new Map([...(now?.fields ?? []), ...(form ? [] : fields)]);
  let held: Before | undefined;
  const before = (): Before => (held ??= readBefore(withOwn(used).values()));

  function propose(now: Form | undefined, button: Control | undefined): Proposal {
    const { effect, confirm } = strictest(policy, button ? [button] : []);
    const wordsFor = (args: JsonObject) => (): Wordings =>
      wordingsOf(args, values, withOwn(now), now?.buttons ?? [], before(), page);
    // Nobody will be shown the rest, so it need not be read.
    if (confirm === 'never' && !edits)
      return { effect, confirm, args: values, word: wordsFor(values) };
    const { shown, hidden } = now
      ? valuesOf(now, values, page, element)
      : { shown: {}, hidden: {} };
    const set = Object.keys(values).flatMap(
      (name) => (now?.fields ?? fields).get(name)?.controls ?? [],
    );
    const args = { ...values, ...shown };
    // Now, since a prompt that asks again comes after the filling.
    before();
    return {
      effect,
      confirm,
      edits,
      hidden,
      args,
      word: wordsFor(args),
      place: placeOf(page, element, now, row),
      ...(row ? { target: toRecord(row, allows) } : ticksOf(page, set)),
    };
  }

  /** The hidden inputs that take the arguments from their widgets, in a code of the page's. */
  const mirrored = new Set<string>();
  function noteMirrors({ fields: now, mirrors }: Form): void {
    const controls = Object.keys(values).flatMap((name) => now.get(name)?.controls ?? []);
    for (const mirror of controls.flatMap((control) => mirrors.get(control) ?? [])) {
      mirrored.add(promptNameOf(mirror, page));
    }
  }
  if (form) noteMirrors(form);

  /** A value that only repeats an argument is nothing that the person has not seen. */
  function withoutEchoes(now: JsonObject = {}, before: JsonObject = {}): JsonObject {
    const isEcho = (name: string): boolean =>
      mirrored.has(name.replace(/(?<!′)′+$/, '')) ||
      Object.values(values).some((one) => alike(one, now[name]));
    const names = Object.keys({ ...before, ...now });
    return Object.fromEntries(names.map((name) => [name, (isEcho(name) ? before : now)[name]]));
  }

  const proposal = propose(used, form && buttonFor(form, values, pick, reader));
  function proposeAgain(filled: Form, button: Control | undefined): Proposal {
    const now = propose(filled, button);
    if (!now.hidden || !proposal.hidden) return now;
    const { target } = now;
    noteMirrors(filled);
    return {
      ...now,
      // Whether the page has moved on is watched all along, and filling may change the address.
      place: proposal.place,
      hidden: withoutEchoes(now.hidden, proposal.hidden),
      target: target && {
        ...target,
        fields: withoutEchoes(target.fields, proposal.target!.fields),
      },
    };
  }

  return {
    proposal,
    fills: !!form || fields.size > 0,
    submits: !!form?.buttons.length,
    handoff,
    run(operation) {
      if (handoff && !form) return operation.perform(() => handOff(operation, handoff));
      if (row && !form && !fields.size) noteOpening(operation, row);
      if (!form)
        return fields.size ? runControl(operation, values.value, reader) : runClick(operation);
      return new FormRun(operation, { ...given!, drafts, handoff, propose: proposeAgain }).run();
    },
  };
}
