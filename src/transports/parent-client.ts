import { createSurfaceClient, type SurfaceClient } from '../protocol/client.js';
import type { SurfaceRequest, SurfaceResponse } from '../protocol/envelopes.js';
import {
  exactOrigin,
  OFFER,
  type FrameMessage,
  type Offer,
  type ParentMessage,
} from './parent-messages.js';

const TICK_MS = 100;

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

  function send(request: SurfaceRequest): Promise<SurfaceResponse> {
    return new Promise((resolve, reject) => {
      const offered: MessagePort[] = [];
      let chosen: MessagePort | undefined;
      // Counted in ticks, not time: a parent that was stalled has not read its messages yet.
      let silentTicks = 0;
      const post = (message: ParentMessage): void => chosen?.postMessage(message);
      const timer = setInterval(tick, TICK_MS);

      function end(): void {
        clearInterval(timer);
        closing.signal.removeEventListener('abort', cancel);
        for (const port of offered) port.close();
      }

      function refuse(code: string, message: string): void {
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

      function receive(port: MessagePort, message: FrameMessage): void {
        silentTicks = 0;
        if (typeof message === 'object') {
          end();
          resolve(message.response);
        } else if (!chosen) {
          // Several offers may be taken up, but the request is sent on only one.
          chosen = port;
          try {
            post({ request });
          } catch {
            refuse('INVALID_REQUEST', '`input` must be JSON.');
          }
        }
      }

      function tick(): void {
        if (silentTicks++ * TICK_MS < timeout) return chosen ? post('ping') : offer();
        const absent = `No surface at ${origin} answered. It needs parent-origins="${location.origin}".`;
        // Under a key, an earlier try may have run, so the outcome is unknown either way.
        if (!chosen && !('key' in request && request.key)) return refuse('NO_SURFACE', absent);
        post('cancel');
        end();
        reject(new Error(chosen ? 'The frame stopped answering.' : absent));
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
