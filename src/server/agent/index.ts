export {
  createBridgeNonceStore,
  type BridgeNonce,
  type BridgeNonceStore,
} from '../pages/nonce-store.js';
export { wsChannel } from '../pages/ws-channel.js';
export {
  verifyBridgeUpgrade,
  type BridgeUpgradeVerdict,
  type VerifyBridgeUpgradeOptions,
} from './upgrade.js';
