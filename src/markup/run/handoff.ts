import { coreError, type CallError } from '../../core/call-error.js';
import type { Heard } from '../../core/heard.js';
import { nextTask } from '../../core/next-task.js';
import { readFeedback } from '../declarations/feedback.js';
import { findAll, isShown, isWithin, matches, pathOf } from '../dom.js';
import { isPrivate } from '../drivers/controls.js';
import type { Control } from '../drivers/driver.js';
import { Entries } from '../entries.js';
import { personAt } from '../person.js';
import { readForm, type Form } from '../schema/form.js';
import { formOf } from '../schema/holder.js';
import { unheard } from '../witnesses/causes.js';
import { saveIn } from '../witnesses/sent.js';
import { attemptOf, isInput, isUnfilled, type Attempt, type Handed } from './attempts.js';
import { editOf } from './edits.js';
import type { Operation } from './operation.js';
import { identityOf } from './subject.js';

const POLL_MS = 100;
/** A form that is drawn anew is gone for a moment. */
const GONE_MS = 500;
/** A save or a change this soon after an act of the person's may be its work. */
const ANSWER_MS = 3000;
/** With no save, these codes mean that the page has refused an attempt or has yet to answer it. */
const UNFINISHED = ['NO_OUTCOME', 'STEP_FAILED', 'VALUE_REJECTED', 'PAGE_REFUSED'];

/** What the call asked of a form. */
export interface Asked {
  isAsGiven(form: Form): boolean;
  button(form: Form): Control | undefined;
}

const gaveUp = (): CallError => coreError('HANDOFF_CANCELLED', 'The person did not finish it.');

/** Waits until the person has sent what only they may. What that sets off is the step's work. */
export async function handOff(operation: Operation, words: string, asked?: Asked): Promise<void> {
  const { showHandoff, context } = operation.options;
  if (!showHandoff)
    throw coreError('HANDOFF_FAILED', 'This needs a person, and none is at the page.');
  const element = operation.find();
  operation.start();
  operation.scene.disown();
  const handoff = new Handoff(operation, asked);
  const over = new AbortController();
  const { signal } = over;
  const { inputs, button } = handoff.read()!;
  const control = inputs.find(isUnfilled);
  const { session } = context;
  try {
    const shown = showHandoff({ words, session, element, control, button, signal });
    await context.handOff(
      Promise.race([handoff.finished(signal), shown.then(() => Promise.reject(gaveUp()))]),
    );
  } finally {
    handoff.close();
    unheard(() => over.abort());
  }
}

class Handoff {
  readonly #operation: Operation;
  readonly #asked: Asked | undefined;
  readonly #entries = new Entries();
  readonly #identity: unknown;
  readonly #savesBefore: number;
  readonly #errorsBefore: string[];
  /** A file input that the element opens, and that may lie anywhere. */
  #chooser: Control[] = [];
  /** The person has sent it, and has not been turned down or gone back to it. */
  #isSent = false;
  /** What their last act was. */
  #attempt: Attempt | undefined;
  #lastAct = 0;
  #isAmended = false;
  /** Something may have been saved that the step could not follow. */
  #isInDoubt = false;
  #isClosed = false;
  #wake: (() => void) | undefined;

  constructor(operation: Operation, asked: Asked | undefined) {
    const { scene, page } = operation;
    this.#operation = operation;
    this.#asked = asked;
    this.#identity = this.#readIdentity();
    this.#savesBefore = operation.saves().length;
    this.#errorsBefore = this.#errors();
    this.#setSent(false);
    operation.witnesses.push({ heard: () => this.#heard() });
    const hear = (event: Event): void => this.#hear(event);
    scene.onEvent(scene.view, 'input keydown click drop', hear);
    operation.onEvent('change submit', hear);
    scene.onUse(['fetch', 'XMLHttpRequest.send', 'WebSocket.send'], (use) => {
      if (use.name !== 'WebSocket.send' && !saveIn(scene, use)) return;
      this.#entries.keep();
      if (use.own) this.#wake?.();
      else this.#noteBypass();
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

  read(): (Handed & { readonly form: Form | undefined }) | undefined {
    const element = this.#operation.peek();
    if (!element) return undefined;
    const form = formOf(element) && readForm(element, this.#operation.page);
    const holder = form?.element ?? element;
    const found = isInput(holder) ? [holder] : findAll(holder, isInput);
    const linked = form?.controls.filter(isInput) ?? [];
    const inputs = [...new Set([...found, ...linked, ...this.#chooser])] as Control[];
    const button = form && this.#asked?.button(form);
    return { form, holder, inputs, buttons: form?.buttons, button };
  }

  async finished(signal: AbortSignal): Promise<void> {
    const { witnesses, page } = this.#operation;
    let lastSeen = Date.now();
    while (!signal.aborted) {
      page.sync();
      if (this.#hasLeft()) return this.#finish();
      if (!this.#isSent && this.#showsAnother()) throw this.#giveUp();
      const element = this.#operation.peek();
      if (element && isShown(element)) {
        lastSeen = Date.now();
        const isBusy = witnesses.some((witness) => witness.busy?.());
        if (this.#isSent && !isBusy && this.#isAnswered()) return this.#finish();
      } else if (this.#isSent && this.#attempt) return this.#finish();
      else if (Date.now() - lastSeen > GONE_MS) throw this.#giveUp();
      await new Promise<void>((resolve) => {
        const timer = unheard(() => setTimeout(resolve, POLL_MS));
        // The page's own listeners come first.
        this.#wake = () => (clearTimeout(timer), unheard(() => setTimeout(resolve)));
      });
    }
  }

  close(): void {
    this.#entries.keep();
    this.#noteEntries();
    this.#isClosed = true;
  }

  /** From here on the verdict says what became of it, so no doubt is left to report. */
  #finish(): void {
    this.#isInDoubt = false;
    this.#setSent(true);
    this.#isSent = false;
  }

  #heard(): Heard[] {
    const is = this.#mayHaveSaved() ? 'bypassed' : this.#isAmended && 'amended';
    return is ? [{ witness: 'handoff', is }] : [];
  }

  /** An attempt that the page did not answer may have worked all the same. */
  #mayHaveSaved(): boolean {
    return this.#isInDoubt || (this.#isSent && !this.#isTurnedDown());
  }

  /** The form has gone or moved on, which may be the page's answer to their last attempt. */
  #giveUp(): CallError {
    this.#isInDoubt ||= !!this.#attempt;
    return gaveUp();
  }

  #readIdentity(): unknown {
    const form = this.read()?.form;
    return form && identityOf(this.#operation.page, form).get('');
  }

  /** What the person sends from now on is not what the call asked for. */
  #showsAnother(): boolean {
    const identity = this.#readIdentity() ?? this.#identity;
    return identity !== this.#identity || !!this.#operation.options.hasStrayed?.();
  }

  /** A save has left, or a page is being loaded. */
  #hasLeft(): boolean {
    const operation = this.#operation;
    const heard = operation.witnesses.flatMap((witness) => witness.heard());
    const isLoading = heard.some(({ witness }) => witness === 'page load');
    return isLoading || operation.saves().length > this.#savesBefore;
  }

  /** A page that turns the values down before sending them leaves them to the person to correct. */
  #isAnswered(): boolean {
    const isTurnedDown = this.#isTurnedDown();
    const verdict = this.#operation.options.context.judge();
    const isUnfinished = verdict.status !== 'done' && UNFINISHED.includes(verdict.code);
    if (verdict.status === 'done' && verdict.basis === 'app') return true;
    if (isTurnedDown) this.#setSent(false);
    return !isTurnedDown && !isUnfinished;
  }

  #isTurnedDown(): boolean {
    return (
      this.#errors().some((one) => !this.#errorsBefore.includes(one)) ||
      !!this.read()?.inputs.some((one) => matches(one, '[aria-invalid=true i]'))
    );
  }

  #errors(): string[] {
    this.#operation.page.sync();
    return readFeedback(this.#operation.page).flatMap(({ id, severity, message }) =>
      severity === 'error' ? id + message : [],
    );
  }

  /** While it is the person's turn, nothing that happens is the step's work. */
  #setSent(isSent: boolean): void {
    this.#isSent = this.#operation.scene.presumes = isSent;
    this.#operation.filling = !isSent;
  }

  /** Makes what the page does about the person's event the step's work. */
  #adopt(): void {
    const { scene } = this.#operation;
    scene.act(() => {});
    // A listener in a shadow root cannot be traced to its event, only to the person.
    scene.adoptsPerson = true;
    void nextTask().then(() => (scene.adoptsPerson = false));
  }

  #noteBypass(): void {
    const isTheirs = !this.#isClosed && Date.now() - this.#lastAct < ANSWER_MS;
    this.#isInDoubt ||= isTheirs;
  }

  #noteEntries(): void {
    const inputs = this.read()?.inputs ?? [];
    this.#entries.note(inputs.filter((one) => isPrivate(one) || editOf(one)));
  }

  #hear(event: Event): void {
    const operation = this.#operation;
    const { scene, options } = operation;
    const target = pathOf(event)[0] as Control | undefined;
    const handed = !this.#isClosed && target && this.read();
    if (!handed || !target || this.#hasLeft()) return;
    const opensChooser = event.type === 'click' && target.type === 'file' && this.#isSent;
    // Opening it has sent nothing yet.
    if (opensChooser && !handed.form) return ((this.#chooser = [target]), this.#setSent(false));
    // A password manager's events are not trusted.
    this.#noteEntries();
    if (!personAt(scene.view).did(event)) return;
    this.#lastAct = Date.now();

    const question = this.#isSent && operation.question();
    // The app has asked them to confirm what they sent.
    if (question && isWithin(target, question)) return this.#adopt();
    if (event.type === 'input' && this.#isSent) {
      this.#isInDoubt = this.#mayHaveSaved();
      this.#setSent(false);
    }
    const attempt = this.#isSent || !this.#showsAnother() ? attemptOf(event, handed) : undefined;
    // A control that is removed reports its change once more.
    if (attempt ?? event.type !== 'change') this.#attempt = attempt;
    if (!attempt) return;
    if (!this.#isSent) {
      // How the page answered an earlier attempt says nothing of this one.
      options.context.look();
      options.context.follow(operation);
    }
    this.#adopt();
    const isAsGiven = !handed.form || this.#asked!.isAsGiven(handed.form);
    this.#isAmended = !isAsGiven || attempt === 'may send otherwise';
    if (attempt === 'sends') {
      this.#entries.keep();
      this.#setSent(true);
    }
    this.#wake?.();
  }
}
