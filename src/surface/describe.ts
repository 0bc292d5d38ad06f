import { setBounded } from '../core/bounded-map.js';
import type { Call } from '../core/call.js';
import { clip, VALUES_SHAPE } from '../core/clip.js';
import { whyUnavailable, type Declarations } from '../core/declarations.js';
import type { JsonObject } from '../core/json.js';
import type { Limits } from '../core/limits.js';
import type { Evidence } from '../core/receipt.js';
import { sessionKey, type Allows, type Session } from '../core/session.js';
import type { Binding } from '../core/source.js';
import { clipFeedback, clipState, visibleLists, visibleState } from '../core/view.js';
import { seesContext, type Access } from './access.js';
import type { WindowRequest } from './envelope.js';
import type { SurfaceOptions } from './options.js';
import {
  SURFACE_PROTOCOL,
  type After,
  type Capability,
  type Description,
} from '../protocol/envelopes.js';
import { recordWindow } from './record-window.js';

const MAX_FEEDBACK = 12;
const MAX_UNAVAILABLE = 20;
const MAX_NEW_CAPABILITIES = 8;
/** Sessions whose last capability list is remembered. Forgetting only means sending it again. */
const MAX_REMEMBERED = 64;

/** Without `allows`, as any caller may see it. */
export function toCapability(
  binding: Binding,
  total = binding.rows?.total ?? 0,
  allows?: Allows,
): Capability {
  const { id, description, effect, confirm, derived, rows } = binding;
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
  };
}

/** Projects the page for a caller, and remembers which capabilities each session has seen. */
export class Describer {
  readonly #page: Declarations;
  readonly #options: SurfaceOptions;
  readonly #limits: Limits;
  readonly #shown = new Map<string, { list?: string; ids: Set<string> }>();

  constructor(page: Declarations, options: SurfaceOptions, limits: Limits) {
    this.#page = page;
    this.#options = options;
    this.#limits = limits;
  }

  #memory(session: Session | undefined): { list?: string; ids: Set<string> } {
    const key = JSON.stringify([sessionKey(session), session?.expiresAt, session?.scope]);
    const memory = this.#shown.get(key) ?? { ids: new Set<string>() };
    setBounded(this.#shown, key, memory, MAX_REMEMBERED);
    return memory;
  }

  /** With `remember` off, the session's next answer is as if this one had not been given. */
  describe(access: Access, request: WindowRequest, remember = true): Description {
    const page = this.#page;
    const { app, recordLimit = 8, maxRecordLimit = 100 } = this.#options;
    const { allows } = access;
    const offered = page
      .bindings()
      .filter(({ id }) => allows(id))
      .map((binding) => ({ binding, reason: whyUnavailable(binding) }));
    const available = offered.filter(({ reason }) => reason === undefined);
    const unavailable = offered.filter(({ reason }) => reason !== undefined);
    const capabilities = available.map(({ binding }) => toCapability(binding, undefined, allows));

    const list = JSON.stringify(capabilities.map((one) => ({ ...one, record: !one.record })));
    const memory = remember ? this.#memory(access.session) : undefined;
    const unchanged = request.capabilities === 'changed' && memory?.list === list;
    if (memory) Object.assign(memory, { list, ids: new Set(capabilities.map(({ id }) => id)) });

    const sees = seesContext(page, access);
    const lists = sees ? visibleLists(page, allows) : [];
    const described = lists.flatMap(({ name, description }) =>
      description ? { name, description } : [],
    );
    const feedback = sees ? page.feedback() : [];
    const where = sees ? page.page?.() : undefined;
    const limit = Math.min(request.limit ?? recordLimit, maxRecordLimit);
    return {
      protocol: SURFACE_PROTOCOL,
      ...(app && { app }),
      // A copy, since schemas are the page's own objects.
      capabilities: unchanged ? [] : (JSON.parse(JSON.stringify(capabilities)) as Capability[]),
      ...(unchanged && { capabilitiesUnchanged: true, capabilitiesTotal: capabilities.length }),
      context: {
        ...(where?.path && { page: where }),
        regions: [],
        ...recordWindow(lists, allows, { ...request, limit }, this.#limits),
        ...(described.length > 0 && { lists: described }),
        state: sees ? clipState(visibleState(page, allows)) : {},
        feedback: feedback.slice(0, MAX_FEEDBACK).map(clipFeedback),
        feedbackTotal: feedback.length,
        unavailable: unavailable
          .slice(0, MAX_UNAVAILABLE)
          .map(({ binding: { id, description }, reason }) => ({ id, description, reason })),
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
