import { coreError, type CallError } from '../../core/call-error.js';
import type { Heard } from '../../core/heard.js';
import { readFeedback } from '../declarations/feedback.js';
import { closest, CONTROLS, findAll, isShown, isWithin, matches, pathOf } from '../dom.js';
import { isPrivate, isSubmitButton } from '../drivers/controls.js';
import type { Control } from '../drivers/driver.js';
import { noteEntries } from '../entries.js';
import { personAt } from '../person.js';
import { readForm } from '../schema/form.js';
import { formOf } from '../schema/holder.js';
import { unheard } from '../witnesses/causes.js';
import { BUTTON } from '../witnesses/dialogs.js';
import { saveIn } from '../witnesses/requests.js';
import { editOf } from './edits.js';
import type { Operation } from './operation.js';

const POLL_MS = 100;
/** A form that is drawn anew is gone for a moment. */
const GONE_MS = 500;
/** A save or a change this soon after an act of the person's may be its work. */
const ANSWER_MS = 3000;

const isInput = (element: Element): boolean =>
  matches(element, `:is(${CONTROLS}):not([type=hidden i]),[contenteditable]`) &&
  !matches(element, `${BUTTON},[type=reset i],[type=image i]`);

const gaveUp = (): CallError => coreError('HANDOFF_CANCELLED', 'The person did not finish it.');

/** Waits until the person has sent what only they may. What that sets off is the step's work. */
export async function handOff(
  operation: Operation,
  words: string,
  isAsGiven: () => boolean = () => true,
): Promise<void> {
  const { showHandoff, context } = operation.options;
  if (!showHandoff)
    throw coreError('HANDOFF_FAILED', 'This needs a person, and none is at the page.');
  const element = operation.find();
  operation.start();
  operation.scene.disown();
  const handoff = new Handoff(operation, isAsGiven);
  const over = new AbortController();
  const control = handoff.inputs().find((one) => isShown(one) && !one.value && !one.disabled);
  const { session } = context;
  try {
    const shown = showHandoff({ words, session, element, control, signal: over.signal });
    await context.handOff(
      Promise.race([handoff.finished(over.signal), shown.then(() => Promise.reject(gaveUp()))]),
    );
  } finally {
    handoff.close();
    unheard(() => over.abort());
  }
}

class Handoff {
  readonly #operation: Operation;
  readonly #isAsGiven: () => boolean;
  readonly #savesBefore: number;
  readonly #errorsBefore: string[];
  /** The person has submitted, and the page has not turned that down. */
  #isSent = false;
  #isClosed = false;
  #lastAct = 0;
  #facts: Heard[] = [];
  #wake: (() => void) | undefined;

  constructor(operation: Operation, isAsGiven: () => boolean) {
    const { scene, page } = operation;
    this.#operation = operation;
    this.#isAsGiven = isAsGiven;
    this.#savesBefore = operation.saves().length;
    this.#errorsBefore = this.#errors();
    this.#setSent(false);
    operation.witnesses.push({ heard: () => this.#facts });
    operation.onEvent('input change keydown click submit', (event) => this.#hear(event));
    scene.onUse(['fetch', 'XMLHttpRequest.send'], (use) => {
      if (!use.own && saveIn(scene, use)) this.#noteBypass();
    });
    const follower = {
      row: (_list: unknown, _id: string, placed: boolean) => placed && this.#noteBypass(),
      element() {},
      activity() {},
    };
    page.followers.add(follower);
    operation.onStop(() => page.followers.delete(follower));
    this.#noteEntries();
  }

  inputs(): Control[] {
    const element = this.#operation.peek();
    if (!element) return [];
    const holder = formOf(element) ?? element;
    const linked = formOf(element) ? readForm(element, this.#operation.page).controls : [];
    const found = isInput(holder) ? [holder] : findAll(holder, isInput);
    return [...new Set([...found, ...linked.filter(isInput)])] as Control[];
  }

  async finished(signal: AbortSignal): Promise<void> {
    const operation = this.#operation;
    const hasSaved = (): boolean => operation.saves().length > this.#savesBefore;
    let lastSeen = Date.now();
    while (!signal.aborted) {
      if (hasSaved()) return this.#setSent(true);
      if (this.#isSent) {
        await operation.awaitWork(operation.page.root, () => signal.aborted || hasSaved());
        // A form that turns its values down before sending them is still theirs to finish.
        const isTurnedDown = this.#errors().some((one) => !this.#errorsBefore.includes(one));
        if (hasSaved() || !isTurnedDown || !this.#isShown()) return;
        this.#setSent(false);
      }
      if (this.#isShown()) lastSeen = Date.now();
      else if (Date.now() - lastSeen > GONE_MS) throw gaveUp();
      await new Promise<void>((resolve) => {
        const timer = unheard(() => setTimeout(resolve, POLL_MS));
        this.#wake = () => (clearTimeout(timer), resolve());
      });
    }
  }

  close(): void {
    this.#noteEntries(true);
    this.#isClosed = true;
  }

  #isShown(): boolean {
    const element = this.#operation.peek();
    return !!element && isShown(element);
  }

  #errors(): string[] {
    const { page } = this.#operation;
    page.sync();
    return readFeedback(page).flatMap(({ id, severity, message }) =>
      severity === 'error' ? id + message : [],
    );
  }

  /** While it is the person's turn, nothing that happens is the step's work. */
  #setSent(isSent: boolean): void {
    this.#isSent = this.#operation.scene.presumes = isSent;
    this.#operation.filling = !isSent;
    if (isSent) this.#facts = this.#facts.filter((fact) => 'is' in fact && fact.is !== 'bypassed');
  }

  #noteBypass(): void {
    const isTheirs = !this.#isSent && !this.#isClosed && Date.now() - this.#lastAct < ANSWER_MS;
    if (isTheirs) this.#facts = [{ witness: 'handoff', is: 'bypassed' }];
  }

  #noteEntries(sent?: boolean): void {
    noteEntries(
      this.inputs().filter((one) => isPrivate(one) || editOf(one)),
      sent,
    );
  }

  #hear(event: Event): void {
    const operation = this.#operation;
    const { scene } = operation;
    const [target] = pathOf(event);
    const element = operation.peek();
    if (this.#isClosed || !element || !target || !personAt(scene.view).did(event)) return;
    this.#lastAct = Date.now();
    const holder = formOf(element) ?? element;
    const button = closest(target, (at) => matches(at, `${BUTTON},a`) || isSubmitButton(at));
    const buttons = formOf(element) ? readForm(element, operation.page).buttons : undefined;
    const isInside =
      isWithin(target, holder) ||
      (target as Control).form === holder ||
      buttons?.includes(button as Control);
    if (!isInside) return;
    const sends = this.#sends(event, holder, button, buttons);
    this.#noteEntries(sends);
    // With no button to press, a form sends itself as it is filled.
    const maySend = !buttons?.length && /input|change/.test(event.type);
    if (sends || maySend) scene.act(() => {});
    if (!sends) return;
    this.#facts = this.#isAsGiven() ? [] : [{ witness: 'handoff', is: 'amended' }];
    this.#setSent(true);
    this.#wake?.();
  }

  /** `buttons` is absent for what is no form. */
  #sends(
    event: Event,
    holder: Element,
    button: Element | undefined,
    buttons: Control[] | undefined,
  ): boolean {
    const { type, key } = event as KeyboardEvent;
    if (type === 'submit') {
      const { submitter } = event as SubmitEvent;
      return !submitter || !buttons || buttons.includes(submitter as Control);
    }
    // A native button's form may yet turn out invalid, and says so by not being submitted.
    if (buttons) {
      const pressed = type === 'click' && buttons.find((one) => one === button);
      return !!pressed && !(pressed.form && pressed.type === 'submit');
    }
    const inputs = this.inputs();
    // Its button only opens the file chooser.
    if (inputs.some((one) => one.type === 'file')) return type === 'change';
    const [only, another] = matches(holder, `${BUTTON},a`)
      ? [holder]
      : findAll(holder, (at) => matches(at, BUTTON));
    if (type === 'click')
      return !inputs.length && !only ? true : !!only && !another && button === only;
    return (type === 'change' && !only) || (key === 'Enter' && matches(pathOf(event)[0]!, 'input'));
  }
}
