import { asAnswerTo, lookUpOf, MAX_LOADS } from '../protocol/across-load.js';
import { createSurfaceClient, type SurfaceClient } from '../protocol/client.js';
import type { Code } from '../protocol/codes.js';
import type { InvokeResponse, SurfaceRequest, SurfaceResponse } from '../protocol/envelopes.js';
import { exactOrigin } from '../bridge/origins.js';
import { OFFER, type FrameMessage, type Offer, type ParentMessage } from './parent-messages.js';

const TICK_MS = 100;

type Loading = Extract<FrameMessage, 'loading' | 'rejoined'>;

export interface FrameOptions {
  /** The framed page's origin. Nothing is sent to any other. */
  readonly origin: string;
  /** The surface's `app`, for a frame that holds several. */
  readonly app?: string;
  /** Milliseconds for which the frame may stay silent. Waiting for a person is not silence. Default 10000. */
  readonly timeout?: number;
}

export interface FrameClient extends SurfaceClient {
  /** Cancels the open calls, and refuses new ones. */
  close(): void;
}

/** A client of the surface in a frame. It may be made before the frame loads, and outlives reloads. */
export function connectToFrame(frame: HTMLIFrameElement, options: FrameOptions): FrameClient {
  const { app, timeout = 10_000 } = options;
  const origin = exactOrigin(options.origin);
  if (!origin) throw new TypeError('`origin` must name one site, such as https://app.example.');
  const closing = new AbortController();

  /** Follows a call that loads a page to the page that finishes it. */
  async function send(request: SurfaceRequest): Promise<SurfaceResponse> {
    const began = Date.now();
    const first = await ask(request);
    if (typeof first === 'object') return first;
    const joined = first === 'rejoined' || request.method === 'result';
    for (let loads = 1; loads <= MAX_LOADS && request.method !== 'describe'; loads++) {
      const { id } = request;
      const wait = request.wait && Math.max(0, request.wait - (Date.now() - began));
      const later = (await ask({ ...lookUpOf(request, `${id}:${loads}`), wait })) as
        InvokeResponse | Loading;
      if (typeof later !== 'object') continue;
      // The call had started, whatever kept the look-up from its outcome.
      return later.ok
        ? asAnswerTo(id, later, joined)
        : { ...later, id, error: { ...later.error, outcome: 'unknown' } };
    }
    throw new Error('The frame kept loading pages.');
  }

  /** Gives the response, or `Loading` if the surface went while the call was loading a page. */
  function ask(request: SurfaceRequest): Promise<SurfaceResponse | Loading> {
    return new Promise((resolve, reject) => {
      const offered: MessagePort[] = [];
      let chosen: MessagePort | undefined;
      let loading: Loading | undefined;
      // Counted in ticks, not time: a parent that was stalled has not read its messages yet.
      let silentTicks = 0;
      const post = (message: ParentMessage): void => chosen?.postMessage(message);
      const timer = setInterval(tick, TICK_MS);

      function end(): void {
        clearInterval(timer);
        closing.signal.removeEventListener('abort', cancel);
        for (const port of offered) port.close();
      }

      function refuse(code: Code, message: string): void {
        end();
        resolve({
          protocol: request.protocol,
          id: request.id,
          ok: false,
          error: { code, message },
        });
      }

      function cancel(): void {
        if (chosen) post('cancel');
        else refuse('CANCELLED', 'This client is closed.');
      }

      function moveOn(): void {
        end();
        resolve(loading ?? 'loading');
      }

      function receive(port: MessagePort, message: FrameMessage): void {
        silentTicks = 0;
        if (typeof message === 'object') {
          post('received');
          end();
          resolve(message.response);
        } else if (message === 'loading' || message === 'rejoined') loading = message;
        else if (message === 'gone') moveOn();
        else if (!chosen) {
          // Several offers may be taken up, but the request is sent on only one.
          chosen = port;
          try {
            post({ request, confirms: true });
          } catch {
            refuse('INVALID_REQUEST', '`input` must be JSON.');
          }
        }
      }

      function tick(): void {
        if (silentTicks++ * TICK_MS < timeout) return chosen ? post('ping') : offer();
        if (!chosen) {
          const absent = `No surface at ${origin} answered. It needs parent-origins="${location.origin}".`;
          return refuse('NO_SURFACE', absent);
        }
        // A page may die without a last word.
        if (loading) return moveOn();
        post('cancel');
        post('gave-up');
        end();
        reject(new Error('The frame stopped answering.'));
      }

      function offer(): void {
        const { port1, port2 } = new MessageChannel();
        offered.push(port1);
        port1.onmessage = ({ data }: MessageEvent<FrameMessage>) => receive(port1, data);
        frame.contentWindow?.postMessage({ type: OFFER, app } satisfies Offer, origin!, [port2]);
      }

      closing.signal.addEventListener('abort', cancel);
      if (closing.signal.aborted) cancel();
      else tick();
    });
  }

  return { ...createSurfaceClient(send), close: () => closing.abort() };
}
