import type { Dispose } from '../../src/core/action.js';
import type { Confirm } from '../../src/core/approval.js';
import { declarationsOf, type Declarations } from '../../src/core/declarations.js';
import type { Diagnostic } from '../../src/core/diagnostic.js';
import { noApprover } from '../../src/core/policy.js';
import type { Execution } from '../../src/core/receipt.js';
import type { Scope } from '../../src/core/session.js';
import { runUndo } from '../../src/core/undo.js';
import { assembleSurface } from '../../src/surface/assemble.js';
import {
  parseRequestPatterns,
  PATTERN_FIX,
} from '../../src/markup/declarations/request-patterns.js';
import type { PageIndex } from '../../src/markup/declarations/page-index.js';
import type { Caller } from '../../src/surface/port.js';
import type { SurfaceResponse } from '../../src/protocol/envelopes.js';
import { isScope } from '../../src/core/scope.js';
import type { OpenSurface } from '../../src/surface/surface.js';
import { exactOrigin } from '../../src/bridge/origins.js';
import { log } from '../activity/log.js';
import { logArrival, logWrite } from '../activity/writes.js';
import { followWrites } from '../connection/live.js';
import { approverOf } from '../shared/approvers.js';
import { diagnoseExposure } from './diagnose.js';
import { documentBook, finishCrossing } from './document-calls.js';
import { fire } from './events.js';
import { splitList, type SurfaceHost } from './host.js';
import { MarkupRoot } from './markup-root.js';
import { trackSuccession } from './succession.js';

/** A mistake must last this long to be reported unasked, so that a render in progress is quiet. */
const DIAGNOSE_AFTER_MS = 300;

/** All of a surface that loads at first use. */
export interface Runtime {
  readonly surface: OpenSurface;
  readonly page: Declarations;
  allowlist(): Scope;
  index(): PageIndex | undefined;
  elementOf(capability: string): Element | undefined;
  /** The mistakes that stand now. */
  diagnostics(): Diagnostic[];
  handle(envelope: unknown, caller?: Caller): Promise<SurfaceResponse>;
  /** Gives nothing if it did not start. */
  undo(
    capability: string,
    result: unknown,
    mayRun: () => Promise<boolean>,
  ): Promise<Execution | undefined>;
  /** Catches up with the element's properties, its place in the document and its inspectors. */
  refresh(): void;
}

export function createRuntime(host: SurfaceHost): Runtime {
  const { element } = host;
  const page = declarationsOf(element.registry);
  const markup = new MarkupRoot(host, page);
  const approver = (): Confirm | undefined => element.confirm ?? approverOf(element);
  let split: [text: string, ids: string[]] = ['', []];
  let reported = new Set<string>();
  let diagnosing: ReturnType<typeof setTimeout> | undefined;
  /** The actions that have changed since the last diagnosis. Nothing if more may have. */
  let changed: Set<string> | undefined;
  let stopTracing: Dispose | undefined;

  function allowlist(): Scope {
    const { expose, isConnected } = element;
    if (typeof expose !== 'string') return isConnected && isScope(expose) ? expose : [];
    if (split[0] !== expose) split = [expose, splitList(expose.normalize())];
    return isConnected ? split[1] : [];
  }

  function recordLimit(): number | undefined {
    const limit = Number(element.recordLimit ?? NaN);
    return Number.isInteger(limit) && limit >= 0 ? limit : undefined;
  }

  function onError(error: unknown, capability: string): void {
    host.report({
      code: 'HANDLER_THREW',
      message: `${capability} threw ${String(error)}`,
      fix: 'The agent was not told why. Throw a CallError for what it should read.',
      capability,
    });
  }

  const showWrite = followWrites(element);

  const surface = assembleSurface({
    registry: element.registry,
    limits: element.limits,
    book: documentBook(),
    get app() {
      return element.app?.trim() || undefined;
    },
    get expose() {
      return allowlist();
    },
    get session() {
      return element.session;
    },
    get recordLimit() {
      return recordLimit();
    },
    get maxRecordLimit() {
      return Math.max(100, recordLimit() ?? 0);
    },
    confirm(request) {
      const confirm = approver();
      if (!confirm) throw noApprover();
      return confirm(request);
    },
    onAudit: (event) => fire(element, 'pling-audit', event),
    report: (diagnostic) => host.report(diagnostic),
    onError,
    onWrite: (write, execution) => showWrite(logWrite(element, page, write, execution)),
  });

  function diagnostics(): Diagnostic[] {
    page.sync();
    const own = [...page.diagnostics(), ...(markup.source?.diagnostics() ?? [])];
    const invalid = (message: string, fix: string): unknown =>
      own.push({ code: 'INVALID_ATTRIBUTE', message, fix });
    if (!markup.source) invalid(`root="${element.root}" matches nothing.`, 'Mend the selector.');
    if (element.recordLimit != null && recordLimit() === undefined) {
      invalid('record-limit is not a whole number, so 8 applies.', 'Give a number, such as 20.');
    }
    const { fault } = parseRequestPatterns(element.ignoreRequests ?? '');
    if (fault) {
      const message = `ignore-requests is malformed: ${fault}.`;
      own.push({ code: 'INVALID_PATTERN', message, fix: PATTERN_FIX });
    }
    for (const origin of splitList(element.parentOrigins ?? '')) {
      if (!exactOrigin(origin))
        invalid(`${origin} is no origin.`, 'Write https://HOST, with no *.');
    }
    // A withheld action has its own diagnostic, which says more than "not declared" would.
    const exposure = diagnoseExposure(page, allowlist(), !!approver()).filter(
      ({ capability = '' }) =>
        page.binding(capability) ?? !own.some((one) => one.capability === capability),
    );
    return [...own, ...exposure].map((one) => ({
      ...one,
      element: one.element ?? markup.source?.elementOf(one.capability ?? '') ?? element,
    }));
  }

  function diagnose(): void {
    // What seems to be missing may not have been parsed yet.
    if (document.readyState === 'loading') {
      return document.addEventListener('DOMContentLoaded', diagnose, { once: true });
    }
    const indexing = page.catchUp();
    if (indexing) return void indexing.then(() => diagnosing && diagnose());
    const only = changed;
    const find = (): Diagnostic[] =>
      (only ? markup.source?.diagnostics(only) : diagnostics()) ?? [];
    const standing = element.isConnected ? find() : [];
    clearTimeout(diagnosing);
    diagnosing = undefined;
    changed = new Set();
    const known = reported;
    reported = new Set([
      ...(only ? known : []),
      ...standing.map(({ code, message }) => code + message),
    ]);
    for (const one of standing) if (!known.has(one.code + one.message)) host.report(one);
  }

  function refresh(): void {
    markup.refresh();
    stopTracing?.();
    const tap = host.tap();
    stopTracing = tap && surface.observe(tap);
    surface.review();
    log.follow(element);
  }

  surface.onCatalogChange((ids) => {
    if (!ids) changed = undefined;
    for (const id of ids ?? []) changed?.add(id);
    if (element.isConnected) diagnosing ??= setTimeout(diagnose, DIAGNOSE_AFTER_MS);
  });
  refresh();
  trackSuccession(element, page, allowlist);
  const isClosed = (): boolean => {
    const exposed = allowlist();
    return typeof exposed !== 'function' && !exposed.length;
  };
  finishCrossing(surface.app, page, isClosed, (id, ended) => showWrite(logArrival(id, ended)));

  return {
    surface,
    page,
    allowlist,
    index: () => markup.source?.index,
    elementOf: (capability) => markup.source?.elementOf(capability),
    diagnostics,
    handle(envelope, caller) {
      void page.catchUp();
      if (diagnosing) diagnose();
      return surface.handle(envelope, caller);
    },
    undo: (capability, result, mayRun) =>
      runUndo(
        { registry: element.registry, limits: element.limits, onError },
        capability,
        result,
        mayRun,
      ),
    refresh,
  };
}
