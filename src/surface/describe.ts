import { setBounded } from '../core/bounded-map.js';
import type { Call } from '../core/call.js';
import { clip, VALUES_SHAPE } from '../core/clip.js';
import { whyUnavailable, type Declarations } from '../core/declarations.js';
import type { JsonObject } from '../core/json.js';
import type { Limits } from '../core/limits.js';
import { outOfUse } from '../core/out-of-use.js';
import type { Evidence } from '../core/receipt.js';
import { sessionKey, type Allows, type Session } from '../core/session.js';
import type { Binding, RecordList } from '../core/source.js';
import { clipFeedback, clipState, visibleLists, visibleState } from '../core/view.js';
import { seesContext, type Access } from './access.js';
import type { WindowRequest } from './envelope.js';
import type { SurfaceOptions } from './options.js';
import {
  SURFACE_PROTOCOL,
  type After,
  type Capability,
  type Context,
  type Description,
} from '../protocol/envelopes.js';
import { summarise } from './list-summary.js';
import { matching, recordWindow } from './record-window.js';
import { ServerSearch, visibleServerLists, type Found } from './server-lists.js';

const MAX_FEEDBACK = 12;
const MAX_UNAVAILABLE = 100;
const MAX_NEW_CAPABILITIES = 8;
/** Sessions whose last capability list is remembered. Forgetting only means sending it again. */
const MAX_REMEMBERED = 64;

const NOT_ASKED = 'It lives on a server, which was not asked.';

/** Without `allows`, as any caller may see it. */
export function toCapability(
  binding: Binding,
  total = binding.rows?.total ?? 0,
  allows?: Allows,
): Capability {
  const { id, description, effect, confirm, derived, rows, steps, handoff } = binding;
  const inputSchema = binding.schema(undefined, allows);
  const values = allows && binding.values?.(allows);
  return {
    id,
    description,
    effect,
    ...(confirm !== 'never' && { approval: confirm }),
    ...(inputSchema && { inputSchema }),
    ...(values && { values: clip(values, VALUES_SHAPE) as JsonObject }),
    ...(derived && { source: 'derived' }),
    ...(rows && { record: { param: 'record', total } }),
    ...(steps && { flowSteps: steps.length }),
    ...(handoff && { handoff: { reason: handoff } }),
  };
}

type RecordsPart = ReturnType<typeof recordWindow> & Pick<Context, 'partial' | 'lists'>;

/** Projects the page for a caller, and remembers which capabilities each session has seen. */
export class Describer {
  readonly #page: Declarations;
  readonly #options: SurfaceOptions;
  readonly #limits: Limits;
  readonly #servers: ServerSearch;
  readonly #shown = new Map<string, { list?: string; ids: Set<string> }>();

  constructor(page: Declarations, options: SurfaceOptions, limits: Limits) {
    this.#page = page;
    this.#options = options;
    this.#limits = limits;
    this.#servers = new ServerSearch(page, limits, (error, list) => options.onError?.(error, list));
  }

  #memory(session: Session | undefined): { list?: string; ids: Set<string> } {
    const key = JSON.stringify([sessionKey(session), session?.expiresAt, session?.scope]);
    const memory = this.#shown.get(key) ?? { ids: new Set<string>() };
    setBounded(this.#shown, key, memory, MAX_REMEMBERED);
    return memory;
  }

  #limitOf({ limit }: WindowRequest): number {
    const { recordLimit = 8, maxRecordLimit = 100 } = this.#options;
    return Math.min(limit ?? recordLimit, maxRecordLimit);
  }

  /** Gives nothing unless the caller may see a list that lives on a server. */
  searcher(
    access: Access,
    request: WindowRequest,
  ): ((signal: AbortSignal) => Promise<Found>) | undefined {
    const page = this.#page;
    const { allows, session } = access;
    const lists = visibleServerLists(page, allows);
    if (!lists.length || !seesContext(page, access)) return undefined;
    const { query, record: ids, offset = 0 } = request;
    const onPage = visibleLists(page, allows).map((list) => matching(list, query, allows));
    const asked = { query, ids, offset, limit: ids?.length ?? this.#limitOf(request), session };
    return (signal) => this.#servers.search(lists, { ...asked, signal }, onPage);
  }

  /** What a list's server found takes the place of the rows that the page has under that name. */
  #records(
    allows: Allows | undefined,
    request: WindowRequest,
    found: Found | undefined,
  ): RecordsPart {
    const sees = allows ?? (() => false);
    const served = new Map(
      (allows ? visibleServerLists(this.#page, allows) : []).map(
        ({ name }) => [name, found?.get(name) ?? NOT_ASKED] as const,
      ),
    );
    const own = allows ? visibleLists(this.#page, allows) : [];
    const onPage = (test: (name: string) => boolean): RecordList[] =>
      own.filter(({ name }) => test(name)).map((list) => matching(list, request.query, sees));
    const summaries = own.flatMap((list) => summarise(list, sees, served.get(list.name)));
    const lists = onPage((name) => !served.has(name));
    for (const [name, list] of served) {
      const parts = typeof list === 'object' ? [list] : onPage((other) => other === name);
      if (!parts.length) summaries.push({ name, partial: true, error: list as string });
      lists.push(...parts);
    }
    return {
      ...recordWindow(lists, sees, { ...request, limit: this.#limitOf(request) }, this.#limits),
      ...(summaries.some(({ partial }) => partial) && { partial: true }),
      ...(summaries.length > 0 && { lists: summaries }),
    };
  }

  /** With `remember` off, the session's next answer is as if this one had not been given. */
  describe(access: Access, request: WindowRequest, remember = true, found?: Found): Description {
    const page = this.#page;
    const { app } = this.#options;
    const { allows } = access;
    const offered = page
      .bindings()
      .filter(({ id }) => allows(id))
      .map((binding) => ({ binding, reason: whyUnavailable(binding) }));
    const available = offered.filter(({ reason }) => reason === undefined);
    const unavailable = outOfUse(
      page,
      allows,
      offered.flatMap(({ binding: { id, description }, reason }) =>
        reason === undefined ? [] : { id, description, reason },
      ),
    );
    const capabilities = available.map(({ binding }) => toCapability(binding, undefined, allows));

    const list = JSON.stringify(capabilities.map((one) => ({ ...one, record: !one.record })));
    const memory = remember ? this.#memory(access.session) : undefined;
    const unchanged = request.capabilities === 'changed' && memory?.list === list;
    if (memory) Object.assign(memory, { list, ids: new Set(capabilities.map(({ id }) => id)) });

    const sees = seesContext(page, access);
    const feedback = sees ? page.feedback() : [];
    const where = sees ? page.page?.() : undefined;
    return {
      protocol: SURFACE_PROTOCOL,
      ...(app && { app }),
      // A copy, since schemas are the page's own objects.
      capabilities: unchanged ? [] : (JSON.parse(JSON.stringify(capabilities)) as Capability[]),
      ...(unchanged && { capabilitiesUnchanged: true, capabilitiesTotal: capabilities.length }),
      context: {
        ...(where?.path && { page: where }),
        regions: [],
        ...this.#records(sees ? allows : undefined, request, found),
        state: sees ? clipState(visibleState(page, allows)) : {},
        feedback: feedback.slice(0, MAX_FEEDBACK).map(clipFeedback),
        feedbackTotal: feedback.length,
        unavailable: unavailable.slice(0, MAX_UNAVAILABLE),
        unavailableTotal: unavailable.length,
      },
    };
  }

  /** What spares the caller a `describe` after a call. */
  after({ session, allows }: Call, evidence: Evidence): After | undefined {
    const { actions } = evidence;
    const seen = actions.length ? this.#memory(session).ids : undefined;
    const fresh = actions.flatMap((id) => (seen?.has(id) ? [] : (this.#page.binding(id) ?? [])));
    const capabilities = fresh
      .slice(0, MAX_NEW_CAPABILITIES)
      .map((one) => toCapability(one, undefined, allows));
    for (const { id } of capabilities) seen?.add(id);
    const capabilitiesOmitted = fresh.length - capabilities.length;
    const after = {
      ...(capabilities.length > 0 && { capabilities }),
      ...(capabilitiesOmitted > 0 && { capabilitiesOmitted }),
      ...contextAfter(evidence),
    };
    return Object.keys(after).length ? after : undefined;
  }
}

export function contextAfter({ records, recordsOmitted, state }: Evidence): After {
  return {
    ...(records.length > 0 && { records }),
    ...(recordsOmitted > 0 && { recordsOmitted }),
    ...(state && { state }),
  };
}
