import { z } from 'zod';
import type { SurfaceRequest, SurfaceResponse } from '../../protocol/envelopes.js';

const error = z.object({ code: z.string(), message: z.string() });
const failure = z.object({ ok: z.literal(false), error });

function response(result: z.ZodType): z.ZodType {
  return z.discriminatedUnion('ok', [z.object({ ok: z.literal(true), result }), failure]);
}

const objects = z.array(z.object({}));
const context = z.object({ records: objects, unavailable: objects, feedback: objects });
const described = response(z.object({ capabilities: objects, context }));
const invoked = response(
  z.union([
    z.object({ result: z.object({ ok: z.literal(true) }) }),
    z.object({ error }),
    z.object({ pending: z.object({}) }),
  ]),
);

/** Whether a page's answer has the outline that the layers above rely on. */
export function answers(request: SurfaceRequest, value: unknown): value is SurfaceResponse {
  return (request.method === 'describe' ? described : invoked).safeParse(value).success;
}
