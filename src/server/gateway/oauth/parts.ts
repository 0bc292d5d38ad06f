import type { Pace } from '../../budgets/pace.js';
import type { RateLimit } from '../rate-limit.js';
import type { Settings } from '../settings.js';
import type { Telemetry } from '../telemetry.js';
import type { Ledger } from './ledger.js';
import type { Pages } from './pages.js';
import type { FindPerson } from './person.js';

/** What the authorization server uses of the gateway around it. */
export interface GatewayParts {
  readonly settings: Settings;
  readonly telemetry: Telemetry;
  readonly pace: Pace;
  readonly isDraining: () => boolean;
}

/** What its routes share, at whichever origin they are reached. */
export interface OAuthParts extends GatewayParts {
  readonly ledger: Ledger;
  readonly pages: Pages;
  readonly findPerson: FindPerson;
  readonly limitSignIns: RateLimit;
}
