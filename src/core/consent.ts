import type { ApprovalRequest } from './approval.js';
import { coreError, isCallError, type CallError } from './call-error.js';
import type { Call } from './call.js';
import { canonicalJson, type JsonObject } from './json.js';
import type { Policy } from './policy.js';
import { changedKeys } from './script-list.js';
import type { Offer, Proposal } from './proposal.js';
import type { Binding } from './source.js';
import { strictestOfAll } from './strictness.js';

export const toOffer = (binding: Binding, proposal: Proposal): Offer => ({
  ...proposal,
  id: binding.id,
  description: binding.description,
  effect: proposal.effect ?? binding.effect,
  confirm: proposal.confirm ?? binding.confirm,
});

const needsAsking = ({ confirm, edits }: Offer): boolean => confirm !== 'never' || !!edits;

const shownOf = (offer: Offer): unknown[] => {
  const { description, preview, effect, confirm, args, target, targets, selection } = offer;
  return [
    description,
    preview,
    effect,
    confirm,
    args,
    target,
    targets,
    selection,
    offer.ticked,
    offer.edits,
  ];
};
const unseenOf = ({ hidden, place }: Offer): unknown[] => [hidden, place];

/** An offer as it was approved. It is held as text, so that nothing can alter it afterwards. */
interface Seal {
  readonly shown: string;
  readonly unseen: string;
  readonly values: string;
  readonly edited: boolean;
}

const seal = (offer: Offer): Seal => ({
  shown: canonicalJson(shownOf(offer)),
  unseen: canonicalJson(unseenOf(offer)),
  values: JSON.stringify({ ...offer.hidden, ...offer.args }),
  edited: !!offer.edits,
});

/** All that an approval of it would cover. */
export function termsOf(offer: Offer): string {
  const { shown, unseen } = seal(offer);
  return shown + unseen;
}

export const stale = (): CallError =>
  coreError(
    'APPROVAL_STALE',
    'The action or its target changed while it waited, so nothing ran. Describe the page and call again.',
  );

const editing = (): CallError =>
  coreError(
    'PERSON_EDITING',
    'The person has unsent edits on the page, and has not agreed to this. Ask them to finish, then call again.',
  );

/** What the person has agreed to in one call. Nothing else may be sent. */
export class Consent {
  readonly #policy: Policy;
  readonly #call: Call;
  #seal: Seal | undefined;
  /** What was approved before the call started. */
  #whole: Offer | undefined;

  constructor(policy: Policy, call: Call) {
    this.#policy = policy;
    this.#call = call;
  }

  covers(offer: Offer): boolean {
    if (!this.#seal) return !needsAsking(offer);
    const { shown, unseen } = seal(offer);
    return shown === this.#seal.shown && unseen === this.#seal.unseen;
  }

  /**
   * Takes one row or step of the call as approved with the whole, unless it is riskier or puts more
   * of the person's edits at stake. Gives whether it may go on without asking.
   */
  extendTo(part: Offer): boolean {
    if (this.covers(part)) return true;
    const whole = this.#whole;
    const { effect, confirm } = strictestOfAll([part, whole ?? part]);
    const isWithin =
      effect === whole?.effect &&
      confirm === whole.confirm &&
      (part.edits ?? []).every((name) => whole.edits?.includes(name));
    this.#seal = isWithin ? seal(part) : undefined;
    return this.covers(part);
  }

  /** Whether to ask again about a changed offer. Only the person's own typing is a reason to. */
  mayAsk(offer: Offer): boolean {
    return !this.#seal
      ? !!offer.edits
      : this.#hasSameUnseen(offer) && (this.#seal.edited || !!offer.edits);
  }

  /**
   * Throws unless the person agrees. `reread` gives the offer as it stands when its prompt is
   * about to show. It is absent when a call that has already started asks again.
   */
  async ask(offer: Offer, reread?: () => Promise<Offer>): Promise<void> {
    const call = this.#call;
    const before = JSON.parse(this.#seal?.values ?? '{}') as JsonObject;
    let sealed = seal(offer);
    let isOpen = true;
    const changed =
      this.#seal && !reread
        ? changedKeys(before, JSON.parse(sealed.values) as JsonObject)
        : undefined;
    const requestFor = (now: Offer): Omit<ApprovalRequest, 'signal'> => ({
      id: now.id,
      description: now.description,
      ...(now.preview && { preview: now.preview }),
      effect: now.effect,
      // No grant for the session covers the person's own work.
      approval: now.confirm === 'ask' && !now.edits ? 'ask' : 'always',
      // A copy, so that whoever shows the prompt cannot alter what runs.
      args: JSON.parse(JSON.stringify(now.args)) as JsonObject,
      wordings: now.word?.(),
      record: now.target,
      ...(now.targets && { records: now.targets }),
      ...(now.selection && { selection: now.selection }),
      ...(now.edits && { edits: now.edits }),
      ...(changed && { changed }),
      session: call.session,
      refresh: reread && refresh,
      ...(call.voucher && { isOffline: call.voucher.isOffline }),
    });
    async function refresh(): Promise<Omit<ApprovalRequest, 'signal'>> {
      try {
        const now = await reread!();
        const next = seal(now);
        // A hidden value or the place has changed. No prompt would show that, so the call fails.
        if (now.hidden && next.unseen !== sealed.unseen) throw stale();
        if (isOpen && needsAsking(now)) [offer, sealed] = [now, next];
      } catch (error) {
        if (isOpen) call.abort(isCallError(error) ? error : stale());
      }
      return requestFor(offer);
    }

    call.check();
    call.enter('approval');
    try {
      const { approved, ...approval } = await this.#policy.check({
        ...requestFor(offer),
        signal: call.signal,
      });
      call.approval = approval;
      if (!approved) {
        const result = call.was('started') ? 'nothing was submitted' : 'nothing ran';
        throw coreError(
          'PERMISSION_DENIED',
          `The person denied this, so ${result}. Ask them before you try again.`,
        );
      }
    } catch (error) {
      const isUnagreed =
        isCallError(error) && /PERMISSION_DENIED|APPROVAL_EXPIRED/.test(error.code);
      throw isUnagreed && offer.confirm === 'never' ? editing() : error;
    } finally {
      isOpen = false;
    }
    this.#seal = sealed;
    if (reread) this.#whole = offer;
    else call.offer = offer;
    call.advance('approved');
  }

  #hasSameUnseen(offer: Offer): boolean {
    return !offer.hidden || seal(offer).unseen === this.#seal!.unseen;
  }
}
