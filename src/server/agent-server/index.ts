export type { BridgeBinding } from '../bridge/bridge-host.js';
export type { BridgeVerifiedSession } from '../bridge/handshake.js';
export type { BridgeLimits } from '../bridge/limits.js';
export {
  createBridgeNonceStore,
  type BridgeNonce,
  type BridgeNonceStore,
} from '../bridge/nonce-store.js';
export { wsChannel } from '../bridge/ws-channel.js';
export { createAgentServer } from './agent-server.js';
export { createComponentMcpServer, serveComponentMcp } from './component-mcp.js';
export type { Envelope as ToolEnvelope } from './envelope.js';
export type {
  Actor,
  ActorResolver,
  AuthPlugin,
  CapabilityGrantResolver,
  RateLimitPlugin,
  RequestContext,
} from './gate.js';
export type { AgentMetadata } from './members.js';
export type {
  AgentServer,
  AgentServerOptions,
  AgentServerTarget,
  AgentService,
} from './options.js';
export type { CapabilityProjectionLimits } from './projection.js';
export {
  verifyBridgeUpgrade,
  type BridgeUpgradeVerdict,
  type VerifyBridgeUpgradeOptions,
} from './upgrade.js';
