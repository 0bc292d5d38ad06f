// npx pling serve demo/orders/public --config demo/orders/pling.config.mjs
import { createHash, randomBytes } from 'node:crypto';

const userId = 'desk';
const digest = (token) => createHash('sha256').update(token).digest('hex');

/** Stands in for a real login: one new token for each identity, printed once. */
function verifier(identities) {
  const known = new Map();
  for (const [label, identity] of Object.entries(identities)) {
    const token = randomBytes(24).toString('base64url');
    known.set(digest(token), identity);
    console.log(`${label}${token}`);
  }
  return (token) => known.get(digest(token));
}

export default {
  logger: 'warn',
  verifyPage: verifier({ 'Open the address below with #desk=': { userId } }),
  verifyAgent: verifier({
    'Support agent:   Bearer ': {
      userId,
      agentId: 'support',
      agentName: 'Support',
      scope: ['orders.search', 'orders.flag', 'orders.refund'],
    },
    'Warehouse agent: Bearer ': {
      userId,
      agentId: 'warehouse',
      agentName: 'Warehouse',
      scope: ['orders.search', 'orders.flag', 'orders.ship'],
    },
  }),
};
