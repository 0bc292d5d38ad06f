import type { BridgeServerMessage } from '../bridge/frames.js';
import type { WithdrawCode } from '../surface/port.js';
import { revokes, type AgentFilter } from '../bridge/revocation.js';
import { USER_CHANGED } from '../bridge/user-changed.js';
import { nextTask } from '../core/next-task.js';
import { withdrawal } from '../surface/withdrawal.js';
import { MAX_DELAY_MS, redialDelay } from './back-off.js';
import { loopbackBlock, unreachable, type LinkProblem } from './bridge-address.js';
import { openGatewaySocket, type GatewaySocket, type SurfaceServing } from './gateway-socket.js';
import { leasePageId } from './page-id.js';
import { followUse } from './page-use.js';
import { BRIDGE_TRANSPORT } from './surface-dispatcher.js';
import { Vouching } from './vouching.js';

/** The heartbeat assumed until `welcome` names one. */
const HANDSHAKE_BEAT_MS = 5000;
/** Counted in ticks, not time: a page that was stalled or frozen has not read its frames yet. */
const MISSED_BEATS = 3;

const SIGNED_OUT = ['BRIDGE_REVOKED', 'SESSION_REVOKED', USER_CHANGED.code];

const causeOf = (reason?: LinkProblem): WithdrawCode =>
  reason?.code === USER_CHANGED.code ? USER_CHANGED.code : 'SESSION_REVOKED';

export type LinkStatus = 'idle' | 'connecting' | 'connected' | 'offline' | 'refused';

export interface LinkState {
  readonly status: LinkStatus;
  readonly reason?: LinkProblem;
  readonly agents: readonly { readonly id: string; readonly name: string }[];
}

export interface GatewayLinkOptions extends SurfaceServing {
  readonly url: URL;
  /** Asked before each dial and, if it varies, before calls. Without a token the link goes idle. */
  readonly token: () => string | undefined | Promise<string | undefined>;
  readonly tokenVaries: () => boolean;
  /** Gives the user to whom the document belongs. If it has none yet, `first` becomes that user. */
  readonly owner: (first?: string) => string | undefined;
  /** The user has signed out, was revoked, or has given way to another. */
  readonly onSignOut: () => void;
  /** The gateway exchanged a pairing code for this token. */
  readonly onToken?: (token: string) => void;
  readonly onState: (state: LinkState) => void;
}

export interface GatewayLink {
  /** Withdraws its calls too: as revoked, unless it is given another cause. */
  end(cause?: WithdrawCode): void;
  /** Tells the gateway that the person has chosen Disconnect. Call `end` next. */
  sayDisconnected(unpaired: boolean): void;
  /** `token` now gives another. Returns whether the link can go on with it. */
  presentToken(): boolean;
}

/** Keeps a surface connected to a gateway until it is refused. */
export function openGatewayLink(options: GatewayLinkOptions): GatewayLink {
  const { port, url } = options;
  const page = leasePageId(port.app);
  const listening = new AbortController();
  let socket: GatewaySocket | undefined;
  let status: LinkStatus | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  /** Advances at each hang-up, which voids whatever an earlier dial still awaits. */
  let attempt = 0;
  let missed = 0;
  /** When the link last connected or, while it is down, was lost. */
  let since = performance.now();
  let left = false;
  const vouching = new Vouching({
    ...options,
    onSilence: () => redial(unreachable(url)),
    onUserLost(reason) {
      halt(causeOf(reason));
      // The calls that this refuses are answered first, so that they read as not run.
      void nextTask().then(() => listening.signal.aborted || finish(reason));
    },
  });

  const tellUse = followUse((ago) => socket?.send({ type: 'used', ago }), listening.signal);

  function show(next: LinkStatus, reason?: LinkProblem, agents: LinkState['agents'] = []): void {
    status = next;
    options.onState({ status, reason, agents });
  }

  function withdraw(code: WithdrawCode, only: AgentFilter = {}): void {
    port.withdraw(
      ({ transport, session }) => transport === BRIDGE_TRANSPORT && revokes(only, session),
      code,
    );
  }

  function hangUp(): void {
    attempt++;
    clearTimeout(timer);
    vouching.disconnect();
    socket?.close();
    socket = undefined;
  }

  function halt(cause: WithdrawCode): void {
    vouching.end(withdrawal(cause));
    withdraw(cause);
  }

  function end(cause: WithdrawCode = 'SESSION_REVOKED'): void {
    if (listening.signal.aborted) return;
    listening.abort();
    hangUp();
    page.release();
    halt(cause);
  }

  /** Ends the link for good: refused for `reason`, or idle because the page has no token. */
  function finish(reason?: LinkProblem): void {
    if (!reason || SIGNED_OUT.includes(reason.code)) options.onSignOut();
    end(causeOf(reason));
    show(reason ? 'refused' : 'idle', reason);
  }

  /** Open calls go on: the agent can fetch their outcomes over the next socket. */
  function redial(reason: LinkProblem, delay?: number): void {
    hangUp();
    const now = performance.now();
    if (status === 'connected') {
      // A connection that held is retried at once; one that flaps is not.
      if (now - since > 1000) delay ??= Math.random() * 200;
      since = now;
    }
    if (!left) timer = setTimeout(dial, delay ?? redialDelay(now - since));
    show('offline', reason);
  }

  function expectBeats(ms: number): void {
    clearTimeout(timer);
    timer = setTimeout(() => (++missed < MISSED_BEATS ? expectBeats(ms) : onClose()), ms);
  }

  function onClose(): void {
    if (status === 'connected') return redial(unreachable(url));
    hangUp();
    const current = attempt;
    void loopbackBlock(url, hurry).then((block) => {
      if (current === attempt) redial(block ?? unreachable(url), block && 2 * MAX_DELAY_MS);
    });
  }

  function onFrame(frame: BridgeServerMessage, token: string): void {
    missed = 0;
    switch (frame.type) {
      case 'welcome': {
        const { userId } = frame;
        // Another surface of the document may have connected since the hello.
        if (userId && options.owner(userId) !== userId) return finish(USER_CHANGED);
        since = performance.now();
        if (frame.token) options.onToken?.(frame.token);
        expectBeats(frame.heartbeatMs || HANDSHAKE_BEAT_MS);
        void vouching.connect({
          token: frame.token ?? token,
          send: userId ? socket!.send : undefined,
        });
        tellUse();
        return show('connected');
      }
      case 'invoke':
        if (status === 'connected') return;
        // A server with only the five basic frames sends no welcome and no pings.
        clearTimeout(timer);
        void vouching.connect({ token });
        return show('connected');
      case 'vouched':
        return vouching.hear(frame);
      case 'agents':
        return show('connected', undefined, Array.isArray(frame.agents) ? frame.agents : []);
      case 'revoke':
        return withdraw('SESSION_REVOKED', frame);
      case 'refused': {
        const reason = { code: frame.code, message: frame.message };
        // This page is alive, so the one that took its id is a copy and not its successor.
        const copied = frame.code === 'BRIDGE_REPLACED';
        if (copied) page.renew();
        return copied || frame.retry ? redial(reason) : finish(reason);
      }
    }
  }

  function open(token: string | undefined): void {
    if (!token) return finish();
    try {
      socket = openGatewaySocket({
        ...options,
        token,
        pageId: page.id,
        userId: options.owner(),
        vouching,
        onFrame: (frame) => onFrame(frame, token),
        onClose,
      });
    } catch {
      const message = `The browser forbids ${url.origin} on this page.`;
      finish({ code: 'BRIDGE_BLOCKED', message, fix: 'Use a wss: gateway.' });
    }
  }

  function dial(): void {
    hangUp();
    const current = attempt;
    missed = 0;
    expectBeats(HANDSHAKE_BEAT_MS);
    Promise.resolve()
      .then(() => (current === attempt ? options.token() : undefined))
      .then(
        (token) => current === attempt && open(token),
        () =>
          current === attempt &&
          redial({ code: 'TOKEN_FAILED', message: 'The page could not check who is signed in.' }),
      );
  }

  /** Something changed that may have ended the outage. */
  function hurry(): void {
    if (status === 'offline' && !socket && !left && !listening.signal.aborted) dial();
  }

  // Capturing at the window also hears the events that are sent to the document.
  const on = (type: string, listener: () => void): void =>
    addEventListener(type, listener, { capture: true, signal: listening.signal });

  on('online', hurry);
  on('visibilitychange', () => document.hidden || hurry());
  on('pagehide', () => {
    left = true;
    withdraw('PAGE_CLOSED');
  });
  on('freeze', () => {
    // Not on pagehide, so that answers given while leaving still go out. An open socket would
    // keep the page out of the back/forward cache.
    if (left) hangUp();
    else socket?.send({ type: 'lifecycle', state: 'frozen' });
  });
  on('resume', () => socket?.send({ type: 'lifecycle', state: 'active' }));
  on('pageshow', () => {
    if (!left) return;
    left = false;
    start();
  });

  function start(): void {
    since = performance.now();
    dial();
    show('connecting');
  }

  // Not before the caller has `end`: whoever hears the first state may call it.
  queueMicrotask(() => listening.signal.aborted || start());
  return {
    end,
    sayDisconnected: (unpaired) =>
      socket?.send({ type: 'disconnect', unpaired: unpaired || undefined }),
    presentToken: () => vouching.presentToken(),
  };
}
