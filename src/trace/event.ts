import * as z from 'zod/mini';
import type { Outcome } from '../protocol/classify.js';

const OUTCOMES = [
  'done',
  'pending',
  'unknown',
  'failed',
  'refused',
  'protocol',
] as const satisfies Outcome[];

const text = z.string();
const optionalText = z.optional(text);

/** Unix milliseconds, with a fraction, within the range of a `Date`. */
const at = z.number().check(z.gte(0), z.lte(8e15));
const onSurface = { at, surface: text };
/** `call` numbers the requests of one surface in one page load. */
const onCall = { ...onSurface, call: z.number() };

const payload = {
  /** JSON text, with secrets masked. Text is compact, quick to search and cannot change later. */
  body: text,
  /** The size of the original, in UTF-8. */
  bytes: z.number(),
  clipped: z.optional(z.literal(true)),
};

export const traceEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('load'), at, url: text }),
  z.object({
    type: z.literal('request'),
    ...onCall,
    ...payload,
    method: text,
    capability: optionalText,
    /** The names of the capability's steps, if it has several. */
    steps: z.optional(z.array(text)),
    transport: text,
    /** The name under which the recorder knows the caller's session. */
    caller: optionalText,
    callId: optionalText,
  }),
  z.object({ type: z.literal('stage'), ...onCall, stage: text }),
  /** What the witnesses heard of one step. Its body is `{ testimony }`. */
  z.object({ type: z.literal('heard'), ...onCall, ...payload }),
  z.object({
    type: z.literal('response'),
    ...onCall,
    ...payload,
    outcome: z.enum(OUTCOMES),
    code: optionalText,
    /** JSON text: the records that changed, before and after. */
    rows: optionalText,
    rowsOmitted: z.optional(z.number()),
  }),
  /** What a handler threw, which its caller is not told. */
  z.object({ type: z.literal('exception'), ...onSurface, ...payload, capability: text }),
  z.object({
    type: z.literal('frame'),
    ...onSurface,
    ...payload,
    /** `in` is towards the page. */
    direction: z.enum(['in', 'out']),
    kind: text,
    callId: optionalText,
    opaqueId: optionalText,
    /** What `opaqueId` stands for. */
    name: optionalText,
  }),
  z.object({
    type: z.literal('status'),
    ...onSurface,
    status: text,
    code: optionalText,
    message: optionalText,
  }),
]);

export type TraceEvent = z.infer<typeof traceEvent>;
export type EventOf<Type extends TraceEvent['type']> = Extract<TraceEvent, { type: Type }>;
export type Payload = Pick<EventOf<'frame'>, 'body' | 'bytes' | 'clipped'>;
