import type { JsonSchema } from '../../../src/core/json.js';
import { isWithin, matches } from '../../../src/markup/dom.js';
import type { ActionDraft, Draft, ListDraft, Operated } from '../contract.js';
import { freeName, keyOf } from '../rules.js';
import { controlAt, isField, isTick, labelOf, looksPressed, namesIn } from './controls.js';
import { DIALOG, formAround, isInField } from './forms.js';
import type { Homes } from './homes.js';

import type { Overlay } from './overlay.js';
import type { PressListener } from './presses.js';
import { operatedOf, propose, proposeList, wordingFor } from './propose.js';
import { varyingIn } from './row-parts.js';
import { previewOf } from './scratch.js';
import { wordsIn } from './stable-names.js';
import { captionOf, ofControl, type Subject } from './subject.js';
import { selfAndAncestors, ownText } from './tree.js';
import { isHarmful, verbIn } from './verbs.js';
import { sentence, type ActionWords } from './action-words.js';

/** As many as an action may have. */
const MAX_STEPS = 20;

const OPENER = '[aria-haspopup]:not([aria-haspopup=false]),[aria-expanded],[popovertarget],summary';
const OPENS = /^(edit|view|show|more|options|actions|details|kebab|ellipsis|dots)$/;
const POPUP = `[role=listbox],[role=option],[role=grid],${DIALOG},body > :not(:has(form,main))`;

interface Step {
  readonly element: Element;
  readonly operated: Operated;
  readonly wording: ActionWords;
  /** It is a form, or a button of a dialog. */
  readonly isAnswer: boolean;
  /** The arguments that it takes. */
  readonly schema?: JsonSchema;
}

/** Whether a press evidently does no more than show something, and so is safe to let through. */
function onlyOpens(subject: Subject, { effect }: ActionWords): boolean {
  const { kind, element } = subject;
  if (kind === 'widget') return matches(element, `:is(${DIALOG}) *`);
  if (kind === 'form') return false;
  if (matches(element, `[role=tab],summary`)) return true;
  if (effect === 'destructive') return false;
  if (matches(element, OPENER)) return true;
  if (matches(element, `:is(${DIALOG}) *`)) return false;
  const caption = captionOf(subject);
  const said = wordsIn(caption);
  // A link in a row that has no words but the row's own leads to that record.
  if (kind === 'link' && !said[0] && /\p{L}/u.test(labelOf(element))) return true;
  // A class such as `actions-item` says where a control is, so names count only for a bare icon.
  const words = said[0] ? said : namesIn(element).map((name) => wordsIn(name).at(-1) ?? '');
  const first = said[0] ? [verbIn([said[0]])?.verb ?? said[0]] : words;
  return first.some((word) => OPENS.test(word)) || /^[⋯⋮….]+$/.test(caption);
}

/**
 * An element with no tag, role or cursor of a control may be one all the same, if its text is a
 * verb.
 */
function namesDeed(element: Element): boolean {
  const words = wordsIn(ownText(element));
  return words.length < 4 && !!verbIn(words.slice(0, 1)) && !matches(element, 'h1,h2,h3,h4,p');
}

/** Whether a button beside a field deletes something. One that only clears the field does not. */
const deletes = (control: Element): boolean =>
  !isField(control) &&
  !matches(control, '[role=option]') &&
  isHarmful(wordsIn(labelOf(control)).filter((word) => word !== 'clear'));

/**
 * Notes each press as a step. One that may change data is kept from the page unless the person
 * presses again, so the last step of a deletion is recorded with nothing deleted.
 */
export class Recording implements PressListener {
  readonly #steps: Step[] = [];
  readonly #homes: Homes;
  readonly #overlay: Overlay;
  readonly #onEnd: () => void;
  /** What the first step would be as an action by itself, followed by its list. */
  #alone: Draft[] = [];
  #list?: ListDraft;
  #firstRow?: Element;
  #varying?: string[];
  /** The form in which the last press was. */
  #filling?: Element;
  #isHeld = false;

  constructor(homes: Homes, overlay: Overlay, onEnd: () => void) {
    this.#homes = homes;
    this.#overlay = overlay;
    this.#onEnd = onEnd;
    this.#tell();
  }

  get labels(): string[] {
    return this.#steps.map(({ operated }) => operated.label);
  }

  reach(): void {
    this.#tell();
  }

  press(target: Element, key?: string): boolean {
    const subject = this.#subjectAt(target, key);
    if (!subject) return true;
    const isRepeat = subject.element === this.#steps.at(-1)?.element;
    if (!isRepeat && this.#steps.length >= MAX_STEPS) return false;
    if (!isRepeat) this.#add(subject);
    this.#isHeld = !isRepeat && !onlyOpens(subject, this.#steps.at(-1)!.wording);
    this.#tell();
    return !this.#isHeld;
  }

  /** The page gets it too, and closes the menu or the dialog that is open. */
  escape(): boolean {
    this.#onEnd();
    return true;
  }

  /** The action, followed by the list that its first step lies in. */
  drafts(): Draft[] {
    const steps = this.#steps;
    if (steps.length < 2) return this.#alone;
    const { home, isOutside, list } = this.#alone[0] as ActionDraft;
    const wordings = steps.map(({ wording }) => wording);
    const harmful = wordings.find(({ effect }) => effect === 'destructive');
    // The last step most often says only "Save" or "Yes", and the first only "More".
    const isMenuItem = !steps.at(-1)!.isAnswer;
    const { verb, isEffectUnknown } = harmful ?? (isMenuItem ? wordings.at(-1)! : wordings.at(-2)!);
    const { noun } = wordings[0]!;

    const schemas = steps.flatMap(({ schema }) => (schema ? [schema] : []));
    const properties = Object.assign({}, ...schemas.map((one) => one.properties)) as object;
    const required = schemas.flatMap((one) => (one.required as string[] | undefined) ?? []);
    const operated = steps.map((step) => step.operated);
    const action: ActionDraft = {
      kind: 'steps',
      key: `steps ${operated.map(keyOf).join()}`,
      name: freeName(`${noun}.${verb}`, this.#homes.taken('action')),
      description: sentence(verb, noun, !!this.#firstRow),
      effect:
        harmful?.effect ?? (wordings.every(({ effect }) => effect === 'read') ? 'read' : 'write'),
      isEffectUnknown,
      operated,
      input: Object.keys(properties).length
        ? JSON.stringify({ type: 'object', properties, ...(required[0] && { required }) })
        : undefined,
      home,
      isOutside,
      list,
    };
    return this.#list ? [action, this.#list] : [action];
  }

  /** Nothing for a press that only fills a form, or that works no control. */
  #subjectAt(target: Element, key: string | undefined): Subject | undefined {
    const control =
      controlAt(target) ?? selfAndAncestors(target).find(looksPressed) ?? [target].find(namesDeed);
    if (!control || (this.#isChoosing(control) && !deletes(control))) return undefined;
    const subject = ofControl(control);
    const isTyped = isField(control) && matches(control, ':read-write');
    const isEntered =
      isTyped && key === 'Enter' && matches(control, 'input:not([aria-expanded=true])');
    const form = subject.form ?? formAround(control);
    const fills = subject.form
      ? control !== form!.submit && !isEntered
      : !!form && isInField(control, form) && !deletes(control);
    this.#filling = fills ? form!.element : undefined;
    if (fills || (isTyped && !isEntered)) return undefined;
    // Only the first step's row is the action's. What repeats in a menu or a dialog is no list.
    const isInList = !this.#steps[0] || (this.#firstRow && isWithin(control, this.#firstRow));
    return isInList ? subject : { ...subject, rows: undefined, varying: this.#varying };
  }

  /** Whether a control lies in the list or the calendar that a form's widget has opened. */
  #isChoosing(control: Element): boolean {
    const form = this.#filling;
    const isPopup = (at: Element): boolean => matches(at, POPUP) && !isWithin(form!, at);
    return !!form?.isConnected && selfAndAncestors(control).some(isPopup);
  }

  #add(subject: Subject): void {
    const homes = this.#homes;
    const isLater = this.#steps.length > 0;
    if (!isLater) {
      this.#alone = propose(subject, homes);
      this.#firstRow = subject.rows?.row;
      this.#varying = subject.rows && varyingIn(subject.rows.row, subject.rows);
      this.#list = subject.rows && proposeList(subject.rows, homes);
    }
    this.#steps.push({
      element: subject.element,
      operated: operatedOf(subject, homes, 'step', isLater),
      wording: wordingFor(subject, homes),
      isAnswer: subject.kind !== 'button' || matches(subject.element, `:is(${DIALOG}) *`),
      schema: this.#schemaOf(subject),
    });
  }

  /** A step is gone by the time the action is called, so its arguments are read while it shows. */
  #schemaOf(subject: Subject): JsonSchema | undefined {
    if (!subject.form && !(subject.kind === 'widget' && !isTick(subject.element))) return undefined;
    const { schema } = previewOf(propose(subject, this.#homes), this.#homes.surfaces);
    return schema ? (JSON.parse(schema) as JsonSchema) : undefined;
  }

  #tell(): void {
    const { labels } = this;
    const hint = this.#isHeld
      ? `“${labels.at(-1)}” is step ${labels.length}, and was not pressed. Press Escape if it is the last, or press it again to go on.`
      : `Recording: press step ${labels.length + 1}. Escape finishes.`;
    this.#overlay.show(this.#isHeld ? [this.#steps.at(-1)!.element] : [], hint);
  }
}
