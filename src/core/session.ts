/** Capability ids, or a predicate that must return exactly `true`. */
export type Scope = readonly string[] | ((id: string) => boolean);

/** Who is calling. It must come from a verified transport, never from the caller's own words. */
export interface Session {
  readonly agentId: string;
  readonly sessionId: string;
  readonly userId: string;
  /** Unix milliseconds. */
  readonly expiresAt: number;
  readonly scope: Scope;
  /** Shown to the person in place of `agentId`. */
  readonly agentName?: string;
  readonly delegationId?: string;
  readonly revokedAt?: number;
}

/** Whether the caller may use a capability, and so see what `requires` it. */
export type Allows = (id: string) => boolean;

/** Tells sessions apart. Callers with no session share one key. */
export function sessionKey(session: Session | undefined): string {
  return JSON.stringify([session?.agentId, session?.sessionId, session?.userId]);
}

export const shownTo =
  (allows: Allows) =>
  ({ requires }: { readonly requires?: string }): boolean =>
    requires === undefined || requires.split(' ').every((id) => allows(id));
