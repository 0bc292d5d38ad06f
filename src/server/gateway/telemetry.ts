import type { Logger } from 'pino';
import type { Status } from '../../protocol/classify.js';
import type { Undelivered } from '../directory.js';
import type { Metrics } from './metrics.js';
import type { GatewayOptions } from './options.js';

export type Log = Pick<Logger, 'debug' | 'info' | 'warn' | 'error'>;

/** The status of the page's answer, or why there was none. */
export type CallOutcome = Status | Undelivered['kind'];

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

export interface Telemetry {
  readonly log: Log;
  readonly metrics: Metrics | undefined;
  /** Absent when nothing listens, so that no event is even built. */
  readonly audit: ((event: Omit<GatewayAuditEvent, 'at'>) => void) | undefined;
}

const ignore = (): void => {};
const SILENT: Log = { debug: ignore, info: ignore, warn: ignore, error: ignore };

/** Loads pino and prom-client only if they are used. */
export async function createTelemetry(options: GatewayOptions): Promise<Telemetry> {
  const { logger = 'info', metricsToken, onAudit } = options;
  // Not to stdout, which may carry MCP.
  const log: Log =
    typeof logger === 'string'
      ? (await import('pino')).pino({ name: 'pling', level: logger }, process.stderr)
      : logger || SILENT;
  const metrics = metricsToken ? (await import('./metrics.js')).createMetrics() : undefined;

  async function deliver(event: GatewayAuditEvent): Promise<void> {
    try {
      await onAudit?.(event);
    } catch (error) {
      log.error({ err: error }, 'onAudit failed');
    }
  }

  function audit(facts: Omit<GatewayAuditEvent, 'at'>): void {
    const event = { ...facts, at: new Date().toISOString() };
    log.info(event, 'audit');
    metrics?.count(event);
    if (onAudit) void deliver(event);
  }

  return { log, metrics, audit: logger || metrics || onAudit ? audit : undefined };
}
