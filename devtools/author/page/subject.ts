import { isWithin, matches } from '../../../src/markup/dom.js';
import type { Finding } from '../contract.js';
import { controlAt, controlsIn, isField, labelOf, looksPressed, namesIn } from './controls.js';
import { formAround, type Form } from './forms.js';
import { nounOf, titleOf } from './naming.js';
import { gistOf, without } from './row-parts.js';
import { rowsAround, rowsUnder, type Rows } from './rows.js';
import { isFromLibrary, tellingWords } from './stable-names.js';
import { clip, selfAndAncestors } from './tree.js';
import { isVerb } from './verbs.js';

/** One thing that can be declared. */
export interface Subject {
  readonly kind: Exclude<Finding['kind'], 'markup'>;
  readonly element: Element;
  /** The list that it is, or in one of whose rows it lies. */
  readonly rows?: Rows;
  readonly form?: Form;
  /** For a later step, the texts of the row that it was opened from, which its own may repeat. */
  readonly varying?: readonly string[];
}

const ofForm = (form: Form): Subject => ({
  kind: 'form',
  element: form.element,
  rows: rowsAround(form.element),
  form,
});

export const ofList = (rows: Rows): Subject => ({ kind: 'list', element: rows.container, rows });

/** A field, and the button that sends it, stand for their form. */
export function ofControl(element: Element): Subject {
  const form = formAround(element);
  if (form && (isField(element) || element === form.submit)) return ofForm(form);
  const kind = isField(element) ? 'widget' : matches(element, 'a[href]') ? 'link' : 'button';
  return { kind, element, rows: rowsAround(element) };
}

/** What a person means by pointing at this element. */
export function subjectAt(element: Element): Subject | undefined {
  const rows = rowsAround(element);
  const pressed = selfAndAncestors(element).find(looksPressed);
  const control = controlAt(element);
  // A row that opens on a click is still pointed at for its list.
  const isOwn = (one: Element | undefined): one is Element =>
    !!one && !(rows && isWithin(rows.row, one));
  const isCaption = rows && control && !isWithin(element, control) && !formAround(element);
  if (isOwn(control) && !isCaption) return ofControl(control);
  const form = formAround(element);
  const isInForm = form && (!form.isMarkNeeded || !rowsUnder(element));
  if (isOwn(pressed) && !controlsIn(pressed).length && !isInForm) return ofControl(pressed);
  if (isInForm) return ofForm(form);
  const list = rows ?? rowsUnder(element);
  if (list) return ofList(list);
  // A widget's frame is larger than the part that has its role.
  const [only, another] =
    selfAndAncestors(element)
      .slice(0, 3)
      .map(controlsIn)
      .find((found) => found[0]) ?? [];
  return only && !another && isField(only) ? ofControl(only) : undefined;
}

/** Its words on the page, without those of its own row. */
export function captionOf({ element, rows, form, varying }: Subject): string {
  const control = form?.submit ?? element;
  if (rows) return gistOf(control, rows);
  return varying ? without(varying, labelOf(control)) : labelOf(control);
}

/** What to call it in the panel. */
export function nameOfSubject(subject: Subject): string {
  const { kind, element } = subject;
  if (kind === 'list') return clip(titleOf(element) || nounOf(element));
  const title = kind === 'form' && !subject.rows ? titleOf(element) : '';
  const hints = namesIn(element)
    .filter((name) => !isFromLibrary(name))
    .map(tellingWords);
  const hint =
    hints.find((words) => words.some(isVerb))?.filter(isVerb) ?? hints.find((words) => words[0]);
  return clip([title, captionOf(subject)].filter(Boolean).join(': ') || (hint?.join(' ') ?? ''));
}
