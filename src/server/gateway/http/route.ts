import type { IncomingMessage, ServerResponse } from 'node:http';
import type { GatewayAgent } from '../auth/credentials.js';
import type { WriteRefusal } from './responses.js';

/** A request that has passed the guard. */
export interface HttpContext {
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  readonly path: string;
  readonly query: string;
  readonly correlationId: string;
  /** Set once it is known, for the audit. */
  agent?: GatewayAgent;
  /**
   * Set once the agent is verified and not revoked. Only then are refusals charged to its tenant.
   */
  tenant?: string;
}

export interface Route {
  /** Its label in the metrics. */
  readonly name: string;
  readonly methods: readonly string[];
  /** A browser opens it for a person, so it is not for other origins' scripts. */
  readonly isPage?: boolean;
  /** Default: as a failed envelope. */
  readonly writeRefusal?: WriteRefusal;
  /** Refuses by throwing a `DirectoryError`. */
  readonly serve: (context: HttpContext) => void | Promise<void>;
}
