import type { CoreCode } from '../core/call-error.js';

// A page imports only the types of this file, so that it does not load the advice.

/** What a code means wherever it is given. */
export interface CodeRow {
  /** What an agent reads, unless the answer marks itself `unknown` or its key leaves a doubt. */
  readonly status: 'failed' | 'unknown';
  /**
   * Whether the action ran.
   * - `never`: no, and every try of the same request meets the same refusal.
   * - `no`: not in this try. An earlier try under the same key may have run.
   * - `varies`: the code is given both before and after the start, and the answer says which.
   * - `started`: yes, and some of its effect may stand.
   * - `maybe`: nobody can tell.
   */
  readonly ran: 'never' | 'no' | 'varies' | 'started' | 'maybe';
  /** For a code that a server refuses a request with. A page's own answer travels in a 200. */
  readonly http?: number;
  /** The next step, for whoever got the code. */
  readonly advice: string;
}

const NEVER = { status: 'failed', ran: 'never' } as const;
const NO = { status: 'failed', ran: 'no' } as const;
const VARIES = { status: 'failed', ran: 'varies' } as const;
const STARTED = { status: 'failed', ran: 'started' } as const;
const MAYBE = { status: 'unknown', ran: 'maybe' } as const;

const LATER = 'Call again later.';
const LOOK_UP = 'Look up the result, or check the page, before you repeat the call.';
const RECONNECTS = 'Wait for the page to connect again. If the call was sent, look up its result.';

/**
 * Every code that an agent, or a client of the protocol or the bridge, can be given.
 *
 * `npm run codes` writes docs/codes.md from it. A line comment is a heading there. A row's doc
 * comment gives its cause where the advice does not, and as a comment it weighs on no bundle.
 */
// prettier-ignore
export const CODES = {
  // The request itself
  /**
   * The body is not UTF-8 JSON, the envelope is malformed or past a limit, or a proxy dropped the
   * WebSocket upgrade.
   */
  INVALID_REQUEST: { ...NEVER, http: 400, advice: 'Mend the part of the request that the message names.' },
  PROTOCOL_VERSION_UNSUPPORTED: { ...NEVER, advice: 'Send the protocol that the message names.' },
  METHOD_NOT_SUPPORTED: { ...NEVER, advice: 'Use the method describe, invoke or result.' },
  /** A request is over `maxMessageBytes`. If it is the page's result, the answer is `unknown`. */
  MESSAGE_TOO_LARGE: { ...NEVER, http: 413, advice: 'Send, or ask for, less at once.' },
  /** The page's result nests too deeply to be read, and the answer is `unknown`. */
  MESSAGE_TOO_DEEP: { ...NEVER, http: 413, advice: 'Nest the message less deeply.' },

  // Admission to a surface
  /** The surface's `session` is `null`, or its function gave nothing. */
  SESSION_REQUIRED: { ...NO, advice: 'Ask the person to sign in on the page.' },
  SESSION_INVALID: { ...NO, advice: 'Give the surface a session with agentId, sessionId, userId and expiresAt.' },
  /**
   * A session or a token has expired, or the token is older than [the gateway's record of
   * revocations](deployment.md#lost-revocations).
   */
  SESSION_EXPIRED: { ...VARIES, http: 401, advice: 'Present a new token, or ask the person to sign in again.' },
  /** The session was revoked, or the person signed out. */
  SESSION_REVOKED: { ...VARIES, http: 401, advice: 'Ask the person to connect the agent again.' },
  /** It is not on the page now, not exposed or not in scope. The last two look alike on purpose. */
  CAPABILITY_NOT_EXPOSED: { ...VARIES, advice: 'Describe the page to see what is offered.' },
  /** A rate limit, or the tenant's [pace](gateway.md#pace), was passed. */
  RATE_LIMITED: { ...NO, http: 429, advice: 'Wait as long as the message says, then call again.' },
  RATE_LIMIT_UNAVAILABLE: { ...NO, http: 503, advice: `The rate limiter failed or was slow. ${LATER}` },
  /**
   * The request id is not new, or the key went to another page of the same app and this page has no
   * record of it.
   */
  REPLAY_DETECTED: { ...MAYBE, http: 409, advice: 'Look up that call, or check the page, before you use a new one.' },
  REPLAY_GUARD_UNAVAILABLE: { ...NO, advice: `The replay guard failed or is full. ${LATER}` },
  /** The surface is at `queuedWrites` or `openCalls`, or a write waited past `queueMs`. */
  QUEUE_FULL: { ...NO, advice: 'Wait for earlier calls to end, then call again.' },
  LOAD_FAILED: { ...NO, advice: 'A part of the package did not load. Reload the page.' },
  /** A fault of ours. A gateway logs its cause under the response's `X-Request-Id`. */
  INTERNAL_ERROR: { ...MAYBE, http: 500, advice: LOOK_UP },

  // The outcome record
  /** The key was used for another capability or other arguments. */
  KEY_CONFLICT: { ...NEVER, advice: 'Use a new key for a new call, and the same arguments for a retry.' },
  /** The call started and its end was not recorded: the page died, or another tab still runs it. */
  OUTCOME_UNKNOWN: { ...MAYBE, advice: 'Check the page: this key never runs again.' },
  /** The call never arrived, or its outcome has expired or been pushed out. */
  OUTCOME_NOT_FOUND: { ...MAYBE, advice: 'Check the page, or retry with the same key.' },
  /** IndexedDB is blocked, is full, or took over 3 s, so this try did not start. */
  OUTCOME_RECORD_UNAVAILABLE: { ...MAYBE, advice: 'Call again with the same key.' },
  /** The page holds [as many keys as it may](guarantees.md#the-outcome-record). */
  OUTCOME_RECORD_FULL: { ...NO, advice: 'Call again once older keys have expired, 24 hours after their use.' },

  // Before the action starts
  ACTION_NOT_FOUND: { ...NO, advice: 'The action or its record has left the page. Describe the page again.' },
  /**
   * It is disabled, [out of reach](operating.md#reach) or on another screen, or its form cannot be
   * submitted.
   */
  ACTION_UNAVAILABLE: { ...VARIES, advice: 'Describe the page to see why, and call again once the action is available.' },
  INVALID_ARGS: { ...NEVER, advice: 'Send the arguments as a JSON object.' },
  /** The input breaks the action's schema, or a rule of its form. */
  INVALID_PARAMS: { ...VARIES, advice: 'Mend the argument that the message names.' },
  INVALID_SCHEMA: { ...NO, advice: 'The page’s author must mend the action’s `input` schema.' },
  PERMISSION_DENIED: { ...VARIES, advice: 'The person said no, or the page cannot ask. Do not call again unless they ask for it.' },
  PERSON_EDITING: { ...VARIES, advice: 'The person is typing, has unsent edits in the form, or has moved to another record. Describe the page, and call again once they have finished.' },
  APPROVAL_EXPIRED: { ...VARIES, advice: 'Nobody answered the prompt. Ask the person to look at the page, then call again.' },
  /** The surface is at `waitingApprovals`. */
  APPROVAL_QUEUE_FULL: { ...VARIES, advice: 'Wait until the person has answered the open prompts.' },
  APPROVAL_STALE: { ...VARIES, advice: 'What was approved has changed. Describe the page, then call again.' },

  // Withdrawn
  CANCELLED: { ...VARIES, advice: 'If it had started, look up its result: cancelling undoes nothing.' },
  DEADLINE_EXCEEDED: { ...NO, advice: 'The page was too late to start. Bring its tab to the front, and call again.' },
  USER_CHANGED: { ...VARIES, advice: 'Another user has signed in to that browser. Ask the person to sign in again, and to reload the page.' },
  /** The page was left, or its surface was removed. */
  PAGE_CLOSED: { ...VARIES, advice: 'Open the page again. If the call had started, look up its result.' },

  // After the action started
  VALUE_REJECTED: { ...STARTED, advice: 'The page did not take a value. Mend the field that the message names.' },
  PAGE_REFUSED: { ...STARTED, advice: 'The page objected, or took the change back. Read its feedback before you call again.' },
  /** The server refused the save, or [its outcome is in doubt](outcomes.md#what-done-rests-on). */
  REQUEST_FAILED: { ...STARTED, advice: 'Read the page’s feedback; if the answer is unknown, check whether it was saved.' },
  /** A handler's `expect` did not hold in time. In a hidden tab, the answer is `unknown`. */
  EXPECTATION_FAILED: { ...STARTED, advice: 'Check the page before you repeat the call.' },
  EXECUTION_FAILED: { ...VARIES, advice: 'The page’s code threw. Its author can read the error in the HANDLER_THREW diagnostic.' },
  STEP_FAILED: { ...STARTED, advice: 'A step did not appear, or the page moved on. `flow` and `rows` say how far it got: call again only for what is left.' },
  HANDOFF_CANCELLED: { ...STARTED, advice: 'The person gave up what only they may finish. Do not call again unless they ask for it.' },
  HANDOFF_TIMEOUT: { ...STARTED, advice: 'The person did not finish in time. Ask them to look at the page, then call again.' },
  HANDOFF_FAILED: { ...VARIES, advice: 'No person is at this page. Use it in a browser.' },
  /** `handlerMs` has passed. */
  HANDLER_TIMEOUT: { ...MAYBE, advice: `The handler may yet finish. ${LOOK_UP}` },
  NO_OUTCOME: { ...MAYBE, advice: 'Nothing showed how the action ended, so check the page. Its author can settle this with `data-pling-request` or `data-pling-expect`.' },

  // Finding the page
  /**
   * No page of this user is connected, or not the one that was named. See [finding a
   * page](gateway.md#finding-a-page).
   */
  NO_SURFACE: { ...NO, http: 404, advice: 'Ask the person to open the app, or name a page that is connected.' },
  /** Several pages match. */
  AMBIGUOUS_SURFACE: { ...NO, http: 409, advice: 'Set `surface` to the id of one of `surfaces`.' },
  /** A protocol client's transport threw or timed out. */
  TRANSPORT_FAILED: { ...MAYBE, advice: LOOK_UP },

  // The bridge
  BRIDGE_HELLO_INVALID: { ...NO, advice: 'The page’s hello was refused. Reload it, or update its copy of the package.' },
  /** The page's handshake was late or refused. */
  BRIDGE_UNVERIFIED: { ...NO, advice: 'Give the page a token that the server accepts.' },
  /** A verifier or `reauthorizeBridgeInvoke` is absent, threw or was slow. */
  BRIDGE_AUTH_UNAVAILABLE: { ...NO, advice: LATER },
  BRIDGE_REVOKED: { ...VARIES, http: 403, advice: 'The page’s access was revoked. Give it a new token, or pair it again.' },
  BRIDGE_REVOCATION_STORE_FULL: { ...NO, advice: 'The server holds too many revocations to admit a page. Wait for some to expire.' },
  BRIDGE_OVERLOADED: { ...VARIES, advice: `A cap was reached, which the message names. ${LATER}` },
  /** The page closed, lost its connection, or did not come back from a load. */
  BRIDGE_DETACHED: { ...VARIES, advice: RECONNECTS },
  /** A newer connection took the page's place, as after a reload. */
  BRIDGE_REPLACED: { ...VARIES, advice: RECONNECTS },
  /** The page did not answer in time. */
  BRIDGE_TIMEOUT: { ...VARIES, advice: 'Bring the page’s tab to the front. If the call was sent, look up its result.' },
  PAGE_SUSPENDED: { ...VARIES, advice: 'The tab is frozen. Bring it to the front; if the call was sent, look up its result.' },
  BRIDGE_ERROR: { ...VARIES, advice: 'The page answered with an error. See its diagnostics.' },
  /**
   * Access was revoked while the page worked on the call. At the agent server, it stands for any
   * failure after a write was sent.
   */
  BRIDGE_RESULT_WITHHELD: { ...MAYBE, http: 403, advice: LOOK_UP },
  BRIDGE_BAD_FRAME: { ...NEVER, advice: 'Send an invoke frame with `opaqueActionId` and an `args` array.' },
  BRIDGE_UNKNOWN_ACTION: { ...NO, advice: 'The page does not offer that action. List its actions again.' },
  BRIDGE_ACTION_FAILED: { ...MAYBE, advice: 'The action threw. Check the page; its author can read the error in `onDiagnostic`.' },
  RESULT_TOO_LARGE: { ...MAYBE, advice: 'The result could not be sent. Ask for less at once, and check the page before you repeat a write.' },
  RESULT_NOT_JSON: { ...MAYBE, advice: 'The page’s author must return JSON. Check the page before you repeat a write.' },
  FRAME_INVALID: { ...MAYBE, advice: `The page sent a frame that cannot be read. ${LOOK_UP}` },

  // The gateway
  AUTH_REQUIRED: { ...NO, http: 401, advice: 'Send a bearer token.' },
  /** The token is unknown or malformed, and the gateway's log says why. */
  AUTH_INVALID: { ...NO, http: 401, advice: 'Get a new token.' },
  /**
   * A verifier, the key set or the page's `token` function failed, or the token's signing key is
   * not known yet.
   */
  AUTH_UNAVAILABLE: { ...NO, http: 503, advice: LATER },
  HOST_NOT_ALLOWED: { ...NO, http: 403, advice: 'Use an address that the gateway’s `publicUrl` or `hosts` names.' },
  ORIGIN_NOT_ALLOWED: { ...NO, http: 403, advice: 'Add the origin to the gateway’s `origins`.' },
  NOT_FOUND: { ...NO, http: 404, advice: 'Check the path and the gateway’s `basePath`.' },
  METHOD_NOT_ALLOWED: { ...NO, http: 405, advice: 'Use an HTTP method that the message names.' },
  REQUEST_TIMEOUT: { ...NO, http: 408, advice: 'The body came too slowly. Send it again.' },
  /** The user is at `maxOpenRequestsPerUser`. */
  TOO_MANY_REQUESTS: { ...NO, http: 429, advice: 'Wait for open requests to end, then call again.' },
  /** The node is [draining](deployment.md#shutting-down). */
  SHUTTING_DOWN: { ...VARIES, advice: 'Call again shortly. If the call was sent, look up its result first.' },
  BACKEND_UNAVAILABLE: { ...VARIES, advice: 'Redis is down, or `dataDir` cannot be written. If the call was sent, look up its result later.' },
  NODE_UNAVAILABLE: { ...NO, advice: `The page’s node does not answer. ${LATER}` },
  NODE_LOST: { ...MAYBE, advice: `The page’s node went away. ${LOOK_UP}` },
  /** `revoke()` is at [its limit](gateway.md#revocation). */
  REVOCATION_STORE_FULL: { ...NO, advice: 'Revoke the whole user, or wait for older revocations to expire.' },

  // The command line's shared port
  GATEWAY_UNAVAILABLE: { ...NO, advice: 'The port has no working owner. Run `pling doctor`.' },
  GATEWAY_ERROR: { ...VARIES, advice: 'The process that holds the port failed. See its output.' },
  TOKEN_INVALID: { ...NO, advice: 'Give the page a token that the gateway accepts, or pair it from a new link.' },
  /** The link was used already, or is too old. */
  PAIRING_EXPIRED: { ...NO, advice: 'Pair the page again from a new link.' },

  // The agent server
  AUTH_MISSING: { ...NO, http: 401, advice: 'Give the server an `authPlugin`.' },
  AUTH_UNVERIFIABLE: { ...NO, http: 401, advice: 'Give the `authPlugin` a `verify`.' },
  /**
   * The token lacks the target's `scope`. At the gateway, an OAuth token lacks a capability that a
   * page exposes.
   */
  SCOPE_DENIED: { ...NO, http: 403, advice: 'Get a token with the scope that the message names.' },
  ACTOR_DENIED: { ...NO, http: 403, advice: 'Use the token of someone who has access.' },
  ACTOR_UNAVAILABLE: { ...NO, http: 503, advice: 'The server’s `actorResolver` is absent, failed or was slow.' },
  CAPABILITY_DENIED: { ...NO, http: 403, advice: 'Ask for access to that data.' },
  CAPABILITY_UNAVAILABLE: { ...NO, http: 503, advice: 'The server’s `authorizeDataRead` is absent or failed, or its projection does not fit the result.' },
  RATE_LIMIT_MISSING: { ...NO, http: 429, advice: 'Give the server a `rateLimitPlugin`.' },
  HEADLESS_UNAVAILABLE: { ...NO, advice: 'The `html` target did not start. See `onBridgeDiagnostic`.' },
} satisfies Record<CoreCode, CodeRow> & Record<string, CodeRow>;

export type Code = keyof typeof CODES;

/** The codes whose row has this `ran`. */
export type CodeThatRan<Ran extends CodeRow['ran']> = {
  [Name in Code]: (typeof CODES)[Name]['ran'] extends Ran ? Name : never;
}[Code];

/** An author's own code promises nothing: only its answer can say that the action did not start. */
const AUTHORS_OWN: CodeRow = {
  ...VARIES,
  advice: 'This code is the app’s own. Read its message, and check the page if it had started.',
};

export function rowOf(code: string): CodeRow {
  return Object.hasOwn(CODES, code) ? CODES[code as Code] : AUTHORS_OWN;
}

/** The status with which a server refuses a request. A fault on the page's side is 503. */
export function httpStatusOf(code: string): number {
  return rowOf(code).http ?? 503;
}
