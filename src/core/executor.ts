import { checkArguments, parseArguments } from './arguments.js';
import { coreError, isCallError } from './call-error.js';
import { takeCall, type Call } from './call.js';
import { declarationsOf, whyUnavailable, type Declarations } from './declarations.js';
import { canonicalJson, type JsonObject } from './json.js';
import { DEFAULT_LIMITS, type Limits } from './limits.js';
import type { Settle } from './observation.js';
import type { Policy } from './policy.js';
import type { Execution } from './receipt.js';
import type { Registry } from './registry.js';
import { runSteps, touchesPage } from './run-steps.js';
import type { Binding, Prepared } from './source.js';
import { toFailure } from './to-execution.js';
import { WriteQueue } from './write-queue.js';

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
  return { execute: (id, args, call) => execute(setting, takeCall(call, id), id, args) };
}

async function execute(
  setting: Setting,
  call: Call,
  id: string,
  args: string | undefined,
): Promise<Execution> {
  let execution: Execution;
  try {
    const { binding, record } = await makeReady(setting, call, id, args);
    execution = await runSteps(setting, call, binding, record);
  } catch (thrown) {
    execution = toFailure(thrown, false);
    try {
      if (!isCallError(thrown)) setting.onError?.(thrown, call.capability);
    } catch {
      // The call must still be answered.
    }
  }
  setting.queue.leave(call);
  return call.approval ? { ...execution, approval: call.approval } : execution;
}

/** All that the person was shown. */
const seal = ({ description, effect, confirm }: Binding, { args, target }: Prepared): string =>
  canonicalJson([description, effect, confirm, args, target]);

/** Takes a call from `admitted` to where its steps may start. */
async function makeReady(
  setting: Setting,
  call: Call,
  id: string,
  args: string | undefined,
): Promise<{ binding: Binding; record?: string }> {
  const { page, queue, limits } = setting;
  call.check();
  const { binding: first, record } = find(page, id);
  // The checks come after earlier writes, which may be what makes this one possible.
  if (touchesPage(first)) await queue.enter(call, limits);

  call.enter('availability');
  let binding = findAvailable(page, id, record);
  call.enter('arguments');
  const input = await checkArguments(binding, parseArguments(args), record);
  let prepared = binding.prepare(input, record, call.allows);
  call.steps = prepared.steps;
  call.advance('prepared');

  const asks = binding.confirm !== 'never';
  if (!asks && !call.claim) return { binding, record };
  const shown = asks && seal(binding, prepared);
  if (asks) await approve(setting, call, binding, prepared);
  await call.claim?.();

  call.enter('recheck');
  call.check();
  binding = findAvailable(page, id, record);
  prepared = binding.prepare(input, record, call.allows);
  if (shown !== (binding.confirm !== 'never' && seal(binding, prepared))) {
    throw coreError(
      'APPROVAL_STALE',
      'The action or its target changed while it waited, so nothing ran. Describe the page and call again.',
    );
  }
  call.steps = prepared.steps;
  return { binding, record };
}

function find(page: Declarations, id: string): { binding: Binding; record?: string } {
  page.sync();
  const found = page.resolve(id);
  if (found && !found.binding.rows === (found.record === undefined)) return found;
  throw coreError(
    'ACTION_NOT_FOUND',
    `The page has no action ${id}. Describe it to see what it offers now.`,
  );
}

function findAvailable(page: Declarations, id: string, record: string | undefined): Binding {
  page.sync();
  const binding = page.resolve(id)?.binding;
  const reason = binding ? whyUnavailable(binding, record) : 'it has left the page';
  if (binding && reason === undefined) return binding;
  throw coreError(
    'ACTION_UNAVAILABLE',
    `${id} is unavailable: ${reason}. Describe the page to see what it offers now.`,
  );
}

async function approve(
  { policy, queue, limits }: Setting,
  call: Call,
  binding: Binding,
  prepared: Prepared,
): Promise<void> {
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
  call.approval = approval;
  if (!approved) {
    throw coreError(
      'PERMISSION_DENIED',
      'The person denied this, so nothing ran. Ask them before you try again.',
    );
  }
  call.advance('approved');
  if (touchesPage(binding)) await queue.enter(call, limits);
}
