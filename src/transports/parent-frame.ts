import type { AnswerFate, Caller, SurfacePort } from '../surface/port.js';
import type { Dispose } from '../core/action.js';
import { exactOrigin } from '../bridge/origins.js';
import { OFFER, type FrameMessage, type Offer, type ParentMessage } from './parent-messages.js';

const TRANSPORT = 'parent';

/** Lets the page that frames this one reach the surface, if its origin is listed. */
export function acceptParent(surface: SurfacePort, origins: readonly string[]): Dispose {
  const allowed = origins.map(exactOrigin);
  const listening = new AbortController();
  const { signal } = listening;
  /** The requests whose call is loading a page. */
  const loading = new Map<Caller, MessagePort>();

  function serve(port: MessagePort, origin: string): void {
    const post = (message: FrameMessage): void => port.postMessage(message);
    // The browser vouches for the origin, so it is the name that the person sees.
    const session = {
      agentId: origin,
      sessionId: origin,
      userId: 'anonymous',
      expiresAt: Number.MAX_SAFE_INTEGER,
      scope: () => true,
    };
    const call = new AbortController();
    let asked = false;
    let fate: AnswerFate = 'underway';

    async function answer(request: unknown, confirms: unknown): Promise<void> {
      const caller: Caller = {
        transport: TRANSPORT,
        session,
        signal: call.signal,
        trackAnswer: confirms ? () => () => fate : undefined,
        onPending(stage, replayed) {
          if (stage !== 'load') return;
          loading.set(caller, port);
          post(replayed ? 'rejoined' : 'loading');
        },
      };
      try {
        post({ response: await surface.handle(request, caller) });
      } finally {
        loading.delete(caller);
        if (!confirms) port.close();
      }
    }

    port.onmessage = ({ data }: MessageEvent<ParentMessage | null>) => {
      if (data === 'cancel') call.abort();
      else if (data === 'ping') post('pong');
      else if (data === 'received' || data === 'gave-up') {
        // Whoever cancels has stopped waiting for the outcome.
        fate = data === 'received' && !call.signal.aborted ? 'arrived' : 'lost';
        port.close();
      } else if (!asked && !signal.aborted) {
        asked = true;
        void answer(data?.request, data?.confirms);
      } else if (!asked) port.close();
    };
    post('ready');
  }

  addEventListener(
    'message',
    ({ data, origin, source, ports: [port] }: MessageEvent<Offer | null>) => {
      if (data?.type !== OFFER || !port || source !== parent || parent === window) return;
      if (allowed.includes(origin) && (data.app ?? surface.app) === surface.app)
        serve(port, origin);
    },
    { signal },
  );

  /** A call that is loading a page is not withdrawn: its parent asks the next page about it. */
  function withdraw(code: 'PAGE_CLOSED' | 'SESSION_REVOKED'): void {
    for (const port of loading.values()) {
      port.postMessage('gone' satisfies FrameMessage);
      port.close();
    }
    surface.withdraw((caller) => caller.transport === TRANSPORT && !loading.has(caller), code);
  }
  addEventListener('pagehide', () => withdraw('PAGE_CLOSED'), { signal });

  return () => {
    listening.abort();
    withdraw('SESSION_REVOKED');
  };
}
