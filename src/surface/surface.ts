import type { Dispose } from '../core/action.js';
import { codedError } from '../protocol/coded-error.js';
import { declarationsOf } from '../core/declarations.js';
import { isObject } from '../core/json.js';
import { DEFAULT_LIMITS } from '../core/limits.js';
import type { Session } from '../core/session.js';
import type { Binding } from '../core/source.js';
import { testify } from '../core/testimony.js';
import { maskedData } from '../core/withheld.js';
import { accessFor, admit, allowlistOf } from './access.js';
import { audit } from './audit.js';
import { CallBook } from './call-book.js';
import type { CallEvent } from './call-event.js';
import { Describer, toCapability } from './describe.js';
import { failureFrom, readDescribeInput, readEnvelope } from './envelope.js';
import type { Exchange } from './exchange.js';
import { createRateGuard } from './guards.js';
import { Invoker } from './invoker.js';
import type { Found } from './server-lists.js';
import { withdrawal } from './withdrawal.js';
import type { SurfaceOptions } from './options.js';
import type { Caller, SurfacePort, WithdrawCode } from './port.js';
import {
  SURFACE_PROTOCOL,
  type DescribeInput,
  type DescribeRequest,
  type DescribeResponse,
  type Description,
  type InvokeRequest,
  type InvokeResponse,
  type ResultRequest,
  type SurfaceResponse,
} from '../protocol/envelopes.js';

/** Answers one envelope. Never rejects. */
export interface Handle {
  (envelope: DescribeRequest, caller?: Caller): Promise<DescribeResponse>;
  (envelope: InvokeRequest | ResultRequest, caller?: Caller): Promise<InvokeResponse>;
  (envelope: unknown, caller?: Caller): Promise<SurfaceResponse>;
}

export interface Surface {
  readonly protocol: typeof SURFACE_PROTOCOL;
  readonly handle: Handle;
  /** What `handle` would describe, without limiting, audit or asking a server. Throws a `CallError`. */
  describe(input?: DescribeInput, session?: Session): Description;
}

/** A surface with all that its element and transports need. */
export interface OpenSurface extends Surface, Omit<SurfacePort, 'handle'> {
  /** Call when `expose`, `session` or `app` changed: open calls that no longer hold are withdrawn. */
  review(): void;
  /** Call as its element leaves the document: calls whose gestures are made go on, on its successor. */
  leave(): void;
  observe(listener: (event: CallEvent) => void): Dispose;
}

export function openSurface(options: SurfaceOptions, book = new CallBook()): OpenSurface {
  const page = declarationsOf(options.registry);
  const limits = { ...DEFAULT_LIMITS, ...options.limits };
  const describer = new Describer(page, options, limits);
  const invoker = new Invoker(page, options, limits, describer, book);
  const limitRate = options.rateLimit && createRateGuard(options.rateLimit);
  const observers = new Set<(event: CallEvent) => void>();
  const catalogListeners = new Set<() => void>();
  /** Requests that wait ahead of their calls, each with why it was withdrawn, if it was. */
  const held = new Map<Exchange, WithdrawCode | undefined>();
  /** Descriptions that wait for a server. */
  const searches = new Map<Exchange, { searching: AbortController; review(): void }>();
  /** The page has changed in a way that was not reported as bearing on the whole catalog. */
  let mayHaveDrifted = false;
  let calls = 0;

  function emit(event: CallEvent): void {
    for (const observer of observers) {
      try {
        observer(event);
      } catch {
        // Watching a call must not change it.
      }
    }
  }

  function begin(envelope: unknown, caller: Caller): Exchange {
    const call = ++calls;
    const { id, method } = isObject(envelope) ? envelope : ({} as Record<string, unknown>);
    const known = method === 'describe' || method === 'invoke' || method === 'result';
    const exchange: Exchange = {
      id: typeof id === 'string' ? id : '',
      method: known ? method : 'unknown',
      app: options.app,
      caller,
      session: caller.session,
      transport: caller.transport,
      began: Date.now(),
      admit() {
        page.sync();
        return (exchange.access = admit(page, options, caller.session));
      },
      hold: (wait) => hold(exchange, wait),
      enter: (stage) => emit({ call, type: 'stage', stage }),
      hear(heard, decided) {
        if (observers.size) emit({ call, type: 'heard', testimony: testify(heard, decided) });
      },
      report(response) {
        emit({ call, type: 'response', response, rows: maskedData(exchange.rows) });
        audit(options, exchange, response);
      },
    };
    emit({ call, type: 'request', envelope, caller });
    return exchange;
  }

  async function hold(exchange: Exchange, wait: Promise<void>): Promise<void> {
    held.set(exchange, undefined);
    try {
      await wait;
      const code = held.get(exchange);
      if (code) throw withdrawal(code);
    } finally {
      held.delete(exchange);
    }
  }

  async function search(
    exchange: Exchange,
    run: (signal: AbortSignal) => Promise<Found>,
  ): Promise<Found> {
    const { signal, voucher } = exchange.caller;
    const user = exchange.session?.userId;
    const searching = new AbortController();
    const review = (): void => {
      try {
        if (exchange.admit().session?.userId !== user) throw withdrawal('SESSION_REVOKED');
      } catch (error) {
        searching.abort(error);
      }
    };
    const cancel = (): void => searching.abort(withdrawal('CANCELLED'));
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel);
    searches.set(exchange, { searching, review });
    try {
      const found = await run(searching.signal);
      // The server answered for whoever is signed in now.
      await voucher?.vouch();
      review();
      searching.signal.throwIfAborted();
      return found;
    } finally {
      signal?.removeEventListener('abort', cancel);
      searches.delete(exchange);
    }
  }

  async function answer(given: unknown, exchange: Exchange): Promise<SurfaceResponse> {
    const envelope = readEnvelope(given);
    if (book.arriving) await hold(exchange, book.arriving);
    exchange.enter('session');
    const vouching = exchange.caller.voucher?.vouch();
    if (vouching) await hold(exchange, vouching);
    const indexing = page.catchUp();
    if (indexing) await hold(exchange, indexing);
    let access = exchange.admit();
    exchange.session = access.session;
    if (limitRate) {
      await hold(exchange, limitRate(access.session));
      access = exchange.admit();
    }
    if (exchange.method === 'invoke') return invoker.invoke(envelope, exchange, access);
    if (exchange.method === 'result') return invoker.lookUp(envelope, exchange, access);
    if (exchange.method === 'unknown') {
      throw codedError('METHOD_NOT_SUPPORTED', 'Use method describe, invoke or result.');
    }
    const request = readDescribeInput(envelope.input);
    const searcher = describer.searcher(access, request);
    const found = searcher && (await search(exchange, searcher));
    const description = describer.describe(exchange.access!, request, true, found);
    const loading = book.findOpen(
      (call) => call.stage === 'load' && call.exchange.app === options.app,
    );
    const result = loading ? { ...description, loading: true as const } : description;
    return { protocol: SURFACE_PROTOCOL, id: exchange.id, ok: true, result };
  }

  function exposed(only?: ReadonlySet<string>): Binding[] {
    const { allows } = accessFor(page, [allowlistOf(options)]);
    const bindings = only ? [...only].flatMap((id) => page.binding(id) ?? []) : page.bindings();
    return bindings.filter(({ id }) => allows(id));
  }

  async function handle(envelope: unknown, caller?: Caller): Promise<SurfaceResponse> {
    const exchange = begin(envelope, caller ?? {});
    let response: SurfaceResponse;
    try {
      response = { ...(await answer(envelope, exchange)), id: exchange.id };
    } catch (error) {
      response = failureFrom(exchange.id, error);
    }
    exchange.report(response);
    // Scripts fill forms and stylesheets hide fields with no mutation of their own to tell of it.
    if (mayHaveDrifted) for (const listener of catalogListeners) listener();
    mayHaveDrifted = false;
    return response;
  }

  return {
    protocol: SURFACE_PROTOCOL,
    get app() {
      return options.app;
    },
    handle: handle as Handle,
    describe(input, session) {
      page.sync();
      return describer.describe(admit(page, options, session), readDescribeInput(input), false);
    },
    catalog(only) {
      page.sync();
      return exposed(only).map((binding) => toCapability(binding, 0));
    },
    catchUp: () => page.catchUp(),
    onCatalogChange(listener) {
      let allowed = '';
      const stop = page.onChange((ids) => {
        const before = allowed;
        // A function may answer by anything on the page.
        if (typeof options.expose === 'function')
          allowed = exposed()
            .map(({ id }) => id)
            .join();
        mayHaveDrifted = !!ids;
        if (allowed !== before || !ids) listener();
        else if (ids.length) listener(ids);
      });
      catalogListeners.add(listener);
      return () => {
        stop();
        catalogListeners.delete(listener);
      };
    },
    callers: () => [
      ...[...held.keys(), ...searches.keys()].map(({ caller }) => caller),
      ...[...invoker.open].flatMap(({ callers }) => callers),
    ],
    withdraw(matches, code) {
      for (const exchange of held.keys()) if (matches(exchange.caller)) held.set(exchange, code);
      for (const [{ caller }, { searching }] of searches) {
        if (matches(caller)) searching.abort(withdrawal(code));
      }
      for (const call of invoker.open) {
        // The page that is coming will answer for it.
        if (code === 'PAGE_CLOSED' && call.stage === 'load') continue;
        if (call.callers.some(matches)) call.abort(withdrawal(code));
      }
    },
    leave() {
      for (const call of invoker.open) if (call.leave?.()) call.enter('load');
    },
    review() {
      for (const open of [...invoker.open, ...searches.values()]) open.review();
      for (const listener of catalogListeners) listener();
    },
    observe(listener) {
      observers.add(listener);
      return () => observers.delete(listener);
    },
  };
}

/** Offers a registry's allowlisted actions under `pling.surface/0.1`. */
export const createSurface: (options: SurfaceOptions) => Surface = (options) =>
  openSurface(options);
