import type { Dispose } from '../../src/core/action.js';
import type { ApprovalRequest, Decision } from '../../src/core/approval.js';
import { openPrompt, type Prompt } from '../shared/prompt.js';
import { markHiddenTab, whenNotTyping } from './attention.js';
import { approvalView } from './view.js';
import { defaultWords, type ApprovalWords } from './words.js';

const DEFAULT_SECONDS = 120;
const MAX_SECONDS = 86_400;

export interface ApprovalHost {
  readonly shadowRoot: ShadowRoot | null;
  readonly timeout: number;
  readonly words?: Partial<ApprovalWords>;
  readonly verify?: (request: ApprovalRequest) => boolean | Promise<boolean>;
}

export interface ApprovalQueue {
  ask(request: ApprovalRequest): Promise<Decision>;
  denyAll(): void;
}

interface Question {
  readonly request: ApprovalRequest;
  readonly deadline: number;
  settle(decision: boolean | 'always' | 'expired', method?: string): void;
}

/** Shows requests one at a time, oldest first. The surface bounds how many may wait. */
export function createApprovalQueue(host: ApprovalHost): ApprovalQueue {
  const questions: Question[] = [];
  let prompt: Prompt | undefined;
  let stopWaiting: Dispose | undefined;
  let unmarkTab: Dispose | undefined;

  const words = (): ApprovalWords => ({ ...defaultWords, ...host.words });

  function show(question: Question): void {
    const { request, deadline } = question;
    let verifying = false;
    let unverified = false;

    async function approve(decision: true | 'always', method: string): Promise<void> {
      if (host.verify) {
        verifying = true;
        unverified = false;
        prompt?.update();
        try {
          // Called within the gesture, which WebAuthn needs. Nothing but `true` is proof.
          unverified = ((await host.verify(request)) as unknown) !== true;
        } catch {
          unverified = true;
        }
        verifying = false;
        if (unverified) return prompt?.update();
        method += '+verified';
      }
      // Timers stand still while a machine sleeps, and the clock does not.
      if (Date.now() < deadline) question.settle(decision, method);
      else question.settle('expired');
    }

    prompt = openPrompt(host.shadowRoot!, {
      content: (armed) =>
        approvalView({
          request,
          words: words(),
          secondsLeft: Math.max(0, Math.round((deadline - Date.now()) / 1000)),
          waiting: questions.length - 1,
          armed: armed && !verifying,
          unverified,
        }),
      answer(value, method) {
        if (value === 'no') question.settle(false, method);
        else if (!verifying) void approve(value === 'always' ? value : true, method);
      },
    });
  }

  function remove(question: Question): void {
    const index = questions.indexOf(question);
    if (index < 0) return;
    questions.splice(index, 1);
    if (!index && prompt) {
      prompt.close();
      prompt = undefined;
      if (questions[0]) show(questions[0]);
    }
    prompt?.update();
    if (questions.length) return;
    stopWaiting?.();
    unmarkTab?.();
  }

  return {
    ask: (request) =>
      new Promise((resolve) => {
        const ms =
          1000 * (host.timeout > 0 ? Math.min(host.timeout, MAX_SECONDS) : DEFAULT_SECONDS);
        const timer = setTimeout(() => question.settle('expired'), ms);
        const withdraw = (): void => question.settle(false);
        const question: Question = {
          request,
          deadline: Date.now() + ms,
          settle(decision, method) {
            clearTimeout(timer);
            request.signal.removeEventListener('abort', withdraw);
            resolve(method ? { decision, method } : { decision });
            remove(question);
          },
        };
        if (request.signal.aborted) return withdraw();
        request.signal.addEventListener('abort', withdraw);
        if (questions.push(question) > 1) return prompt?.update();
        unmarkTab = markHiddenTab(words().title);
        stopWaiting = whenNotTyping(() => show(questions[0]!));
      }),
    denyAll() {
      // Newest first, so that none is shown on the way.
      while (questions.length) questions.at(-1)!.settle(false, 'removed');
    },
  };
}
