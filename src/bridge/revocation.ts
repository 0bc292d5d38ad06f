/** Names an agent, a session, or a session of an agent. With neither, it names everyone. */
export interface AgentFilter {
  readonly agentId?: string;
  readonly sessionId?: string;
}

/** Whether a revocation within one user applies to a caller. The server and the page must agree. */
export function revokes({ agentId, sessionId }: AgentFilter, caller: AgentFilter = {}): boolean {
  return (
    (agentId ?? caller.agentId) === caller.agentId &&
    (sessionId ?? caller.sessionId) === caller.sessionId
  );
}
