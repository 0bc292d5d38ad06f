import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import type { JWTPayload } from 'jose';
import type { LevelWithSilent, Logger } from 'pino';
import type { GatewayLimits } from './limits.js';
import type { GatewayAuditEvent } from './audit-event.js';

interface Identity {
  readonly userId: string;
  /** Unix milliseconds. A credential issued after a revocation is not covered by it. */
  readonly issuedAt?: number;
  /** Unix milliseconds. */
  readonly expiresAt?: number;
}

/** Whose page it is. */
export interface PageIdentity extends Identity {
  /** @internal Sent in the welcome frame, for the page to present from then on. */
  readonly token?: string;
}

/** Which agent calls, and for whom. */
export interface AgentIdentity extends Identity {
  readonly agentId: string;
  /** Default: derived from the token. */
  readonly sessionId?: string;
  /** Shown to the person in place of `agentId`. */
  readonly agentName?: string;
  /** Capability ids, and names from `scopes`. Default: `'*'`, all that the page exposes. */
  readonly scope?: readonly string[] | '*';
  /** The agent reaches only pages from these origins. Default: every page of its user. */
  readonly origins?: readonly string[];
  /** Shares the per-tenant caps. Default: `userId`. */
  readonly tenant?: string;
  readonly delegationId?: string;
}

export interface VerifyContext {
  /** Of the agent's request, or of the page's WebSocket upgrade. */
  readonly headers: IncomingHttpHeaders;
  /** Always present for a page. */
  readonly origin: string | undefined;
}

type HookAnswer<Who> = Who | null | undefined | false;

/** Returns nothing to refuse the token. Throwing or taking too long refuses it for now. */
export type VerifyHook<Who> = (
  token: string,
  context: VerifyContext,
) => HookAnswer<Who> | Promise<HookAnswer<Who>>;

export interface JwtOptions<Who> {
  readonly jwksUrl: string;
  readonly issuer: string;
  /** Pages and agents must have different audiences. */
  readonly audience: string;
  /** Adds to or replaces what the standard claims gave. Return nothing to refuse the token. */
  readonly identify?: (claims: JWTPayload) => HookAnswer<Partial<Who>>;
}

export interface RedisOptions {
  readonly url: string;
  /** Begins every key and channel. Default: `pling`. */
  readonly prefix?: string;
  /** PEM certificates to trust for `rediss://`, in place of Node's. */
  readonly ca?: string | Buffer | readonly (string | Buffer)[];
}

/** Who is signed in to the app. */
interface CurrentUser {
  readonly userId: string;
  /** Shown on the consent page, so that the person sees which account they connect. */
  readonly name?: string;
}

export interface OAuthOptions {
  /** Reads the app's own login from a browser's request. Return nothing if nobody is signed in. */
  readonly currentUser: (
    request: IncomingMessage,
  ) => HookAnswer<CurrentUser> | Promise<HookAnswer<CurrentUser>>;
  /** The login page. A string gets `?return_to=` and the address to send the person back to. */
  readonly loginUrl: string | ((returnTo: string) => string | Promise<string>);
  /** What the consent page calls the app. Default: its host. */
  readonly appName?: string;
  /** The address of CSS for the consent page. */
  readonly stylesheet?: string;
}

export interface GatewayOptions {
  /** The exact origins whose pages may connect. A function is asked at each request. */
  readonly origins: readonly string[] | (() => readonly string[]);
  /** Without it, only tokens from `createPageToken()` are accepted. */
  readonly verifyPage?: VerifyHook<PageIdentity> | JwtOptions<PageIdentity>;
  /** Without it, only tokens from `createSession()` and `oauth` are accepted. */
  readonly verifyAgent?: VerifyHook<AgentIdentity> | JwtOptions<AgentIdentity>;
  /** Makes the gateway its own authorization server. It needs the package `oidc-provider`. */
  readonly oauth?: OAuthOptions;
  /** Names for sets of capabilities, which any agent's scope may use. OAuth clients ask for them. */
  readonly scopes?: Readonly<
    Record<
      string,
      {
        /** What the name allows, in words for the person. */
        readonly description: string;
        /** Capability ids, or `'*'` for all that the page exposes. */
        readonly capabilities: readonly string[] | '*';
      }
    >
  >;
  /** Signs the gateway's own tokens: 32 characters or more. Default: random, for this process. */
  readonly secret?: string;
  /** The origin at which agents reach the gateway, such as `https://app.example.com`. */
  readonly publicUrl?: string;
  /** The page that an agent asks the person to open, when none is. Default: from `origins`. */
  readonly appUrl?: string;
  /** Host names to answer to, besides loopback and that of `publicUrl`. */
  readonly hosts?: readonly string[];
  /** Put before every route, such as `/pling`. */
  readonly basePath?: string;
  /** How many proxies in front of the gateway append to `X-Forwarded-For`. Default: 0. */
  readonly proxies?: number;
  /** Named in the OAuth resource metadata. Default: the issuer of agents' JWTs. */
  readonly authorizationServers?: readonly string[];
  /** A `redis://` or `rediss://` URL that all nodes share. One node needs none. */
  readonly redis?: string | RedisOptions;
  /** Where revocations and grants are kept if there is no `redis`. Default: the user's data folder. */
  readonly dataDir?: string;
  /** Milliseconds after which an MCP call that still waits is answered `pending`. */
  readonly waitMs?: number;
  readonly limits?: Partial<GatewayLimits>;
  /** The bearer token for `/metrics`. Without it the route does not exist. */
  readonly metricsToken?: string;
  /** A pino logger, a level for one that writes to stderr, or `false`. Default: `info`. */
  readonly logger?: Logger | LevelWithSilent | false;
  /** Gets every audit event. It is not awaited, and its failures are logged. */
  readonly onAudit?: (event: GatewayAuditEvent) => unknown;
  /** @internal Nothing can revoke its tokens, so it needs no `dataDir`. */
  readonly transient?: boolean;
  /** @internal The next step that `NO_SURFACE` names. */
  readonly noSurfaceHint?: () => string | Promise<string>;
  /** @internal Serves the requests that pass the guard and match no route. */
  readonly fallback?: (request: IncomingMessage, response: ServerResponse) => void;
  /** @internal More upgrade paths behind the guard. They authenticate their own peers. */
  readonly upgrades?: Readonly<
    Record<string, (request: IncomingMessage, socket: Duplex, head: Buffer) => void>
  >;
}
