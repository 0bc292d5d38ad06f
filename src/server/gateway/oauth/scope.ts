import type { Grant } from './grants.js';

/** Every grant has it, asked for or not, since an agent with no refresh token ends within the hour. */
export const OFFLINE_ACCESS = 'offline_access';

/** A grant's scope, as OAuth writes it. */
export function oauthScopeOf(scope: Grant['scope']): string {
  return [...(scope === '*' ? [] : scope), OFFLINE_ACCESS].join(' ');
}
