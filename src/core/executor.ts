import { checkArguments, parseArguments } from './arguments.js';
import { boundedWait } from './bounded-wait.js';
import { CallError, isCallError } from './call-error.js';
import { takeCall, type Call } from './call.js';
import { declarationsOf, whyUnavailable, type Declarations } from './declarations.js';
import type { Difference } from './evidence.js';
import { canonicalJson, type JsonObject } from './json.js';
import { DEFAULT_LIMITS, type Limits } from './limits.js';
import { defaultSettle, Observation, type Settle } from './observation.js';
import type { Policy } from './policy.js';
import type { ActionError, Execution } from './receipt.js';
import type { Registry } from './registry.js';
import type { Binding, Prepared, Ran } from './source.js';
import { WriteQueue } from './write-queue.js';
import { writeReceipt } from './write-receipt.js';

export interface ExecutorOptions {
  readonly registry: Registry;
  readonly policy: Policy;
  /** Awaited before each look at the page. Default `defaultSettle`. */
  readonly settle?: Settle;
  readonly limits?: Partial<Limits>;
  /** Gets what a handler threw. Its text may hold secrets, so the agent does not. */
  readonly onError?: (error: unknown, capability: string) => void;
}

export interface Executor {
  /** `args` is a JSON object as text. Pass on the surface's third argument. Never rejects. */
  execute(id: string, args?: string, call?: Call): Promise<Execution>;
}

interface Setting extends ExecutorOptions {
  readonly page: Declarations;
  readonly queue: WriteQueue;
  readonly limits: Limits;
}

/** One queue a registry, however many executors run its actions. */
const queues = new WeakMap<Registry, WriteQueue>();

export function createExecutor(options: ExecutorOptions): Executor {
  const { registry } = options;
  if (!queues.has(registry)) queues.set(registry, new WriteQueue());
  const setting: Setting = {
    ...options,
    page: declarationsOf(registry),
    queue: queues.get(registry)!,
    limits: { ...DEFAULT_LIMITS, ...options.limits },
  };
  return { execute: (id, args, call) => new Run(setting, id, takeCall(call, id)).toEnd(args) };
}

/** A script's read touches nothing, so it needs neither a turn nor evidence. */
const touchesPage = (binding: Binding): boolean => binding.effect !== 'read' || !!binding.derived;

/** All that the person was shown. */
const seal = ({ description, effect, confirm }: Binding, { args, target }: Prepared): string =>
  canonicalJson([description, effect, confirm, args, target]);

/** One call's way through the stages. */
class Run {
  readonly #setting: Setting;
  readonly #id: string;
  readonly #call: Call;
  #record: string | undefined;
  #started = false;
  #approval: Execution['approval'];
  #observation: Observation | undefined;

  constructor(setting: Setting, id: string, call: Call) {
    this.#setting = setting;
    this.#id = id;
    this.#call = call;
  }

  async toEnd(args: string | undefined): Promise<Execution> {
    let execution: Execution;
    try {
      execution = await this.#stages(args);
    } catch (error) {
      execution = this.#failure(error);
    }
    this.#observation?.stop('error' in execution && !execution.error?.unknown);
    this.#setting.queue.leave(this.#call);
    return this.#approval ? { ...execution, approval: this.#approval } : execution;
  }

  async #stages(args: string | undefined): Promise<Execution> {
    const { queue, limits } = this.#setting;
    const call = this.#call;
    call.check();
    let binding = this.#find();
    // The checks come after earlier writes, which may be what makes this one possible.
    if (touchesPage(binding)) await queue.enter(call, limits);

    call.enter('availability');
    binding = this.#findAvailable();
    call.enter('arguments');
    const input = await checkArguments(binding, parseArguments(args), this.#record);
    let prepared = binding.prepare(input, this.#record, call.allows);

    const asks = binding.confirm !== 'never';
    if (asks || call.claim) {
      const shown = asks && seal(binding, prepared);
      if (asks) await this.#approve(binding, prepared);
      await call.claim?.();
      call.enter('recheck');
      call.check();
      binding = this.#findAvailable();
      prepared = binding.prepare(input, this.#record, call.allows);
      if (shown !== (binding.confirm !== 'never' && seal(binding, prepared))) {
        throw new CallError(
          'APPROVAL_STALE',
          'The action or its target changed while it waited, so nothing ran. Describe the page and call again.',
        );
      }
    }
    return this.#perform(binding, prepared);
  }

  #find(): Binding {
    const { page } = this.#setting;
    page.sync();
    const found = page.resolve(this.#id);
    if (found && !found.binding.rows === (found.record === undefined)) {
      this.#record = found.record;
      return found.binding;
    }
    throw new CallError(
      'ACTION_NOT_FOUND',
      `The page has no action ${this.#id}. Describe it to see what it offers now.`,
    );
  }

  #findAvailable(): Binding {
    const { page } = this.#setting;
    page.sync();
    const binding = page.resolve(this.#id)?.binding;
    const reason = binding ? whyUnavailable(binding, this.#record) : 'it has left the page';
    if (binding && reason === undefined) return binding;
    throw new CallError(
      'ACTION_UNAVAILABLE',
      `${this.#id} is unavailable: ${reason}. Describe the page to see what it offers now.`,
    );
  }

  async #approve(binding: Binding, prepared: Prepared): Promise<void> {
    const { policy, queue, limits } = this.#setting;
    const call = this.#call;
    call.check();
    call.enter('approval');
    queue.leave(call);
    const { approved, ...approval } = await policy.check({
      id: binding.id,
      description: binding.description,
      effect: binding.effect,
      approval: binding.confirm === 'ask' ? 'ask' : 'always',
      // A copy, so that whoever shows the prompt cannot alter what runs.
      args: JSON.parse(JSON.stringify(prepared.args)) as JsonObject,
      record: prepared.target,
      session: call.session,
      signal: call.signal,
    });
    this.#approval = approval;
    if (!approved) {
      throw new CallError(
        'PERMISSION_DENIED',
        'The person denied this, so nothing ran. Ask them before you try again.',
      );
    }
    if (touchesPage(binding)) await queue.enter(call, limits);
  }

  async #perform(binding: Binding, prepared: Prepared): Promise<Execution> {
    const { page, limits, settle = defaultSettle } = this.#setting;
    const call = this.#call;
    if (touchesPage(binding) || binding.expect) {
      this.#observation = new Observation(page, call, binding, this.#record);
    }
    const running = prepared.run({
      get signal() {
        return call.signal;
      },
      session: call.session,
      start: () => {
        call.check();
        if (this.#started) return;
        this.#started = true;
        call.enter('handler');
      },
    });
    const ran: Ran =
      'then' in running
        ? await boundedWait(running, limits.handlerMs, () => this.#giveUp())
        : running;

    const settled = ran.navigatingTo
      ? undefined
      : await this.#observation?.settle(settle, limits, ran.form);
    if (settled?.error) return this.#failed(settled.error, settled);
    if (settled) call.enter('evidence');
    return {
      result: writeReceipt(this.#id, binding, ran, settled, limits),
      evidence: settled?.evidence,
    };
  }

  #giveUp(): CallError {
    const { handlerMs } = this.#setting.limits;
    const error = new CallError('HANDLER_TIMEOUT', `The handler took over ${handlerMs} ms.`);
    this.#call.abort(error);
    return error;
  }

  #failure(thrown: unknown): Execution {
    let error: ActionError;
    if (isCallError(thrown)) {
      const { code, message } = thrown;
      error = { code, message, ...(code === 'HANDLER_TIMEOUT' && { unknown: true }) };
    } else {
      error = {
        code: 'EXECUTION_FAILED',
        message: "The page's code threw an error, which its author can read on the page.",
      };
    }
    try {
      if (!isCallError(thrown)) this.#setting.onError?.(thrown, this.#call.capability);
      return this.#failed(error, this.#observation?.difference());
    } catch {
      // Reading the page may be the very thing that threw.
      return this.#failed(error);
    }
  }

  #failed(error: ActionError, difference?: Difference): Execution {
    const observed = difference?.changed.observed ? difference : undefined;
    return {
      error: {
        ...error,
        ...(this.#started && {
          message: `${error.message} The action had started: check the page before you repeat it.`,
          started: true,
        }),
        ...(observed && { changed: observed.changed }),
      },
      evidence: observed?.evidence,
    };
  }
}
