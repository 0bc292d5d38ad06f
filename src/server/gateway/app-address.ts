import { exactOrigin } from '../../bridge/origins.js';
import type { Agent } from '../directory.js';
import type { GatewayOptions } from './options.js';
import type { Settings } from './settings.js';

/** A longer list, like one that a function gives, is likely to name other customers' sites. */
const MAX_ORIGINS_NAMED = 3;

/** Tells an agent that has no page which address the person should open, if that can be known. */
export function adviseOpening(
  agent: Agent,
  options: GatewayOptions,
  { appUrl, publicUrl, origins }: Settings,
): string | undefined {
  const reached = origins().filter(
    (origin) => exactOrigin(origin) && (agent.origins?.includes(origin) ?? true),
  );
  const mayName = Array.isArray(options.origins) && reached.length <= MAX_ORIGINS_NAMED;
  const address =
    appUrl ?? reached.find((origin) => origin === publicUrl) ?? (mayName && reached.join(' or '));
  return address
    ? `Ask the person to open the app at ${address} and sign in, then call again.`
    : undefined;
}
