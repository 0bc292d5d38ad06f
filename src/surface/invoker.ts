import { CallError } from '../core/call-error.js';
import { handOver } from '../core/call.js';
import type { Declarations } from '../core/declarations.js';
import type { JsonObject } from '../core/json.js';
import type { Limits } from '../core/limits.js';
import type { Execution } from '../core/receipt.js';
import { notExposed, requireScope, type Access } from './access.js';
import type { Describer } from './describe.js';
import { failureFrom, readInput, readName, readWait } from './envelope.js';
import type { Exchange } from './exchange.js';
import { createReplayGuard, type ReplayGuard } from './guards.js';
import { readInvocation, type Invocation } from './invocation.js';
import { createMemoryOutcomes } from '../outcomes/memory-store.js';
import { OpenCall } from './open-call.js';
import type { SurfaceOptions } from './options.js';
import { keyConflict, outcomeId, OutcomeRecord, recall } from '../outcomes/record.js';
import type { StoredOutcome } from '../outcomes/store.js';
import type { ActionResult, InvokeResponse } from '../protocol/envelopes.js';

/** An open call, with what its outcome will be filed under. */
interface Filed {
  readonly call: OpenCall;
  readonly invocation: Invocation;
  readonly exchange: Exchange;
  /** Its own outcome id, then those of the unkeyed retries that joined it. */
  readonly ids: [string, ...string[]];

  claimed?: boolean;
  /** It may have had an effect, or was denied: a retry must not run. */
  final?: boolean;
  /** The outcome of an earlier call under its key. */
  earlier?: StoredOutcome;
}

/** Unkeyed retries that may join one prompt. */
const MAX_JOINED = 64;

/** Runs each invocation at most once, and answers for it afterwards. */
export class Invoker {
  readonly #page: Declarations;
  readonly #options: SurfaceOptions;
  readonly #limits: Limits;
  readonly #describer: Describer;
  readonly #record: OutcomeRecord;
  readonly #replay: ReplayGuard | undefined;
  readonly #open = new Set<Filed>();
  /** Settles when all earlier writes are past their look-ups, so that writes keep their order. */
  #admitted = Promise.resolve();

  constructor(page: Declarations, options: SurfaceOptions, limits: Limits, describer: Describer) {
    const { replay = true, outcomes = createMemoryOutcomes() } = options;
    this.#page = page;
    this.#options = options;
    this.#limits = limits;
    this.#describer = describer;
    this.#record = new OutcomeRecord(outcomes);
    if (replay) this.#replay = createReplayGuard(replay === true ? {} : replay, limits.requestIds);
  }

  calls(): OpenCall[] {
    return [...this.#open].map(({ call }) => call);
  }

  invoke(envelope: JsonObject, exchange: Exchange, access: Access): Promise<InvokeResponse> {
    const wait = readWait(envelope);
    const invocation = readInvocation(this.#page, envelope, exchange, access, this.#limits);
    const { key } = invocation;
    const id = outcomeId(
      this.#options.app,
      access.session,
      key ? { key } : { request: exchange.id },
    );
    exchange.enter('replay');
    const first = key ? this.#find(id) : this.#abandonedTwin(invocation, access);
    if (first) return this.#rejoin(first, id, invocation, exchange, wait);

    const { openCalls } = this.#limits;
    if (this.#open.size >= openCalls) {
      throw new CallError('QUEUE_FULL', `${openCalls} calls are open already. Call again later.`);
    }
    const call = new OpenCall(invocation, exchange, access);
    const answer = call.join(exchange.caller, wait);
    void this.#run({ call, invocation, exchange, ids: [id] });
    return answer;
  }

  async lookUp(envelope: JsonObject, exchange: Exchange, access: Access): Promise<InvokeResponse> {
    const { key, request } = readInput(envelope.input);
    const wait = readWait(envelope);
    const name =
      key === undefined ? { request: readName(request, 'request') } : { key: readName(key, 'key') };
    const id = outcomeId(this.#options.app, access.session, name);
    exchange.enter('replay');
    const open = this.#find(id)?.call;
    if (open) {
      requireScope(access, open.capability, open.record);
      return open.join(exchange.caller, wait);
    }
    const stored = await this.#record.find(id);
    if (stored && !access.allows(stored.capability)) throw notExposed('That call');
    if (stored) return recall(stored);
    throw new CallError(
      'OUTCOME_NOT_FOUND',
      'The page has no record of this call: it never arrived, was lost in a reload, or has expired. Check the page before you repeat it.',
    );
  }

  #find(id: string): Filed | undefined {
    return [...this.#open].find(({ ids }) => ids.includes(id));
  }

  /** The same request from the same agent, whose prompt is open though nobody waits for it. */
  #abandonedTwin(retry: Invocation, { session }: Access): Filed | undefined {
    for (const filed of this.#open) {
      const { call, invocation, ids } = filed;
      if (
        call.stage === 'approval' &&
        call.unattended &&
        ids.length <= MAX_JOINED &&
        call.session?.agentId === session?.agentId &&
        call.session?.userId === session?.userId &&
        invocation.digest() === retry.digest()
      ) {
        return filed;
      }
    }
    return undefined;
  }

  async #rejoin(
    first: Filed,
    id: string,
    retry: Invocation,
    exchange: Exchange,
    wait: number | undefined,
  ): Promise<InvokeResponse> {
    if (first.invocation.digest() !== retry.digest()) throw keyConflict();
    if (!retry.key) {
      await this.#replay?.(exchange.session, exchange.id, retry.isRead);
      first.ids.push(id);
    }
    const response = await first.call.join(exchange.caller, wait);
    return response.ok && !('pending' in response.result)
      ? { ...response, replayed: true }
      : response;
  }

  async #run(filed: Filed): Promise<void> {
    const { call, invocation, exchange } = filed;
    this.#open.add(filed);
    let response: InvokeResponse | undefined;
    try {
      await this.#admitInOrder(filed);
      if (!filed.earlier) response = await this.#execute(filed);
      if (filed.earlier && filed.earlier.fingerprint !== invocation.digest()) throw keyConflict();
      response = filed.earlier ? recall(filed.earlier) : response!;
    } catch (error) {
      response = failureFrom(exchange.id, error);
    }
    if (!filed.earlier && (invocation.key || !invocation.isRead || call.outlived)) {
      // The answer is true even if it cannot be kept. A later look-up then says `unknown`.
      await this.#file(filed, response).catch(() => {});
    }
    this.#open.delete(filed);
    call.end(response);
    if (call.outlived) exchange.report({ ...response, id: exchange.id });
  }

  #admitInOrder(filed: Filed): Promise<unknown> {
    const own = this.#admit(filed);
    if (filed.invocation.isRead) return own;
    const both = [this.#admitted, own];
    this.#admitted = Promise.allSettled(both).then(() => {});
    return Promise.all(both);
  }

  async #admit(filed: Filed): Promise<void> {
    const { invocation, exchange, ids } = filed;
    if (invocation.key) filed.earlier = await this.#record.standing(ids[0]);
    if (filed.earlier) return;
    if (invocation.fault) {
      exchange.enter('allowlist');
      throw invocation.fault;
    }
    await this.#replay?.(exchange.session, exchange.id, invocation.isRead);
  }

  #entry({ invocation, ids }: Filed, id = ids[0]): StoredOutcome {
    const keyed = !!invocation.key && id === ids[0];
    return this.#record.entry(id, keyed, invocation.capability, invocation.digest());
  }

  async #execute(filed: Filed): Promise<InvokeResponse> {
    const { call, invocation, exchange } = filed;
    const { capability, record, args, key } = invocation;
    let claim: Promise<void> | undefined;
    if (key) {
      call.claim = () =>
        (claim ??= this.#record.claim(this.#entry(filed)).then((earlier) => {
          // Another tab was first. Its outcome replaces the failure that this causes.
          if ((filed.earlier = earlier)) throw keyConflict();
          filed.claimed = true;
        }));
    }
    // Until an executor says otherwise, it may have had an effect.
    filed.final = true;
    const target = record === undefined ? capability : `${capability}:${record}`;
    const running = handOver(call, () => this.#options.execute(target, args, call));
    if (!call.taken) {
      call.started = true;
      call.claim?.().catch(() => {});
    }
    const execution = await running;
    const { evidence, approval } = execution;
    const error = 'error' in execution ? execution.error : undefined;
    const denied = approval && error?.code === 'PERMISSION_DENIED';
    filed.final = !error || !!error.started || !call.taken;
    // The same key gets the same denial, rather than a second prompt.
    if (denied && key)
      await call.claim?.().then(
        () => (filed.final = true),
        () => {},
      );
    Object.assign(exchange, { approval, rows: evidence?.rows });
    const after =
      evidence && call.taken ? this.#describer.after(call.session, evidence) : undefined;
    return { ...call.respond(resultOf(execution, call.taken)), ...(after && { after }) };
  }

  async #file(filed: Filed, response: InvokeResponse): Promise<void> {
    for (const id of filed.ids) {
      const entry = this.#entry(filed, id);
      if (filed.final) this.#record.keep(entry, response);
      else await this.#record.keepAttempt(entry, response, !!filed.claimed && entry.keyed);
    }
  }
}

/** An executor that never saw the call did not know its scope, so its evidence stays behind. */
function resultOf(execution: Execution, scoped: boolean): ActionResult {
  const bound = <Part extends { changed?: { observed: boolean } }>(part: Part): Part =>
    scoped || !part.changed ? part : { ...part, changed: { observed: part.changed.observed } };
  return 'error' in execution
    ? { error: bound(execution.error) }
    : { result: bound(execution.result) };
}
