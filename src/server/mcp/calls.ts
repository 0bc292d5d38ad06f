import { randomBytes } from 'node:crypto';
import { toAgentResult } from '../../protocol/agent-result.js';
import {
  SURFACE_PROTOCOL,
  type DescribeInput,
  type DescribeResponse,
  type InvokeResponse,
} from '../../protocol/envelopes.js';
import { describeAnswer } from '../../protocol/tool-describe.js';
import type { JsonObject } from '../../core/json.js';
import type { Agent, CallOptions, PageSummary } from '../directory.js';
import { formatHandle, type CallHandle } from './handle.js';
import { DEFAULT_WAIT_MS, report, type McpOptions } from './options.js';
import { chooseTarget, offered, type Refusal } from './target.js';

/** What a tool answers. */
export interface Answer {
  readonly status?: string;
}

/** One tool call: who makes it, and the pages they reach or why that cannot be known. */
export interface CallContext {
  readonly options: McpOptions;
  readonly agent: Agent;
  readonly pages: readonly PageSummary[];
  readonly outage?: Refusal;
}

export interface Invocation {
  readonly capability: string;
  readonly input?: JsonObject;
  readonly surface?: string;
  readonly key?: string;
  /** A page has offered the capability to this client, so an earlier try may have found it. */
  readonly wasListed?: boolean;
}

const EARLIER_TRY = 'This try did not run; an earlier one under this key, if any, may have.';

/** Refusals that every try under the key must have met, or that already speak of the key. */
const SAME_FOR_EVERY_TRY = /^(INVALID_|KEY_CONFLICT$|MESSAGE_TOO_)/;

// The page keeps outcomes by request id, so ids must differ between processes and restarts.
const requestPrefix = randomBytes(6).toString('base64url');
let requests = 0;
const nextRequestId = (): string => requestPrefix + (requests++).toString(36);

export async function describe(
  context: CallContext,
  surface: string | undefined,
  input: DescribeInput,
  callOptions: CallOptions,
): Promise<Answer> {
  const { options, agent, pages } = context;
  const page = context.outage ?? chooseTarget(pages, surface);
  if ('code' in page) return failed(await withHint(context, page));
  const delivery = await options.directory.call(
    agent,
    page.id,
    { protocol: SURFACE_PROTOCOL, id: nextRequestId(), method: 'describe', input },
    callOptions,
  );
  if (delivery.kind !== 'answered') return failed(delivery);
  const response = delivery.response as DescribeResponse;
  return response.ok ? describeAnswer(response.result, input) : failed(response.error);
}

export async function invoke(
  context: CallContext,
  invocation: Invocation,
  callOptions: CallOptions,
): Promise<Answer> {
  const { capability, input, surface, key } = invocation;
  const { options, agent, pages } = context;
  const page = context.outage ?? chooseTarget(pages, surface, capability);
  if ('code' in page) return notSent(context, page, invocation);

  const id = nextRequestId();
  const wait = options.waitMs ?? DEFAULT_WAIT_MS;
  const delivery = await options.directory.call(
    agent,
    page.id,
    { protocol: SURFACE_PROTOCOL, id, method: 'invoke', capability, input, key, wait },
    callOptions,
  );
  const handle = { page: page.id, app: page.app, lookUp: key ? { key } : { request: id } };
  if (delivery.kind === 'not-sent') return notSent(context, delivery, invocation, handle);
  if (delivery.kind === 'lost') {
    if (offered(page, capability)?.effect === 'read') return failed(delivery);
    return unknown(handle, delivery, 'It may have run: call pling_result before any retry.');
  }
  const response = delivery.response as InvokeResponse;
  const answer = fromPage(response, handle);
  // A protocol failure stops a request short of the outcome record.
  return !response.ok && key && answer.status === 'failed'
    ? notSent(context, response.error, invocation, handle)
    : answer;
}

/** Never answers `failed` on its own account: that word would be read as the call's. */
export async function lookUp(
  context: CallContext,
  handle: CallHandle,
  callOptions: CallOptions,
): Promise<Answer> {
  const { options, agent, pages } = context;
  const holders = possibleHolders(pages, handle);
  let refusal = context.outage ?? {
    code: 'NO_SURFACE',
    message: 'The page that took this call is not connected.',
  };
  for (const page of holders) {
    const delivery = await options.directory.call(
      agent,
      page.id,
      {
        protocol: SURFACE_PROTOCOL,
        id: nextRequestId(),
        method: 'result',
        input: handle.lookUp,
        wait: options.waitMs ?? DEFAULT_WAIT_MS,
      },
      callOptions,
    );
    if (delivery.kind !== 'answered') refusal = delivery;
    else if (!delivery.response.ok) refusal = delivery.response.error;
    else return fromPage(delivery.response as InvokeResponse, handle);
    // Each miss of this kind costs a timeout, and the client waits for one at most.
    if (delivery.kind === 'lost') break;
  }
  const next = 'key' in handle.lookUp ? 'retry with the same key' : 'check with pling_describe';
  return unknown(
    handle,
    await withHint(context, refusal),
    `The call may have run: ask again later, or ${next}.`,
  );
}

/** The page that took the call or, once that is gone, the app's other tabs: they share a record. */
function possibleHolders(pages: readonly PageSummary[], handle: CallHandle): PageSummary[] {
  const own = pages.find(({ id }) => id === handle.page);
  if (own) return [own];
  const app = handle.page ? handle.app : pages[0]?.app;
  const tabs = pages.filter((page) => page.app === app);
  // Another app may know the same key for another call.
  return handle.page || tabs.length === pages.length ? tabs : [];
}

/**
 * Answers a call that certainly did not run this time. No gateway can tell a first try from a
 * retry, so under a key it is `unknown`: `failed` would deny an effect that may stand.
 */
export async function notSent(
  context: CallContext,
  refusal: Refusal,
  { key, wasListed }: Pick<Invocation, 'key' | 'wasListed'>,
  handle?: CallHandle,
): Promise<Answer> {
  const hinted = await withHint(context, refusal);
  if (!key || SAME_FOR_EVERY_TRY.test(refusal.code)) return failed(hinted);
  // Here the agent must change its request, which `unknown` would not make it do.
  if (
    refusal.code === 'AMBIGUOUS_SURFACE' ||
    (refusal.code === 'CAPABILITY_NOT_EXPOSED' && !wasListed)
  ) {
    return failed({ ...hinted, message: `${hinted.message} ${EARLIER_TRY}` });
  }
  return unknown(
    handle ?? { page: '', app: '', lookUp: { key } },
    hinted,
    `${EARLIER_TRY} Keep the key for any retry.`,
  );
}

export function failed({ code, message, surfaces, retryAfterMs }: Refusal): Answer & Refusal {
  return { status: 'failed', code, message, surfaces, retryAfterMs };
}

function unknown(handle: CallHandle, refusal: Refusal, advice: string): Answer {
  const answer = {
    ...failed(refusal),
    status: 'unknown',
    message: `${refusal.message} ${advice}`,
    call: formatHandle(handle),
  };
  return answer;
}

function fromPage(response: InvokeResponse, handle: CallHandle): Answer {
  const result = toAgentResult(response);
  const open = result.status === 'pending' || result.status === 'unknown';
  return open ? Object.assign(result, { call: formatHandle(handle) }) : result;
}

async function withHint(context: CallContext, refusal: Refusal): Promise<Refusal> {
  const { options, agent, pages } = context;
  if (refusal.code !== 'NO_SURFACE' || pages.length) return refusal;
  let hint: string | undefined;
  try {
    hint = await options.noSurfaceHint?.(agent);
  } catch (error) {
    report(options, error);
  }
  hint ||= 'Ask the person to open the app, then call again.';
  return { code: refusal.code, message: `${refusal.message} ${hint}` };
}
