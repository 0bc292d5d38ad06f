import { checkArguments, parseArguments } from './arguments.js';
import { prepareBatch } from './batch.js';
import { coreError, isCallError } from './call-error.js';
import { Call, takeCall } from './call.js';
import { Consent, stale, toOffer } from './consent.js';
import { declarationsOf, whyUnavailable, type Declarations } from './declarations.js';
import type { Diagnostic } from './diagnostic.js';
import { isObject, type JsonObject } from './json.js';
import { DEFAULT_LIMITS, type Limits } from './limits.js';
import { nextTask } from './next-task.js';
import type { Settle } from './observation.js';
import { findElsewhere, outOfUse, unavailable } from './out-of-use.js';
import type { Policy } from './policy.js';
import { readPreview } from './preview.js';
import type { Offer, Proposal } from './proposal.js';
import type { Execution } from './receipt.js';
import type { Registry } from './registry.js';
import { runSteps, touchesPage } from './run-steps.js';
import type { Binding } from './source.js';
import { toFailure } from './to-execution.js';
import { queueOf, type WriteQueue } from './write-queue.js';

export interface ExecutorOptions {
  readonly registry: Registry;
  readonly policy: Policy;
  /** Awaited before each look at the page. Default `defaultSettle`. */
  readonly settle?: Settle;
  readonly limits?: Partial<Limits>;
  /** Gets what a handler threw. Its text may hold secrets, so the agent does not. */
  readonly onError?: (error: unknown, capability: string) => void;
  /** @internal Told of a mistake that only a call brings to light. */
  readonly report?: (diagnostic: Diagnostic) => void;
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

/** How often a call asks before it starts, when the person goes on typing in its form. */
const MAX_PROMPTS = 4;

export function createExecutor(options: ExecutorOptions): Executor {
  const { registry } = options;
  const setting: Setting = {
    ...options,
    page: declarationsOf(registry),
    queue: queueOf(registry),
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
    const consent = new Consent(setting.policy, call);
    const { binding, record } = await makeReady(setting, call, consent, id, args);
    execution = await runSteps(setting, call, binding, record, consent);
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

/** Takes a call from `admitted` to where its steps may start. */
async function makeReady(
  setting: Setting,
  call: Call,
  consent: Consent,
  id: string,
  args: string | undefined,
): Promise<{ binding: Binding; record?: string }> {
  const { page, queue, limits } = setting;
  call.check();
  const { binding: first, record } = find(page, call, id);
  const { records } = call;
  let binding = first;
  const takesTurn = touchesPage(binding);
  const previews = !!binding.preview && binding.confirm !== 'never';
  const person = binding.watchPerson?.(record ?? records?.[0]);
  let input: JsonObject;
  let preview: string | undefined;

  function awaitPause(waiter: Call): Promise<void> | undefined {
    const pause = person?.whenPaused(() => call.signal);
    if (pause) waiter.enter('queue');
    return pause;
  }

  function prepare(): Offer {
    person?.check();
    const prepared = records
      ? prepareBatch(page, binding, input, records, call.allows, limits.expectMs)
      : binding.prepare(input, record, call.allows);
    call.steps = prepared.steps;
    const context = handlerContext(page, binding, prepared);
    return (call.offer = toOffer(binding, { ...prepared, ...context, preview }));
  }

  async function askPreview(): Promise<void> {
    preview = await readPreview(setting, call, binding, input);
  }

  /** A prompt that waited its turn must show the page as earlier writes have left it. */
  async function reread(): Promise<Offer> {
    const place = new Call(id);
    try {
      // The call whose prompt has just been approved goes first.
      await nextTask();
      await awaitPause(place);
      await queue.enter(place, limits);
    } catch {
      // The recheck after the answer still guards it.
    }
    queue.leave(place);
    if (previews) await askPreview();
    binding = findAvailable(page, call, id, record);
    return prepare();
  }

  try {
    // The checks come after earlier writes, which may be what makes this one possible.
    if (takesTurn) await queue.enter(call, limits);
    if (person) await awaitPause(call);
    call.enter('availability');
    person?.check();
    binding = findAvailable(page, call, id, record);
    call.enter('arguments');
    input = await checkArguments(
      binding,
      parseArguments(args),
      record ?? records?.[0],
      call.allows,
      setting.report,
    );
    if (previews) await askPreview();
    let offer = prepare();
    call.advance('prepared');
    const vouching = call.vouch();
    if (consent.covers(offer) && !call.claim && !vouching) return { binding, record };
    await vouching;

    for (let round = 1; ; round++) {
      if (!consent.covers(offer)) {
        queue.leave(call);
        await consent.ask(offer, reread);
        if (takesTurn) await queue.enter(call, limits);
      }
      // Vouch before claiming the key, since a page that dies after the claim leaves the call
      // unknown.
      await call.vouch();
      await call.claim?.();
      if (previews) await askPreview();
      for (let wait; (wait = call.vouch() ?? awaitPause(call));) await wait;
      call.enter('recheck');
      call.check();
      binding = findAvailable(page, call, id, record);
      offer = prepare();
      if (consent.covers(offer)) return { binding, record };
      if (round === MAX_PROMPTS || !consent.mayAsk(offer)) throw stale();
    }
  } finally {
    person?.stop();
  }
}

/** A handler may act on the ticked rows, and one with no arguments on whatever the page shows. */
function handlerContext(
  page: Declarations,
  binding: Binding,
  { args }: Proposal,
): Partial<Proposal> {
  // One that is told its `record` acts on that alone, as a row action does.
  const namesRow = isObject(args) && 'record' in args;
  if (binding.derived || binding.confirm === 'never' || namesRow) return {};
  const place = Object.keys(args ?? {}).length ? undefined : page.page?.().path;
  return { ...page.ticks?.(), hidden: {}, place };
}

function find(page: Declarations, call: Call, id: string): { binding: Binding; record?: string } {
  page.sync();
  const found = page.resolve(id);
  if (found && !found.binding.rows === ((found.record ?? call.records) === undefined)) return found;
  const elsewhere = !found && findElsewhere(page, call.allows, id);
  if (elsewhere) throw unavailable(elsewhere);
  throw coreError(
    'ACTION_NOT_FOUND',
    `The page has no action ${id}. Describe it to see what it offers now.`,
  );
}

function findAvailable(page: Declarations, call: Call, id: string, record?: string): Binding {
  page.sync();
  const binding = page.resolve(id)?.binding;
  if (!binding) throw unavailable({ id, reason: 'it has left the page' });
  for (const row of call.records ?? [record]) {
    const reason = whyUnavailable(binding, row);
    if (reason === undefined) continue;
    // A row that is unavailable gets no `via`, since no other screen would bring it back.
    if (row !== undefined) throw unavailable({ id: `${binding.id}:${row}`, reason });
    throw unavailable(outOfUse(page, call.allows, [{ id, description: '', reason }])[0]!);
  }
  return binding;
}
