import type { ApprovalRequest, Confirm } from '../core/approval.js';
import type { Registry } from '../core/registry.js';
import type { Scope, Session } from '../core/session.js';
import { assembleSurface } from './assemble.js';
import { createSurfaceClient, type SurfaceClient } from '../protocol/client.js';
import type { Caller } from './port.js';
import type { SurfaceResponse } from '../protocol/envelopes.js';

/** A `<pling-surface>`. */
interface SurfaceElement {
  confirm?: Confirm;
  handle(envelope: unknown, caller?: Caller): Promise<SurfaceResponse>;
}

export interface TestClientOptions {
  /** Calls as this session. Whatever is left out gets a default that allows everything. */
  readonly session?: Partial<Session>;
}

export interface TestClient extends SurfaceClient {
  /** Approves the next prompt that has no answer yet. */
  approve(): TestClient;
  /** Denies the next one. A prompt with no scripted answer is denied too. */
  deny(): TestClient;
  /** What the person would have been shown, oldest first. */
  readonly prompts: readonly ApprovalRequest[];
  /** Gives an element its own way of asking back. */
  dispose(): void;
}

/** Calls a surface as an agent would, with no model and no socket, and stands in for the person. */
export function createTestClient(
  target: SurfaceElement | { readonly registry: Registry; readonly expose: Scope },
  options: TestClientOptions = {},
): TestClient {
  const answers: boolean[] = [];
  const prompts: ApprovalRequest[] = [];
  const confirm: Confirm = (request) => {
    prompts.push(request);
    return { decision: answers.shift() ?? false, method: 'test' };
  };
  if (!('handle' in target) && 'localName' in target) {
    throw new TypeError("The element is not defined yet. Import 'pling-elements' first.");
  }
  const surface: SurfaceElement =
    'handle' in target ? target : assembleSurface({ ...target, confirm });
  const own = surface.confirm;
  surface.confirm = confirm;

  const session: Session = {
    agentId: 'test',
    // Its own outcomes, so that a key from an earlier test does not replay.
    userId: `test-${crypto.getRandomValues(new Uint8Array(8)).join('')}`,
    sessionId: 'test',
    expiresAt: Number.MAX_SAFE_INTEGER,
    scope: () => true,
    ...options.session,
  };
  const script = (answer: boolean): TestClient => {
    answers.push(answer);
    return client;
  };
  const client: TestClient = {
    ...createSurfaceClient((request) => surface.handle(request, { session, transport: 'test' })),
    approve: () => script(true),
    deny: () => script(false),
    prompts,
    dispose() {
      surface.confirm = own;
    },
  };
  return client;
}
