import type { DataRecord } from '../core/action.js';
import type { Declarations } from '../core/declarations.js';
import { sameValue, type JsonObject } from '../core/json.js';
import type { ActionError, Changed, Receipt } from '../core/receipt.js';
import { scopeAllows, scopeAllowsRow } from '../core/scope.js';
import type { Allows } from '../core/session.js';
import { clipRecord, clipState, visibleLists, visibleState } from '../core/view.js';
import type { After, InvokeResponse } from '../protocol/envelopes.js';
import { accessOn, notExposed, seesContext, type Access } from './access.js';
import { withoutContext } from './results.js';

// An outcome is read under one scope and may be asked for under another. Every one leaves through
// here, where it is held to the scope of who asks now.

/** What is known of the call behind an outcome. The outcome record says what each part means. */
interface Origin {
  readonly capability: string;
  readonly record?: string | undefined;
  readonly records?: readonly string[] | undefined;
  readonly needs?: readonly string[] | Set<string>;
  readonly crossed?: boolean;
  readonly response?: InvokeResponse;
}

/** Only these refusals are worded from a schema or a control, which may be restricted. */
const QUOTING = ['INVALID_PARAMS', 'VALUE_REJECTED'];
const OUT_OF_SCOPE = 'Part of this outcome is out of scope now. Describe the page.';

export const withinSessions = (page: Declarations, access: Access): Access =>
  accessOn({ page, expose: () => true }, access);

/** The rows that a call named. A stored batch names them in its answer, and format 1 in a receipt. */
function rowsOf({ capability, record, records, response }: Origin): readonly string[] {
  const { result, error } = ((response?.ok && response.result) || {}) as {
    result?: Receipt;
    error?: ActionError;
  };
  const { done = [], stopped = [], notRun = [] } = (result ?? error)?.rows ?? {};
  const row = record ?? (result?.action?.id.slice(capability.length + 1) || []);
  return records ?? [row, done, stopped, notRun].flat();
}

/**
 * Throws unless the call's capability and rows are in the caller's scope. The error names neither.
 */
export function requireCall(origin: Origin, { scopes, allows, grants }: Access): void {
  const { capability, crossed } = origin;
  const rows = rowsOf(origin);
  // The page that a call ended on need not expose its action.
  const hasRow = scopes
    .slice(crossed ? 1 : 0)
    .every((scope) => rows.every((row) => scopeAllowsRow(scope, capability, row)));
  if (!hasRow || !(crossed ? grants : allows)(capability)) throw notExposed('That call');
}

function common(told: JsonObject = {}, now: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(told).filter(([key, was]) => sameValue(was, now[key])));
}

/**
 * An outcome does not mark its restricted values, so this keeps those that the caller can read now.
 */
function stillShown(
  { records: rows, state: keys, ...rest }: Changed,
  after: After,
  named: readonly string[],
  page: Declarations,
  allows: Allows,
): [Changed, After] {
  const lists = visibleLists(page, allows);
  const records = (after.records ?? []).flatMap(({ id, fields }): DataRecord | [] => {
    const now = lists.map((list) => list.get(id, allows)).find(Boolean);
    return now ? { id, fields: common(fields, clipRecord(now).fields!) } : [];
  });
  const fieldsOf = (id: string): object | undefined => records.find((one) => one.id === id)?.fields;
  const state = common(after.state, clipState(visibleState(page, allows)));
  const changed = {
    ...rest,
    records: rows && {
      added: rows.added.filter(fieldsOf),
      removed: rows.removed.filter((id) => named.includes(id)),
      updated: rows.updated.flatMap(({ id, fields: all }) => {
        const fields = all.filter((name) => name in (fieldsOf(id) ?? {}));
        return fields.length ? { id, fields } : [];
      }),
      reordered: rows.reordered,
      omitted: { added: 0, removed: 0, updated: 0 },
    },
    state: keys && { changed: keys.changed.filter((key) => key in state), omitted: 0 },
  };
  return [changed, { records, state }];
}

/** An outcome as this caller may be told it. One whose scope has lost nothing gets all of it. */
export function retell(
  response: InvokeResponse,
  origin: Origin,
  page: Declarations,
  access: Access,
): InvokeResponse {
  if (!response.ok || 'pending' in response.result) return response;
  const { crossed, needs } = origin;
  const next = crossed && page.successor?.();
  if (typeof next === 'object') [page, access] = [next.page, accessOn(next, access)];
  if (crossed && next !== 'awaited' && !seesContext(page, access)) return withoutContext(response);

  const may = crossed ? access.grants : access.allows;
  const [exposed, ...sessions] = access.scopes;
  // Format 1 does not say what it needed, but that was no more than the page exposes.
  let isWhole = needs
    ? [...needs].every((id) => may(id))
    : typeof exposed === 'object'
      ? exposed.every((id) => sessions.every((scope) => scopeAllows(scope, id)))
      : !sessions.length;

  const { result } = response;
  const failed = 'error' in result;
  const part = { ...(failed ? result.error : result.result) };
  let { after } = response;
  if (part.changed && !(needs && isWhole)) {
    // The allowlist too may have been wider then, which shows in what the page withholds now.
    const allows: Allows = (id) => access.allows(id) || (isWhole = false);
    const kept = stillShown(part.changed, after ?? {}, rowsOf(origin), page, allows);
    if (!isWhole) [part.changed, after] = kept;
  }
  if (!isWhole) {
    if ('ok' in part) part.warning = `${part.warning ?? ''} ${OUT_OF_SCOPE}`.trim();
    else if (QUOTING.includes(part.code)) {
      part.message = OUT_OF_SCOPE;
      part.flow &&= {
        ...part.flow,
        steps: part.flow.steps.map(({ error: _quoting, ...step }) => step),
      };
    }
  }
  const actions = part.changed?.actions;
  if (actions) {
    const [added, removed] = [actions.added, actions.removed].map((ids) => ids.filter(may));
    part.changed = { ...part.changed!, actions: { ...actions, added: added!, removed: removed! } };
    after &&= after.capabilities
      ? { ...after, capabilities: after.capabilities.filter(({ id }) => may(id)) }
      : after;
  }
  return {
    ...response,
    result: 'ok' in part ? { result: part } : { error: part },
    ...(after && { after }),
  };
}
