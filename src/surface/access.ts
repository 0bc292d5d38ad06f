import type { CallError } from '../core/call-error.js';
import { codedError } from '../protocol/coded-error.js';
import type { Code } from '../protocol/codes.js';
import type { Declarations, Successor } from '../core/declarations.js';
import { isObject } from '../core/json.js';
import type { Allows, Scope, Session } from '../core/session.js';
import type { SurfaceOptions } from './options.js';
import { isScope, scopeAllows, scopeAllowsRow, scopeOffersRows } from '../core/scope.js';

/** What one caller may reach at one moment. */
export interface Access {
  readonly session: Session | undefined;
  /** The page's allowlist, then each session's scope. All must agree. */
  readonly scopes: readonly Scope[];
  readonly allows: Allows;
  /** Whether the sessions allow it, whatever this page exposes. */
  readonly grants: Allows;
}

export const isText = (value: unknown): value is string =>
  typeof value === 'string' && value.trim() !== '';

function checkSession(session: Session | null | undefined): Session {
  const refusal = (code: Code, cause: string): CallError =>
    codedError(code, `${cause}. Ask the person to sign in or connect again.`);
  if (session == null) throw refusal('SESSION_REQUIRED', 'The page has no session');
  const { agentId, sessionId, userId, expiresAt, revokedAt, scope, delegationId } = session;
  if (
    !isObject(session) ||
    ![agentId, sessionId, userId].every(isText) ||
    ![expiresAt, revokedAt ?? 0].every(Number.isFinite)
  ) {
    throw refusal('SESSION_INVALID', 'The session needs agentId, sessionId, userId and expiresAt');
  }
  if (expiresAt <= Date.now()) throw refusal('SESSION_EXPIRED', 'The session has expired');
  if ((revokedAt ?? Infinity) <= Date.now())
    throw refusal('SESSION_REVOKED', 'The session was revoked');
  if (!isScope(scope) || !isText(delegationId ?? '-')) {
    throw refusal('SESSION_INVALID', "The session's scope or delegationId is malformed");
  }
  return session;
}

function ownSession({ session }: SurfaceOptions): Session | undefined {
  if (session === undefined) return undefined;
  let current;
  try {
    current = typeof session === 'function' ? session() : session;
  } catch {
    throw codedError('SESSION_INVALID', "The page's session could not be read. Call again.");
  }
  return checkSession(current);
}

export function accessFor(page: Declarations, scopes: readonly Scope[], session?: Session): Access {
  const within = (id: string, from: number): boolean => {
    const binding = page.binding(id);
    // A row action has no binding while its list is empty.
    const test = binding && !binding.rows ? scopeAllows : scopeOffersRows;
    return scopes.every((scope, at) => at < from || test(scope, id));
  };
  return { session, scopes, allows: (id) => within(id, 0), grants: (id) => within(id, 1) };
}

/** The same caller's access to a page with another allowlist. */
export function accessOn({ page, expose }: Successor, { scopes, session }: Access): Access {
  return accessFor(page, [expose, ...scopes.slice(1)], session);
}

export const allowlistOf = ({ expose }: SurfaceOptions): Scope => (isScope(expose) ? expose : []);

/** Checks the sessions as they stand now. Throws a `CallError` if one does not hold. */
export function admit(page: Declarations, options: SurfaceOptions, verified?: Session): Access {
  const own = ownSession(options);
  const caller = verified && checkSession(verified);
  const scopes = [allowlistOf(options), own?.scope, caller?.scope].filter((scope) => !!scope);
  return accessFor(page, scopes, caller ?? own);
}

/** A caller that may use nothing sees nothing. */
export function seesContext(page: Declarations, { scopes, allows }: Access): boolean {
  // An id that nothing declares now counts only if the allowlist is a list that has it. A function
  // may allow any text, and a token's scope holds the names of other services too.
  const isListed = typeof scopes[0] === 'object';
  return (
    (isListed && scopes.some((scope) => typeof scope === 'object' && scope.some(allows))) ||
    page.bindings().some(({ id }) => allows(id))
  );
}

export function notExposed(id: string): CallError {
  return codedError(
    'CAPABILITY_NOT_EXPOSED',
    `${id} is not offered to this session. Describe the page to see what is.`,
  );
}

/** Throws unless the caller may use this capability, and this row of it. */
export function requireScope(access: Access, capability: string, record?: string): void {
  if (record === undefined) {
    if (!access.allows(capability)) throw notExposed(capability);
    return;
  }
  const row = `${capability}:${record}`;
  const allowed = (scope: Scope): boolean =>
    scopeOffersRows(scope, capability) && scopeAllowsRow(scope, capability, record);
  if (!access.scopes.every(allowed)) throw notExposed(row);
}
