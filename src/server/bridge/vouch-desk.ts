import { setTimeout as delay } from 'node:timers/promises';
import type {
  BridgeVouchedMessage,
  BridgeVouchMessage,
  OpenCallFacts,
} from '../../bridge/frames.js';
import { refusalFor, verifyToken, type TokenChecks } from './handshake.js';

/**
 * The least time between answers, each of which may cost a token check and a store look-up. A
 * working page asks only once a second.
 */
const PACE_MS = 250;

export type Withdrawals = Pick<BridgeVouchedMessage, 'cancelled' | 'revoked'>;

/** Rejects with `DirectoryError` when it cannot know. */
export type FindWithdrawn = (
  userId: string,
  calls: readonly OpenCallFacts[],
) => Promise<Withdrawals>;

export interface VouchDeskOptions extends TokenChecks {
  readonly userId: string;
  readonly findWithdrawn: FindWithdrawn | undefined;
  /** The connection now rests on a newer token, which lasts until then. */
  readonly onRenewed: (expiresAt: number | undefined) => void;
}

/** Answers the `vouch` frames of one connection. */
export class VouchDesk {
  /** A page awaits each answer before it asks again. */
  isBusy = false;
  readonly #options: VouchDeskOptions;
  #nextAt = 0;

  constructor(options: VouchDeskOptions) {
    this.#options = options;
  }

  /** Never rejects. */
  async answer(question: BridgeVouchMessage): Promise<BridgeVouchedMessage> {
    this.isBusy = true;
    const early = this.#nextAt - performance.now();
    if (early > 0) await delay(early);
    this.#nextAt = performance.now() + PACE_MS;
    const findings = await this.#judge(question).catch((error: unknown) => ({
      refused: refusalFor(error),
    }));
    this.isBusy = false;
    return { type: 'vouched', ...findings };
  }

  async #judge({ token, calls }: BridgeVouchMessage): Promise<Omit<BridgeVouchedMessage, 'type'>> {
    const { userId, findWithdrawn, onRenewed } = this.#options;
    if (token !== undefined) {
      const verification = await verifyToken(token, userId, this.#options);
      if ('refusal' in verification) return { refused: verification.refusal };
      onRenewed(verification.session.expiresAt);
    }
    return (await findWithdrawn?.(userId, calls)) ?? {};
  }
}
