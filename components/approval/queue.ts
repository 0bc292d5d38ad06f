import type { Dispose } from '../../src/core/action.js';
import type { ApprovalRequest, Decision } from '../../src/core/approval.js';
import { personAt } from '../../src/markup/person.js';
import { noteOf } from '../connection/note.js';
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
  /** Its latest refresh, which must end before another starts. */
  refreshing?: ReturnType<NonNullable<ApprovalRequest['refresh']>>;
  settle(decision: boolean | 'always' | 'expired', method?: string): void;
}

/** Shows requests one at a time, oldest first. The surface bounds how many may wait. */
export function createApprovalQueue(
  host: ApprovalHost,
  surfaceOf: () => HTMLElement | undefined,
): ApprovalQueue {
  const questions: Question[] = [];
  let prompt: Prompt | undefined;
  /** The one that is on screen, or on its way there. */
  let current: Question | undefined;
  let turn: AbortController | undefined;
  let note: ReturnType<typeof noteOf> | undefined;
  let unmarkTab: Dispose | undefined;

  const words = (): ApprovalWords => ({ ...defaultWords, ...host.words });

  /** Closes the prompt, if one is open, and starts on the question that is due. */
  function advance(): void {
    turn?.abort();
    note?.standAside(false);
    prompt?.close();
    prompt = undefined;
    // A request with no `refresh` goes first: its call already has its turn among the writes, and
    // any other request's refresh would wait for that call.
    const question = (current = questions.find(({ request }) => !request.refresh) ?? questions[0]);
    if (!question) return unmarkTab?.();
    const { signal } = (turn = new AbortController());
    addEventListener('pling-status', () => prompt?.update(), { signal, capture: true });
    whenNotTyping(() => {
      if (question.request.refresh) void showRefreshed(question, signal);
      else show(question, question.request);
    }, signal);
  }

  async function showRefreshed(question: Question, signal: AbortSignal): Promise<void> {
    const { request } = question;
    // A call that was just approved needs this moment to take its place among the writes.
    await new Promise((resolve) => setTimeout(resolve));
    await question.refreshing;
    if (signal.aborted) return;
    const fresh = await (question.refreshing = request.refresh!());
    if (signal.aborted) return;
    if (personAt(window).typingMs) advance();
    else show(question, { ...fresh, signal: request.signal });
  }

  function show(question: Question, request: ApprovalRequest): void {
    const { deadline } = question;
    let verifying = false;
    let unverified = false;
    const isOffline = (): boolean => !!request.isOffline?.();

    async function approve(decision: true | 'always', method: string): Promise<void> {
      if (isOffline()) return prompt?.update();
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

    const surface = surfaceOf();
    note = surface && noteOf(surface);
    prompt = openPrompt(host.shadowRoot!, {
      content: (armed, unread) =>
        approvalView({
          request,
          words: words(),
          secondsLeft: Math.max(0, Math.round((deadline - Date.now()) / 1000)),
          waiting: questions.length - 1,
          armed: armed && !unread && !verifying && !isOffline(),
          offline: isOffline(),
          unread,
          unverified,
          link: note?.link,
        }),
      answer(value, method) {
        if (value === 'no') question.settle(false, method);
        else if (value === 'leave') note?.disconnect();
        else if (!verifying) void approve(value === 'always' ? value : true, method);
      },
      stepAside(typing) {
        if (typing) personAt(window).noteKey();
        advance();
      },
    });
    note?.standAside(true);
  }

  function remove(question: Question): void {
    const index = questions.indexOf(question);
    if (index < 0) return;
    questions.splice(index, 1);
    if (question === current) advance();
    else prompt?.update();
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
        if (questions.push(question) === 1) unmarkTab = markHiddenTab(words().title);
        if (prompt) prompt.update();
        else if (!current || !request.refresh) advance();
      }),
    denyAll() {
      // All leave the queue first, so that none is shown on the way.
      for (const question of questions.splice(0)) question.settle(false, 'removed');
      advance();
    },
  };
}
