import type { DataRecord } from '../core/action.js';
import type { JsonObject } from '../core/json.js';
import { ELSEWHERE } from '../core/out-of-use.js';
import type { Basis, Changed, Flow, Rows, Stage } from '../core/receipt.js';
import type { Feedback } from '../core/change.js';
import { classify, type Asked } from './classify.js';
import type {
  After,
  Capability,
  DescribeInput,
  Description,
  InvokeResponse,
  ListSummary,
} from './envelopes.js';

// The form in which agents read results. Every key costs tokens, so empty ones are left out.

export interface AgentChanges {
  readonly added?: readonly (DataRecord | string)[];
  readonly updated?: readonly (DataRecord | string)[];
  readonly removed?: readonly string[];
  /** Rows that came onto the page from further down its list. */
  readonly movedUp?: readonly (DataRecord | string)[];
  /** How many more of each there were. */
  readonly omitted?: { added?: number; updated?: number; removed?: number };
  readonly reordered?: true;
  readonly total?: number;
  /** The page shows only a part of `total`. */
  readonly partial?: true;
  /** `total` counts only what matches the page's search. */
  readonly filtered?: true;
  readonly state?: JsonObject;
  readonly feedback?: readonly string[];
  /** Capabilities that became available, or stopped being so. */
  readonly available?: readonly string[];
  readonly unavailable?: readonly string[];
  readonly page?: string;
}

export type AgentResult = {
  readonly replayed?: true;
  readonly changed?: AgentChanges;
  /** Those that became available, and that this session has not been told of. */
  readonly capabilities?: readonly JsonObject[];
  readonly rows?: Rows;
} & (
  | {
      readonly status: 'done';
      readonly basis?: Basis;
      readonly data?: unknown;
      readonly warning?: string;
    }
  | { readonly status: 'pending'; readonly message: string }
  | {
      readonly status: 'failed' | 'unknown';
      readonly code: string;
      readonly message: string;
      readonly started?: true;
      readonly flow?: Flow;
      readonly retryAfterMs?: number;
    }
);

export const EARLIER_TRY = 'This try did not run; an earlier one under this key, if any, may have.';
export const KEEP_THE_KEY = `${EARLIER_TRY} Keep the key for any retry.`;

const WAITING: Partial<Record<Stage, string>> = {
  approval: 'Waiting for the person to approve on the page.',
  handoff: 'Waiting for the person to finish this on the page.',
  load: 'Waiting for the next page to load.',
};

function filled(value: unknown): boolean {
  return typeof value === 'object' && value ? Object.keys(value).length > 0 : value !== undefined;
}

function compact<Shape extends object>(object: Shape): Shape {
  const kept = {} as Shape;
  for (const key in object) if (filled(object[key])) kept[key] = object[key];
  return kept;
}

const sentence = ({ severity, field, message }: Feedback): string =>
  `${severity}${field ? ` in ${field}` : ''}: ${message}`;

function toChanges(changed: Changed | undefined, after: After | undefined): AgentChanges {
  const { records, state, feedback, actions, page } = changed ?? {};
  const withFields = (id: string): DataRecord | string =>
    after?.records?.find((record) => record.id === id) ?? id;
  return compact({
    added: records?.added.map(withFields),
    updated: records?.updated.map(({ id }) => withFields(id)),
    removed: records?.removed,
    movedUp: records?.movedUp?.map(withFields),
    omitted: Object.fromEntries(Object.entries(records?.omitted ?? {}).filter(([, n]) => n)),
    reordered: records?.reordered || undefined,
    total: records?.total?.to,
    partial: records?.partial,
    filtered: records?.filtered,
    state: Object.fromEntries(
      state?.changed.map((key) => [key, after?.state?.[key] ?? null]) ?? [],
    ),
    feedback: feedback && [...feedback.added, ...feedback.changed].map(sentence),
    available: actions?.added,
    unavailable: actions?.removed,
    page: page?.to,
  });
}

function toAgentCapability(capability: Capability): JsonObject {
  const {
    id,
    description,
    effect,
    approval,
    inputSchema: input,
    values,
    record,
    handoff,
  } = capability;
  return compact({
    id,
    description,
    effect,
    approval,
    input,
    values,
    record: record && 'required',
    handoff,
  });
}

/** Both failure shapes, and success, as one result. Whoever has a call handle adds it. */
export function toAgentResult(response: InvokeResponse, asked?: Asked): AgentResult {
  const { status, outcome } = classify(response, asked);
  const failure = status === 'failed' ? status : 'unknown';
  if (!response.ok) {
    const { outcome: _said, ...error } = response.error;
    const isRetry = asked?.key && status === 'unknown' && outcome === 'protocol';
    const advice = isRetry ? ` ${KEEP_THE_KEY}` : '';
    return { status: failure, ...error, message: error.message + advice };
  }
  const { result, after, replayed } = response;
  if ('pending' in result) {
    const message = WAITING[result.pending.stage] ?? 'Still running on the page.';
    return { status: 'pending', message };
  }
  const capabilities = after?.capabilities?.map(toAgentCapability);
  if ('error' in result) {
    const { code, message, started, changed, rows, flow } = result.error;
    return compact({
      status: failure,
      code,
      message,
      started,
      rows,
      // A step's error is in the message.
      flow: flow && { ...flow, steps: flow.steps.map(({ error: _said, ...step }) => step) },
      changed: toChanges(changed, after),
      capabilities,
      replayed,
    });
  }
  const { basis, data, changed, warning, rows } = result.result;
  return {
    status: 'done',
    ...compact({ basis, rows }),
    ...(data !== undefined && { data }),
    ...compact({ changed: changed && toChanges(changed, after), capabilities, warning, replayed }),
  };
}

/** Says how much of a list was searched, so that "none found" is not read as "there is none". */
function reachOf({ name, shown, total, search, filtered, error }: ListSummary): string {
  if (shown === undefined) return `${name} was not read. ${error}`;
  const rows = total === undefined ? `the ${shown} rows` : `${shown} of the ${total} rows`;
  if (filtered) {
    const next = search ? ` ${search} replaces that search, and an empty value clears it.` : '';
    return `This covers only ${rows} of ${name} that match the page's own search.${next}`;
  }
  const next = search ? ` Search all with ${search}.` : '';
  return `This covers only ${rows} of ${name}, which are on the page.${next}`;
}

/** A description without the keys that only a protocol client needs. */
export function toAgentDescription(
  { app, capabilities, loading, context }: Description,
  { query, record: ids, offset }: DescribeInput = {},
): JsonObject {
  const { partial, lists, recordsTotal } = context;
  const several = context.records.some(({ scope }) => scope !== context.records[0]?.scope);
  const records = context.records.map(({ scope, ...record }) =>
    several ? { ...record, list: scope } : record,
  );
  const parts = lists?.filter((list) => list.partial) ?? [];
  const asked = ids ? [ids].flat().length : offset ? 1 : 0;
  const missed = query || records.length < asked ? parts : [];
  const isCounted = !partial || (!query && parts.every((one) => 'total' in one));
  const window = {
    records,
    ...compact({
      total: isCounted ? recordsTotal : undefined,
      next: context.recordWindow?.next,
      partial,
      message: missed.map(reachOf).join(' ') || undefined,
      loading,
    }),
  };
  // An agent that searches or turns a page has read the rest already.
  if (query || ids || offset) {
    const searches = capabilities.filter(({ id }) =>
      missed.some(({ search, filtered }) => search === id && !filtered),
    );
    return {
      ...window,
      ...compact({ lists: parts, capabilities: searches.map(toAgentCapability) }),
    };
  }
  return {
    ...compact({ app, page: context.page }),
    capabilities: capabilities.map(toAgentCapability),
    ...compact({
      unavailable: context.unavailable.map(({ id, reason, via }) =>
        compact({ id, reason: via && reason === ELSEWHERE ? undefined : reason, via }),
      ),
      lists,
      state: context.state,
      feedback: context.feedback.map(sentence),
    }),
    ...window,
  };
}
