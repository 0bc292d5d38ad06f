export type { BridgeChannel } from '../bridge/channel.js';
export {
  createBridgeClient,
  type BridgeClient,
  type BridgeClientOptions,
} from '../bridge/client.js';
export type { AgentDispatcher, BridgeCall } from '../bridge/dispatcher.js';
export {
  BRIDGE_PROTOCOL_VERSION,
  type BridgeClientMessage,
  type BridgeErrorMessage,
  type BridgeHelloMessage,
  type BridgeInvokeMessage,
  type BridgeResultMessage,
  type BridgeServerMessage,
  type BridgeSnapshotMessage,
} from '../bridge/frames.js';
export { opaqueActionId, opaqueActionIdForTool, parseToolName } from '../bridge/opaque-id.js';
