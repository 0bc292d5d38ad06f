import {
  createMcpHandler,
  isLegacyRequest,
  type McpHttpHandler,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { isObject } from '../../core/json.js';
import type { Agent } from '../directory.js';
import { createSessions, type McpRequest, type Sessions } from './http-sessions.js';
import { report, type McpOptions } from './options.js';
import { createToolServer } from './server.js';
import { watchTools } from './tool-watch.js';

/** An agent with no open stream is still shown to the person for this long after a request. */
const SHOWN_MS = 60_000;

const requestAgent = ({ http }: ServerContext): Agent => http!.authInfo!.extra!.agent as Agent;

/** A 2025 session outlives a dropped stream, but no stream is resumed, so its answer is lost. */
const streamEnded = ({ http }: ServerContext): Promise<void> =>
  http!.authInfo!.extra!.finished as Promise<void>;

/** All that the HTTP endpoint holds for one agent of one user, on both revisions. */
export class HttpAgent {
  /** As verified for its latest request. */
  agent: Agent;
  readonly #options: McpOptions;
  readonly #sessions: Sessions;
  readonly #modern: McpHttpHandler;
  readonly #calls = new Set<Promise<void>>();
  #streams = 0;
  #lastSeen = Date.now();
  #hide: (() => void) | undefined;
  #checkTools: (() => void) | undefined;
  #closed = false;

  constructor(options: McpOptions, agent: Agent, maxSessions: number) {
    this.agent = agent;
    this.#options = options;
    this.#sessions = createSessions(
      JSON.stringify([agent.userId, agent.agentId]),
      maxSessions,
      () => createToolServer(options, { agent: requestAgent, streamEnded }),
    );
    // On the 2026 revision a client cancels by closing the call's stream, and in no other way.
    const connection = { agent: requestAgent, isCancellation: () => !this.#closed };
    this.#modern = createMcpHandler(() => createToolServer(options, connection), {
      legacy: 'reject',
      maxSubscriptions: maxSessions,
      onerror: (error) => report(options, error),
    });
  }

  /** For how many milliseconds it has had nothing open. */
  get idleMs(): number {
    return this.#streams || this.#calls.size ? 0 : Date.now() - this.#lastSeen;
  }

  async fetch(agent: Agent, incoming: Omit<McpRequest, 'authInfo'>): Promise<Response> {
    const { request, parsedBody, finished } = incoming;
    const listens =
      request.method === 'GET' ||
      (isObject(parsedBody) && parsedBody.method === 'subscriptions/listen');
    this.#show(agent);
    if (listens) {
      this.#streams++;
      this.#checkTools ??= watchTools(
        this.#options.directory,
        () => this.agent,
        () => this.#toolsChanged(),
      );
    } else this.#calls.add(finished);
    void finished.then(() => {
      if (listens) this.#streams--;
      else this.#calls.delete(finished);
      this.#lastSeen = Date.now();
      if (request.method === 'DELETE' && !this.#sessions.size) this.#stopShowing();
    });

    const authInfo = { token: '', clientId: agent.agentId, scopes: [], extra: { agent, finished } };
    return (await isLegacyRequest(request, parsedBody))
      ? this.#sessions.fetch({ ...incoming, authInfo })
      : this.#modern.fetch(request, { parsedBody, authInfo });
  }

  cancel(sessionId: string, requestId: string | number): void {
    this.#sessions.cancel(sessionId, requestId);
  }

  pagesChanged(): void {
    if (this.agent.expiresAt > Date.now()) this.#checkTools?.();
  }

  sweep(): void {
    if (this.idleMs > SHOWN_MS || this.agent.expiresAt <= Date.now()) this.#stopShowing();
  }

  /** Lets the calls under way tell their outcome first. */
  async retire(): Promise<void> {
    this.#stopShowing();
    await Promise.all(this.#calls);
    await this.close();
  }

  close(): Promise<void> {
    this.#closed = true;
    this.#stopShowing();
    this.#sessions.close();
    return this.#modern.close();
  }

  #show(agent: Agent): void {
    const { sessionId } = this.agent;
    this.agent = agent;
    if (this.#hide && agent.sessionId === sessionId) return;
    const hide = this.#hide;
    this.#hide = this.#options.directory.announce(agent);
    hide?.();
  }

  #stopShowing(): void {
    this.#hide?.();
    this.#hide = undefined;
  }

  #toolsChanged(): void {
    this.#modern.notify.toolsChanged();
    this.#sessions.toolsChanged();
  }
}
