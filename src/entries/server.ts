export * from '../server/agent-server/index.js';
export type { Revocation } from '../server/directory.js';
export type { IssuedSession, SessionOptions } from '../server/gateway/auth/credentials.js';
export { createGateway, type Gateway } from '../server/gateway/gateway.js';
export type { ConnectedAgent } from '../server/gateway/oauth/grants.js';
export type { GatewayLimits } from '../server/gateway/limits.js';
export type {
  AgentIdentity,
  GatewayOptions,
  JwtOptions,
  OAuthOptions,
  PageIdentity,
  VerifyContext,
} from '../server/gateway/options.js';
export type { GatewayAuditEvent } from '../server/gateway/audit-event.js';
