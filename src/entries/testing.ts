export {
  createTestClient,
  type TestClient,
  type TestClientOptions,
} from '../surface/test-client.js';
