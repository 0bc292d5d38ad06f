import { handOver, isTaken } from '../core/call.js';
import type { Declarations } from '../core/declarations.js';
import type { JsonObject } from '../core/json.js';
import type { Limits } from '../core/limits.js';
import type { Execution } from '../core/receipt.js';
import { keyConflict, outcomeId, recall } from '../outcomes/record.js';
import type { StoredOutcome } from '../outcomes/store.js';
import { codedError } from '../protocol/coded-error.js';
import type { InvokeResponse } from '../protocol/envelopes.js';
import { notExposed, type Access } from './access.js';
import type { CallBook } from './call-book.js';
import type { Describer } from './describe.js';
import { failureFrom, readInput, readName, readWait } from './envelope.js';
import type { Exchange } from './exchange.js';
import { createReplayGuard, type ReplayGuard } from './guards.js';
import { readInvocation, type Invocation } from './invocation.js';
import type { SurfaceOptions } from './options.js';
import { resultOf } from './results.js';
import { requireCall, retell, withinSessions } from './retell.js';
import { SurfaceCall } from './surface-call.js';

/** Retries with no key whose request ids are filed with the call that they joined. */
const MAX_JOINED = 64;

/** How long a call waits for another's steps to come back from the screen that they went to. */
const RETURN_MS = 20_000;

/** How a call came to its response, which decides what the record keeps of it. */
interface Ending {
  readonly response: InvokeResponse;
  /** `final` may have had an effect, or was denied, so a retry must not run. */
  readonly kind: 'final' | 'attempt' | 'earlier';
  readonly later?: Execution['later'];
}

/** Runs each invocation at most once, and answers for it afterwards. */
export class Invoker {
  /** This surface's calls that have not settled. */
  readonly open = new Set<SurfaceCall>();
  readonly #page: Declarations;
  readonly #options: SurfaceOptions;
  readonly #limits: Limits;
  readonly #describer: Describer;
  readonly #book: CallBook;
  readonly #replay: ReplayGuard | undefined;
  /** Settles when all earlier writes are past their look-ups, so that writes keep their order. */
  #admitted = Promise.resolve();

  constructor(
    page: Declarations,
    options: SurfaceOptions,
    limits: Limits,
    describer: Describer,
    book: CallBook,
  ) {
    const { replay = true } = options;
    this.#page = page;
    this.#options = options;
    this.#limits = limits;
    this.#describer = describer;
    this.#book = book;
    if (replay) this.#replay = createReplayGuard(replay === true ? {} : replay, limits.requestIds);
  }

  invoke(
    envelope: JsonObject,
    exchange: Exchange,
    access: Access,
    waitedMs?: number,
  ): Promise<InvokeResponse> {
    const most = readWait(envelope);
    const wait = most && Math.max(0, most - (waitedMs ?? 0));
    const invocation = readInvocation(this.#page, envelope, exchange, access, this.#limits);
    const { key, isRead } = invocation;
    const id = outcomeId(exchange.app, access.session, key ? { key } : { request: exchange.id });
    const twin =
      key || isRead
        ? undefined
        : outcomeId(exchange.app, access.session, { request: invocation.digest() });
    if (!invocation.isExposed) return this.#recallCrossed(id, twin, invocation, exchange, wait);
    exchange.enter('replay');
    const first = this.#findFirst(id, twin, invocation);
    if (first) return this.#rejoin(first, id, invocation, exchange, wait);
    const lost = twin && this.#book.unanswered.findLost(twin);
    if (lost) return this.#answerAgain(lost, id, invocation, exchange);

    // Its action may be gone only for as long as another call's steps are on another screen.
    const isAbsent = waitedMs === undefined && !this.#page.resolve(invocation.capability);
    const away = isAbsent && [...this.open].find(({ position }) => position?.names);
    if (away) {
      const since = Date.now();
      return exchange
        .hold(away.whenSettled(Math.min(wait ?? Infinity, RETURN_MS)))
        .then(() => this.invoke(envelope, exchange, exchange.admit(), Date.now() - since));
    }

    const { openCalls } = this.#limits;
    if (this.open.size >= openCalls) {
      throw codedError('QUEUE_FULL', `${openCalls} calls are open already. Call again later.`);
    }
    const call = new SurfaceCall(this.#page, invocation, exchange, access, { id, twin });
    call.recordLimit = this.#options.recordLimit;
    call.onStart = () => this.#tellWrite(call);
    const answer = this.#join(call, exchange, wait);
    void this.#run(call);
    return answer;
  }

  async lookUp(envelope: JsonObject, exchange: Exchange, access: Access): Promise<InvokeResponse> {
    const book = this.#book;
    const { key, request } = readInput(envelope.input);
    const wait = readWait(envelope);
    const name =
      key === undefined ? { request: readName(request, 'request') } : { key: readName(key, 'key') };
    const id = outcomeId(exchange.app, access.session, name);
    exchange.enter('replay');
    const open = book.findOpen(({ ids }) => ids.includes(id));
    if (open) return this.#join(open, exchange, wait);
    const stored = await book.record.find(id);
    if (!stored) {
      throw codedError(
        'OUTCOME_NOT_FOUND',
        'The page has no record of this call: it never arrived, was lost in a reload, or has expired. Check the page before you repeat it.',
      );
    }
    const response = this.#retell(recall(stored), stored, exchange);
    if (key === undefined) book.unanswered.tell(id, exchange.caller);
    if (book.arrived?.id === id) exchange.hear(book.arrived.heard, book.arrived.decided);
    return response;
  }

  /** The open call that this one is a retry of. */
  #findFirst(id: string, twin: string | undefined, { key }: Invocation): SurfaceCall | undefined {
    if (key) return this.#book.findOpen(({ ids }) => ids[0] === id);
    return twin ? this.#book.findOpen((call) => call.twin === twin && call.awaitsRetry) : undefined;
  }

  /** The page that a call loaded answers its retries, though it may not expose that action. */
  async #recallCrossed(
    id: string,
    twin: string | undefined,
    retry: Invocation,
    exchange: Exchange,
    wait: number | undefined,
  ): Promise<InvokeResponse> {
    const first = this.#findFirst(id, twin, retry);
    if (first?.crossed) return this.#rejoin(first, id, retry, exchange, wait);
    const firstId = retry.key ? id : twin && this.#book.unanswered.findLost(twin);
    const stored = firstId && (await this.#book.record.standing(firstId).catch(() => undefined));
    if (!stored || !stored.crossed) throw notExposed(retry.capability);
    if (retry.key) return this.#retell(this.#recallFor(stored, retry).response, stored, exchange);
    return this.#answerAgain(firstId, id, retry, exchange);
  }

  async #rejoin(
    first: SurfaceCall,
    id: string,
    retry: Invocation,
    exchange: Exchange,
    wait: number | undefined,
  ): Promise<InvokeResponse> {
    if (first.invocation.digest() !== retry.digest()) throw keyConflict();
    if (!retry.key) {
      const reserving = this.#replay?.(exchange.session, exchange.id, retry.isRead);
      if (reserving) await reserving;
      if (first.ids.length <= MAX_JOINED) first.ids.push(id);
    }
    const response = await this.#join(first, exchange, wait);
    return response.ok && !('pending' in response.result)
      ? { ...response, replayed: true }
      : response;
  }

  /** Gives a retry with no key the outcome that its first try was never told. */
  async #answerAgain(
    firstId: string,
    id: string,
    retry: Invocation,
    exchange: Exchange,
  ): Promise<InvokeResponse> {
    const { record, unanswered } = this.#book;
    await this.#replay?.(exchange.session, exchange.id, false);
    const entry = record.entry(id, false, retry.capability, retry.digest());
    const first = (await record.standing(firstId)) ?? entry;
    const response = this.#retell(recall(first), first, exchange);
    unanswered.tell(firstId, exchange.caller);
    // Stored uncut by this caller's scope, since a later look-up may come with another.
    record.keep({ ...first, id, expiresAt: entry.expiresAt }, recall(first));
    return response;
  }

  async #run(call: SurfaceCall): Promise<void> {
    const { exchange, invocation, twin } = call;
    const book = this.#book;
    for (const calls of [this.open, book.calls]) calls.add(call);
    let ending: Ending;
    try {
      const [earlier] = await this.#admitInOrder(call);
      call.earlier = earlier;
      ending = earlier ? this.#recallFor(earlier, invocation) : await this.#execute(call);
    } catch (error) {
      const kind = call.was('started') ? 'final' : 'attempt';
      ending = { response: failureFrom(exchange.id, error), kind };
    }
    const { response, kind, later } = ending;
    const isKept = invocation.key || !invocation.isRead || call.outlived || call.crossed;
    // A call that is no longer in the book has been handed to the page that it loaded.
    const isOurs = (): boolean => book.calls.has(call);
    if (kind !== 'earlier' && isKept && isOurs()) {
      // The answer is true even if it cannot be kept. A later look-up then says `unknown`.
      await this.#file(call, ending).catch(() => {});
    }
    this.open.delete(call);
    const fates = call.settle(response);
    if (twin && kind === 'final' && isOurs()) book.unanswered.add(twin, call.ids, fates);
    if (call.outlived) exchange.report({ ...response, id: exchange.id });

    const correction = later && (await later);
    if (correction && isOurs()) {
      this.#tellWrite(call, correction);
      const corrected = this.#respond(call, correction);
      await this.#file(call, { response: corrected, kind });
      exchange.report(corrected);
    }
    book.calls.delete(call);
  }

  #admitInOrder(call: SurfaceCall): Promise<[StoredOutcome | undefined, void]> {
    const own = this.#admit(call);
    const earlier = call.invocation.isRead ? undefined : this.#admitted;
    if (earlier) this.#admitted = Promise.allSettled([earlier, own]).then(() => {});
    return Promise.all([own, earlier]);
  }

  /** Gives the outcome of an earlier call under its key, if there was one. */
  async #admit({ invocation, exchange, ids }: SurfaceCall): Promise<StoredOutcome | undefined> {
    const earlier = invocation.key && (await this.#book.record.standing(ids[0]));
    if (earlier) return earlier;
    if (invocation.fault) {
      exchange.enter('allowlist');
      throw invocation.fault;
    }
    await this.#replay?.(exchange.session, exchange.id, invocation.isRead);
    return undefined;
  }

  async #execute(call: SurfaceCall): Promise<Ending> {
    const { invocation, exchange } = call;
    const { capability, record, args, key } = invocation;
    let claiming: Promise<void> | undefined;
    const claimKey = async (): Promise<void> => {
      call.earlier = await this.#book.record.claim(this.#book.entryOf(call));
      // Another tab was first. Its outcome replaces the failure that this causes.
      if (call.earlier) throw keyConflict();
      call.advance('claimed');
    };
    if (key) call.claim = () => (claiming ??= claimKey());

    const target = record === undefined ? capability : `${capability}:${record}`;
    let running: Promise<Execution>;
    try {
      running = handOver(call, () => this.#options.execute(target, args, call));
    } finally {
      // An executor that does not move the call may have started it at once.
      if (!isTaken(call)) {
        call.advance('started');
        call.claim?.().catch(() => {});
      }
    }
    const execution = await running;
    exchange.approval = execution.approval;
    // The same key gets the same denial, rather than a second prompt.
    const denied = !!execution.approval && !call.was('approved');
    if (denied) await call.claim?.().catch(() => {});
    if (call.earlier) return this.#recallFor(call.earlier, invocation);
    const ran = !('error' in execution) || execution.error.started || call.was('started');
    const isUnanswered = 'error' in execution && execution.error.code === 'APPROVAL_EXPIRED';
    if (ran || execution.approval || isUnanswered) this.#tellWrite(call, execution);
    const kind = ran || (denied && call.was('claimed')) ? 'final' : 'attempt';
    return { response: this.#respond(call, execution), kind, later: execution.later };
  }

  #tellWrite(call: SurfaceCall, execution?: Execution): void {
    if (call.offer?.effect === 'read' || !this.#book.calls.has(call)) return;
    try {
      this.#options.onWrite?.(call, execution);
    } catch {
      // Showing a call must not change it.
    }
  }

  /** Waits for an open call, which this request may have begun. */
  async #join(
    call: SurfaceCall,
    exchange: Exchange,
    wait: number | undefined,
  ): Promise<InvokeResponse> {
    const isFirst = exchange === call.exchange;
    // Whoever joins a call may also cancel it.
    if (!isFirst) requireCall(call, exchange.access!);
    const response = await call.join(exchange.caller, wait);
    try {
      exchange.admit();
    } catch {
      // A session that has ended meanwhile is still told how its call did.
    }
    if (call.earlier) return this.#retell(response, call.earlier, exchange);
    const page = this.#page;
    const { capability, record, records, crossed } = call;
    const facts = { capability, record, records, needs: [...call.needs] };
    // The first caller is held only to its sessions, since its action may have changed the
    // allowlist.
    return isFirst
      ? retell(response, facts, page, withinSessions(page, exchange.access!))
      : retell(response, { ...facts, crossed }, page, exchange.access!);
  }

  #retell(response: InvokeResponse, stored: StoredOutcome, { access }: Exchange): InvokeResponse {
    requireCall(stored, access!);
    return retell(response, stored, this.#page, access!);
  }

  #recallFor(earlier: StoredOutcome, retry: Invocation): Ending {
    const isRetry = earlier.fingerprint === retry.digest();
    const response = isRetry ? recall(earlier) : failureFrom('', keyConflict());
    return { response, kind: 'earlier' };
  }

  #respond(call: SurfaceCall, execution: Execution): InvokeResponse {
    const { evidence } = execution;
    // An executor that never saw the call did not know its scope, so its evidence is left out.
    const scoped = isTaken(call);
    call.exchange.rows = evidence?.rows;
    const after = evidence && scoped ? this.#describer.after(call, evidence) : undefined;
    return { ...call.respond(resultOf(execution, scoped)), ...(after && { after }) };
  }

  async #file(call: SurfaceCall, { response, kind }: Ending): Promise<void> {
    const { record } = this.#book;
    for (const id of call.ids) {
      const entry = this.#book.entryOf(call, id);
      if (kind === 'final') record.keep(entry, response);
      else await record.keepAttempt(entry, response, call.was('claimed') && entry.keyed);
    }
  }
}
