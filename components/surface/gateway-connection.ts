import { PAIRING_PREFIX } from '../../src/bridge/frames.js';
import { bridgeAddress, type LinkProblem } from '../../src/transports/bridge-address.js';
import {
  openGatewayLink,
  type GatewayLink,
  type LinkState,
} from '../../src/transports/gateway-link.js';
import {
  onPairingChange,
  rememberedToken,
  rememberToken,
  servedPairing,
  spendPairingCode,
  takePairingCode,
} from '../../src/transports/pairing.js';
import { readStored, writeStored } from '../../src/transports/web-storage.js';
import { isLoopback } from '../../src/bridge/origins.js';
import { causesIn } from '../../src/markup/witnesses/causes.js';
import { hasOutcomeDatabase } from '../../src/outcomes/indexed-db.js';
import type { SurfacePort } from '../../src/surface/port.js';
import { connectedAs } from '../activity/user.js';
import { noteOf } from '../connection/note.js';
import { askToPair } from '../connection/pairing.js';
import type { SurfaceHost } from './host.js';

const IDLE: LinkState = { status: 'idle', agents: [] };

/** By gateway, the first user that this document connected as. What it shows may be theirs. */
const owners = new Map<string, string>();

const eraseCalls = (): void =>
  void import('./document-calls.js').then((calls) => calls.eraseCalls());

/**
 * The page has cleared its `token`. It may now connect as another user, and must clear its own
 * view.
 */
export function signOut(): void {
  owners.clear();
  eraseCalls();
}

/** Expired outcomes are dropped when the record is opened. With no link, no call would open it. */
async function tidyCalls(): Promise<void> {
  if (await hasOutcomeDatabase()) (await import('./document-calls.js')).documentBook();
}

function report(host: SurfaceHost, problem: LinkProblem): void {
  host.report({ fix: 'See docs/bridge.md.', ...problem });
}

/** Connects the element to its gateway. Returns a function that ends the connection. */
export function connectGateway(host: SurfaceHost): () => void {
  const { element } = host;
  const named = bridgeAddress(element.bridge);
  const served = servedPairing(named);
  const url = served?.url ?? named;
  const ended = new AbortController();

  if (url) keepConnected(host, url, served?.token, ended.signal);
  else if (element.bridge?.trim()) {
    const reason = { code: 'BRIDGE_INVALID', message: `"${element.bridge}" is no address.` };
    report(host, { ...reason, fix: 'Begin it with ws://, wss:// or /.' });
    host.setStatus({ status: 'refused', reason });
    ended.signal.onabort = () => host.setStatus({ status: 'idle' });
  }
  return () => ended.abort();
}

/** Chooses the credential, and lets the person pair, see, disconnect and try again. */
function keepConnected(
  host: SurfaceHost,
  url: URL,
  servedToken: string | undefined,
  signal: AbortSignal,
): void {
  const { element } = host;
  const disconnectedKey = `pling.disconnected:${url.href}`;
  /** The page has a credential that no person gave it. */
  const hasOwnToken = !!(element.token || servedToken);
  const isDisconnected = (): boolean =>
    hasOwnToken && !!readStored('sessionStorage', disconnectedKey);
  let paired = rememberedToken(url);
  let code: string | undefined;
  let link: GatewayLink | undefined;
  let shown = IDLE;
  /** This connection's user. Unlike `owners`, it is kept when another surface signs out. */
  let user: string | undefined;

  async function token(): Promise<string | undefined> {
    if (code) return PAIRING_PREFIX + code;
    const { token: source } = element;
    // The function may run during a call, and its request must not pass for that call's save.
    const own =
      typeof source === 'function'
        ? await causesIn(window).aside(() => source.call(element))
        : source;
    return own?.trim() || servedToken || paired;
  }

  function owner(first?: string): string | undefined {
    if (first && !owners.has(url.href)) {
      owners.set(url.href, first);
      void import('./document-calls.js').then((calls) => calls.eraseUnlessArrivedFor(first));
    }
    user ??= owners.get(url.href);
    if (first && first === user) connectedAs.set(element, first);
    return user;
  }

  function show(state: LinkState, mayConnect = state.status === 'refused'): void {
    const { status, agents, reason: problem } = state;
    const reason = problem && {
      code: problem.code,
      message: [problem.message, problem.fix].join(' ').trim(),
    };
    const isNewProblem = problem?.code !== shown.reason?.code;
    const isNews = isNewProblem || status !== shown.status;
    shown = state;
    noteOf(element).showConnection(
      status === 'idle' && !mayConnect
        ? undefined
        : { status, reason, agents, disconnect, connect: mayConnect ? connect : undefined },
    );
    if (problem && isNewProblem) report(host, problem);
    if (isNews) host.setStatus({ status, reason });
  }

  function onState(state: LinkState): void {
    if (state.status !== 'refused' || !code) return show(state);
    code = undefined;
    // A used link must not cost the page a pairing that it already has.
    if (paired || hasOwnToken) start();
    else show(state, false);
  }

  function onToken(given: string): void {
    code = undefined;
    rememberToken(url, (paired = given));
  }

  /** The gateway is sent the catalog first of all. */
  async function indexedPort(): Promise<SurfacePort> {
    const port = await host.port();
    await port.catchUp();
    return port;
  }

  function start(): void {
    link?.end();
    if (!code && !paired && !hasOwnToken) return show(IDLE);
    let wanted = true;
    link = { end: () => (wanted = false), sayDisconnected() {}, presentToken: () => false };
    indexedPort().then(
      (port) => {
        if (!wanted) return;
        link = openGatewayLink({
          port,
          url,
          token,
          tokenVaries: () => typeof element.token === 'function',
          owner,
          onSignOut: eraseCalls,
          onToken,
          onState,
          onDiagnostic: (problem) => report(host, problem),
          tap() {
            const tap = host.tap();
            return tap && ((event) => tap({ type: 'frame', ...event }));
          },
        });
      },
      () => {
        const reason = { code: 'LOAD_FAILED', message: 'The surface could not load.' };
        if (wanted) show({ ...IDLE, status: 'refused', reason });
      },
    );
  }

  function connect(): void {
    writeStored('sessionStorage', disconnectedKey, undefined);
    start();
  }

  function disconnect(): void {
    link?.sayDisconnected(!hasOwnToken);
    link?.end();
    rememberToken(url, (code = paired = undefined));
    // Else the next page load would undo the person's choice.
    if (hasOwnToken) writeStored('sessionStorage', disconnectedKey, 'yes');
    show(IDLE, hasOwnToken);
  }

  async function offerPairing(): Promise<void> {
    const offered = takePairingCode();
    if (!offered) return;
    if (!isLoopback(url.hostname)) {
      const message = `A pairing link cannot connect to ${url.host}, which is not loopback.`;
      report(host, { code: 'PAIRING_NOT_LOCAL', message, fix: 'Give the surface a token.' });
    } else if (await askToPair(element, { bridge: url.href, signal })) {
      spendPairingCode((code = offered));
      connect();
    }
  }

  // All token functions count as the same: a framework makes a new one at each render, and it is
  // asked again before calls anyway.
  const credential = (): unknown => typeof element.token === 'function' || element.token;
  let given = credential();
  const tokenWatch = {
    hostUpdated(): void {
      const isNew = given !== (given = credential());
      // Turning `token` on or off replaces this connection.
      if (isNew && hasOwnToken && given && !isDisconnected() && !link?.presentToken()) start();
    },
  };
  element.addController(tokenWatch);

  addEventListener('hashchange', () => void offerPairing(), { signal });
  onPairingChange(() => {
    const remembered = rememberedToken(url);
    if (remembered === paired) return;
    paired = remembered;
    if (!hasOwnToken) start();
  }, signal);
  signal.onabort = () => {
    element.removeController(tokenWatch);
    // An element that stays has had its token cleared or its bridge changed.
    link?.end(element.isConnected ? 'SESSION_REVOKED' : 'PAGE_CLOSED');
    show(IDLE);
  };

  if (isDisconnected()) show(IDLE, true);
  else start();
  void offerPairing();
  if (!link) tidyCalls().catch(() => {});
}
