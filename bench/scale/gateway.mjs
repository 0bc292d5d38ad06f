import { createGateway } from 'pling-elements/server';
import { serve } from './child.mjs';

serve({
  /** Default limits. A token is its user's id. */
  async listen(origin) {
    const gateway = await createGateway({
      origins: [origin],
      verifyPage: (userId) => ({ userId }),
      verifyAgent: (userId) => ({ userId, agentId: 'bench' }),
      logger: false,
    });
    return (await gateway.listen({ port: 0 })).port;
  },
  memory() {
    globalThis.gc();
    globalThis.gc();
    const { rss, heapUsed, external } = process.memoryUsage();
    return { rss, heap: heapUsed + external };
  },
});
