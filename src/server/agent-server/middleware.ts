import { z } from 'zod';
import type { BridgeLimits } from '../bridge/limits.js';
import { within } from '../within.js';
import { gateFailure, type Envelope } from './envelope.js';
import type { RequestContext } from './gate.js';
import type { AgentServerOptions, AgentService } from './options.js';

const PATH = '/__aihu/tools/call';

const bodySchema = z.object({ tool: z.string(), params: z.unknown().optional() });

export function createMiddleware(
  callTool: AgentService['handleToolCall'],
  resolveAuth: AgentServerOptions['resolveAuth'],
  { maxMessageBytes, securityHookTimeoutMs }: BridgeLimits,
): (request: Request) => Promise<Response | null> {
  async function serve(request: Request): Promise<Envelope> {
    // Any site can make a browser post text or a form, but JSON only with the server's consent.
    const isJson = /^application\/json\s*(;|$)/i.test(request.headers.get('content-type') ?? '');
    if (request.headers.has('origin') && !isJson) {
      return { error: 'INVALID_REQUEST: send the body as application/json.', code: 415 };
    }
    let body: z.infer<typeof bodySchema>;
    try {
      body = bodySchema.parse(await new Response(limited(request.body, maxMessageBytes)).json());
    } catch (error) {
      if (!(error instanceof RangeError)) {
        return gateFailure(400, 'bad tool: the body must be JSON of the form {tool, params}.');
      }
      const message = `MESSAGE_TOO_LARGE: the body is over maxMessageBytes (${maxMessageBytes}).`;
      return { error: message, code: 413 };
    }
    let context: RequestContext | undefined;
    try {
      context = resolveAuth && (await within(securityHookTimeoutMs, resolveAuth(request)));
    } catch {
      return gateFailure(503, 'AUTH_UNAVAILABLE: resolveAuth failed or was slow. Try again later.');
    }
    return callTool(body.tool, body.params, { signal: request.signal, ...context });
  }

  return async (request) => {
    if (request.method !== 'POST' || new URL(request.url).pathname !== PATH) return null;
    const envelope = await serve(request);
    if ('result' in envelope) return Response.json(envelope);
    const headers = new Headers();
    if (envelope.retryAfter) headers.set('retry-after', String(envelope.retryAfter));
    if (envelope.code === 401) headers.set('www-authenticate', 'Bearer');
    return Response.json(envelope, { status: envelope.code, headers });
  };
}

/** Fails with `RangeError` as soon as the body is past the limit. */
function limited(body: Request['body'], maxBytes: number): ReadableStream | undefined {
  let bytes = 0;
  return body?.pipeThrough(
    new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller) {
        if ((bytes += chunk.length) > maxBytes) throw new RangeError('The body is too large.');
        controller.enqueue(chunk);
      },
    }),
  );
}
