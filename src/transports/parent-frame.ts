import type { SurfacePort } from '../surface/port.js';
import type { Dispose } from '../core/action.js';
import {
  exactOrigin,
  OFFER,
  type FrameMessage,
  type Offer,
  type ParentMessage,
} from './parent-messages.js';

const TRANSPORT = 'parent';

/** Lets the page that frames this one reach the surface, if its origin is listed. */
export function acceptParent(surface: SurfacePort, origins: readonly string[]): Dispose {
  const allowed = origins.map(exactOrigin);
  const listening = new AbortController();
  const { signal } = listening;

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
    let call: AbortController | undefined;
    port.onmessage = ({ data }: MessageEvent<ParentMessage | null>) => {
      if (data === 'cancel') call?.abort();
      else if (data === 'ping') post('pong');
      else if (!call && !signal.aborted) {
        call = new AbortController();
        void surface
          .handle(data?.request, { transport: TRANSPORT, session, signal: call.signal })
          .then((response) => post({ response }))
          .finally(() => port.close());
      } else if (!call) port.close();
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
  const withdraw = (code: 'PAGE_CLOSED' | 'SESSION_REVOKED'): void =>
    surface.withdraw(({ transport }) => transport === TRANSPORT, code);
  addEventListener('pagehide', () => withdraw('PAGE_CLOSED'), { signal });

  return () => {
    listening.abort();
    withdraw('SESSION_REVOKED');
  };
}
