import type { BridgeChannel } from '../../bridge/channel.js';
import type { BridgeBinding, BridgeHostOptions, Reauthorization } from '../bridge/bridge-host.js';
import type { BridgeVerifiedSession } from '../bridge/handshake.js';
import type { BridgeNonce } from '../bridge/nonce-store.js';
import type { Envelope } from './envelope.js';
import type { Actor, GateOptions, RequestContext } from './gate.js';
import type { HeadlessMount, HeadlessTarget } from './headless.js';
import type { AgentMetadata, Offer } from './members.js';
import type { CapabilityProjectionLimits } from './projection.js';

type HookAnswer = BridgeVerifiedSession | false | null | undefined;

/** What agents may call, who may call it, and what runs it when no page is attached. */
export interface AgentServerTarget extends HeadlessTarget {
  /** The only members that can be called. Default: what the surface exposes. */
  readonly metadata?: AgentMetadata;
  /** Every call needs a token with this scope. */
  readonly scope?: string;
  /** Every call counts against this quota, such as `100/min`, in the plugin's own notation. */
  readonly rateLimit?: string;
}

export interface AgentServerOptions extends BridgeHostOptions, GateOptions {
  /** Default: only an attached page, with what its surface exposes. */
  readonly target?: AgentServerTarget;
  /** The element in which `target.html` is mounted. Default: a new jsdom window's body. */
  readonly createHost?: () => Element;
  /** Finds the credential of a request to `asMiddleware`. Without it, requests are anonymous. */
  readonly resolveAuth?: (request: Request) => RequestContext | Promise<RequestContext>;
  /** Without it no page is accepted. */
  readonly verifyBridgeSession?: (token: string) => HookAnswer | Promise<HookAnswer>;
  /** Asked before and after each call to a page. Without it no call reaches one. */
  readonly reauthorizeBridgeInvoke?: (
    binding: BridgeBinding & { readonly actor?: Actor },
  ) => Reauthorization | Promise<Reauthorization>;
  /** How long a call waits for an attached channel to be verified. Default 1,000. */
  readonly bridgeHandshakeTimeoutMs?: number;
  readonly projectionLimits?: CapabilityProjectionLimits;
}

export interface AgentService {
  /** The same as `callTool`. */
  handleToolCall(toolName: string, params?: unknown, context?: RequestContext): Promise<Envelope>;
  /** Serves `POST /__aihu/tools/call`, and answers null to any other request. */
  asMiddleware(): (request: Request) => Promise<Response | null>;
}

export interface AgentServer {
  readonly service: AgentService;
  /** The headless target, if there is one. */
  readonly mount: HeadlessMount | undefined;
  /** Runs `tag/member` on the attached page, or else on the headless target. Never rejects. */
  callTool(toolName: string, params?: unknown, context?: RequestContext): Promise<Envelope>;
  /** The attached page's last snapshot, or else the headless target's state. */
  serialize(): unknown;
  /** Once verified, the channel replaces any earlier page. Returns a function that detaches it. */
  attachBridge(channel: BridgeChannel): () => void;
  /** For the channel that was attached last, which has also been sent a nonce of its own. */
  issueBridgeNonce(ttlMs?: number): BridgeNonce;
  /** Ends the page and its calls, and refuses the identity, or that one grant, from now on. */
  revokeBridgeSession(identity: string, scope?: { readonly grantVersion: string }): void;
  dispose(): void;
  /** @internal What can be called now. */
  offer(): Promise<Offer>;
  /** @internal */
  onOfferChange(listener: () => unknown): () => void;
}
