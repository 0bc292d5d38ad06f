import type { Status } from '../../protocol/classify.js';

/** The status of the page's answer, or why there was none. */
export type CallOutcome = Status | 'not-sent' | 'lost';

/** Who did what, and how it ended. It never holds arguments, results or credentials. */
export interface GatewayAuditEvent {
  readonly event:
    | 'call'
    | 'request-refused'
    | 'page-connected'
    | 'page-refused'
    | 'page-closed'
    | 'session-created'
    | 'revoked';
  /** ISO 8601. */
  readonly at: string;
  /** The `X-Request-Id` of the HTTP request or the upgrade. */
  readonly correlationId?: string;
  /** The envelope's id, which the page's own audit event has too. */
  readonly requestId?: string;
  readonly userId?: string;
  readonly agentId?: string;
  readonly sessionId?: string;
  readonly pageId?: string;
  readonly origin?: string;
  readonly address?: string;
  readonly method?: string;
  readonly capability?: string;
  readonly outcome?: CallOutcome;
  readonly code?: string;
  readonly durationMs?: number;
}
