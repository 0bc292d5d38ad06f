import type { PageDirectory } from '../directory.js';

/** Whoever runs the processes that share a port owns every page on it. */
export const LOCAL_USER = 'local';

/** A process that uses the port, whether it owns it or has joined it. */
export interface Participant {
  readonly kind: 'mcp' | 'serve' | 'vite';
  readonly pid: number;
  /** Pages of these origins may connect, and its agent reaches no others. */
  readonly origins: readonly string[];
  /** Those of its origins whose pages it pairs as it serves them, so they need no link. */
  readonly served?: readonly string[];
  readonly pageToken: string;
  /** Its agent's id begins with this. */
  readonly name: string;
  /** The id it had before the port changed hands. */
  readonly agentId?: string;
}

/** What a participant gets from the port's owner, in its own process or over a socket. */
export interface Seat {
  readonly agentId: string;
  readonly directory: PageDirectory;
  /** Addresses at which to open a page so that it connects. */
  links(): Promise<readonly string[]>;
  leave(): Promise<void>;
}

export interface RefusedPage {
  readonly origin: string;
  readonly cause: 'origin' | 'path' | 'token' | 'pairing';
  /** Unix milliseconds. */
  readonly at: number;
}

/** What `pling doctor` is told. It holds no secret. */
export interface PortReport {
  /** The owner comes first. */
  readonly participants: readonly Pick<Participant, 'kind' | 'pid' | 'origins'>[];
  readonly pages: readonly {
    readonly origin: string;
    readonly app: string;
    readonly title: string;
    readonly capabilities: number;
  }[];
  /** Newest first. */
  readonly refusals: readonly RefusedPage[];
}
