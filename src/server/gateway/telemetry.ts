import type { Logger } from 'pino';
import type { GatewayAuditEvent } from './audit-event.js';
import type { Metrics } from './metrics.js';
import type { GatewayOptions } from './options.js';

export type Log = Pick<Logger, 'debug' | 'info' | 'warn' | 'error'>;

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
