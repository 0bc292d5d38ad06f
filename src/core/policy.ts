import type { ApprovalRequest, Confirm } from './approval.js';
import { setBounded } from './bounded-map.js';
import { boundedWait } from './bounded-wait.js';
import { coreError, type CallError } from './call-error.js';
import { DEFAULT_LIMITS, type Limits } from './limits.js';
import { sessionKey } from './session.js';

export interface Ruling {
  readonly approved: boolean;
  readonly id: string;
  readonly method?: string;
}

/** Decides whether an action that needs approval may run. */
export interface Policy {
  /** Rejects with a `CallError` when nobody decided. */
  check(request: ApprovalRequest): Promise<Ruling>;
}

/** Past this many "allow for this session" grants, the oldest is asked for again. */
const MAX_GRANTS = 1000;

const expired = (): CallError =>
  coreError(
    'APPROVAL_EXPIRED',
    'Nobody answered the prompt in time, so nothing ran. Ask the person, then call again.',
  );

export function noApprover(): CallError {
  return coreError(
    'PERMISSION_DENIED',
    'This needs approval, and the page has no way to ask. Its author must add <pling-approval> or set `confirm`.',
  );
}

export function createPolicy(confirm?: Confirm | null, limits?: Partial<Limits>): Policy {
  const { waitingApprovals, approvalMs } = { ...DEFAULT_LIMITS, ...limits };
  const grants = new Map<string, string>();
  const prefix = Date.now().toString(36);
  let asked = 0;
  let waiting = 0;

  async function ask(request: ApprovalRequest): Promise<Awaited<ReturnType<Confirm>>> {
    if (!confirm) throw noApprover();
    if (waiting >= waitingApprovals) {
      throw coreError(
        'APPROVAL_QUEUE_FULL',
        `${waitingApprovals} prompts are waiting already. Call again when the person has answered.`,
      );
    }
    const prompt = new AbortController();
    waiting++;
    try {
      const answer = confirm({ ...request, signal: prompt.signal });
      return await boundedWait(answer, approvalMs, expired, request.signal);
    } catch (error) {
      prompt.abort(error);
      throw error;
    } finally {
      waiting--;
    }
  }

  return {
    async check(request) {
      const grant = sessionKey(request.session) + request.effect + request.id;
      const mayRemember = request.approval === 'ask';
      const granted = mayRemember && grants.get(grant);
      if (granted) return { approved: true, id: granted, method: 'remembered' };

      const answer = await ask(request);
      const { decision, method } =
        answer && typeof answer === 'object' ? answer : { decision: answer, method: undefined };
      if (decision === 'expired') throw expired();
      const id = `ap_${prefix}_${++asked}`;
      const remember = mayRemember && decision === 'always';
      if (remember) setBounded(grants, grant, id, MAX_GRANTS);
      return { approved: remember || decision === true, id, method };
    },
  };
}
