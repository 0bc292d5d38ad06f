export const BRIDGE_PROTOCOL_VERSION = 2;

/** The largest frame, in UTF-8 bytes, unless `welcome` names another size. */
export const MAX_FRAME_BYTES = 1024 * 1024;

/** The member that takes a whole envelope. Its arguments are `[envelope, VerifiedAgent]`. */
export const SURFACE_TAG = 'pling-surface';
export const SURFACE_MEMBER = 'handle';

/** A hello's token that begins with this carries a pairing link's single-use code. */
export const PAIRING_PREFIX = 'pair:';

/** What the server established about an agent. It never holds a credential. */
export interface VerifiedAgent {
  /** Stable across gateway restarts: outcomes are kept per agent and user. */
  readonly agentId: string;
  readonly sessionId: string;
  readonly userId: string;
  /** Unix milliseconds. */
  readonly expiresAt: number;
  /** The server's own note on the token, which the page repeats in `vouch`. */
  readonly stamp?: string;
  /** Absent: all that the page exposes. */
  readonly scope?: readonly string[];
  readonly agentName?: string;
  readonly delegationId?: string;
}

export interface BridgeHelloMessage {
  type: 'hello';
  protocol: number;
  nonce?: string;
  sessionToken?: string;
  sessionIdentity?: string;
  grantVersion?: string;
  /**
   * Sent by a page that knows more than the five basic frames (`hello`, `invoke`, `result`, `error`
   * and `snapshot`). After the bootstrap, other peers are sent only those.
   */
  page?: {
    /** Kept across reloads. It replaces a verified connection with the same id and identity. */
    id: string;
    /** The page's clock, in which deadlines are given. */
    now: number;
    /** The page reads several frames in one message, and may then answer in kind. */
    batches?: true;
    /** Whom the document belongs to, once it has connected. Another user's token is refused. */
    userId?: string;
  };
}

/** A call that is open on the page. */
export interface OpenCallFacts extends Pick<VerifiedAgent, 'agentId' | 'sessionId' | 'stamp'> {
  /** Its `callName`. Given if it came on an earlier connection, whose `cancel` may be lost. */
  readonly name?: string;
}

/** Asks whether these calls still stand and, with `token`, whether that is the same user's. */
export interface BridgeVouchMessage {
  type: 'vouch';
  token?: string;
  calls: readonly OpenCallFacts[];
}

/** The calls to withdraw, by their places in `calls`; or why the server cannot vouch. */
export interface BridgeVouchedMessage {
  type: 'vouched';
  cancelled?: readonly number[];
  revoked?: readonly number[];
  refused?: { code: string; message: string; retry?: true };
}

export interface BridgeInvokeMessage {
  type: 'invoke';
  callId: string;
  opaqueActionId: string;
  args: unknown[];
  /** `write` reaches the dispatcher's `writes`, with `args[0]` as the value. */
  operation?: 'write';
  /** Unix milliseconds on the page's clock. A frame that arrives later starts nothing. */
  deadline?: number;
}

export interface BridgeResultMessage {
  type: 'result';
  callId: string;
  result: unknown;
  /** Asks for a `fate` frame. Set only if `welcome` has `confirms`. */
  confirm?: true;
}

export interface BridgeErrorMessage {
  type: 'error';
  callId: string;
  code?: string;
  message: string;
  /** Nothing ran. Any other error leaves that open. */
  notStarted?: true;
}

export interface BridgeSnapshotMessage {
  type: 'snapshot';
  callId?: string;
  snapshot: unknown;
}

/** A request that the server refused without asking a page. Only devtools read it. */
export interface BridgeUnsentMessage {
  type: 'unsent';
  agentName: string;
  method?: string;
  /** The MCP tool that was called. */
  tool?: string;
  capability?: string;
  code: string;
  message: string;
  /** How many refusals went unreported since the last such frame. */
  skipped?: number;
}

/** Page to server. */
export type BridgeClientMessage =
  | BridgeHelloMessage
  | BridgeResultMessage
  | BridgeErrorMessage
  | BridgeSnapshotMessage
  | BridgeVouchMessage
  /** The page's script has the call. Left out when the result follows at once. */
  | { type: 'ack'; callId: string }
  /**
   * The call waits, so no bridge timeout applies while the page answers pings. Implies `ack`.
   * With `replayed`, an earlier request began the call, and this one joined it.
   */
  | { type: 'pending'; callId: string; stage: string; replayed?: true }
  /** Sent after `welcome` and on each change. `capabilities` are the surface protocol's. */
  | { type: 'catalog'; app: string; title: string; path?: string; capabilities: readonly unknown[] }
  /** The person last used the page this many milliseconds ago. */
  | { type: 'used'; ago: number }
  /** The person has chosen Disconnect. With `unpaired`, only a new pairing link undoes that. */
  | { type: 'disconnect'; unpaired?: true }
  | { type: 'pong'; sent: number; now: number }
  /** The browser is about to freeze the page, or has resumed it. */
  | { type: 'lifecycle'; state: 'frozen' | 'active' };

/** Server to page. */
export type BridgeServerMessage =
  | BridgeInvokeMessage
  | BridgeVouchedMessage
  | BridgeUnsentMessage
  | { type: 'bridge-bootstrap'; nonce: string }
  /** `token` answers a pairing code, and is what the page presents from then on. */
  | {
      type: 'welcome';
      heartbeatMs: number;
      token?: string;
      maxMessageBytes?: number;
      confirms?: true;
      /** Whose page it is. A server that says so answers `vouch`. */
      userId?: string;
    }
  /** Final unless `retry` is set. The server then closes the connection. */
  | { type: 'refused'; code: string; message: string; retry?: true }
  | { type: 'cancel'; callId: string }
  /** Whether the result was passed on to the agent. `lost` comes unasked, and may come first. */
  | { type: 'fate'; callId: string; fate: 'arrived' | 'lost' }
  /** Withdraws the open calls of an agent, or of one of its sessions. */
  | { type: 'revoke'; agentId?: string; sessionId?: string }
  /** The agents that can reach the page now, for the person to see. */
  | { type: 'agents'; agents: readonly { id: string; name: string }[] }
  | { type: 'ping'; sent: number };
