import { onTestFinished } from 'vitest';
import { opaqueActionId } from '../../../src/bridge/opaque-id.js';
import { createAgentServer } from '../../../src/server/agent-server/index.js';
import { rawPage, verifyToken } from '../bridge/raw-page.js';

export const metadata = {
  tag: 'counter',
  actions: {
    add: {
      describe: 'Add to the count',
      params: {
        properties: { by: { type: 'number' }, times: { type: 'number' } },
        required: ['by'],
      },
    },
    echo: {},
    fail: {},
  },
  state: { count: 'The count' },
  writes: { count: 'Set the count' },
};

export function counter(count: unknown = 0) {
  const id = (member) => opaqueActionId('counter', member);
  const state = { count } as { count: any };
  const dispatcher = {
    tag: 'counter',
    actions: {
      [id('add')]: ([by, times]) => (state.count += by * (times ?? 1)),
      [id('echo')]: (args) => args,
      [id('unlisted')]: () => state.count++,
      [id('fail')]() {
        throw new Error('secret');
      },
    },
    reads: { [id('count')]: () => state.count },
    writes: { [id('count')]: (value) => void (state.count = value) },
  };
  return { state, dispatcher, serialize: () => ({ ...state }) };
}

/** A token is `sub`, or `sub scope…`. Each user is an organisation. */
export const hooks = {
  authPlugin: {
    verify(jwt) {
      const [sub, ...scopes] = jwt.split(' ');
      return sub === 'bad' ? null : { sub, scope: scopes.join(' ') };
    },
  },
  actorResolver: { resolve: ({ sub }) => ({ organizationId: sub }) },
  authorizeDataRead: () => ({ allow: true }),
  verifyBridgeSession: verifyToken,
  reauthorizeBridgeInvoke: ({ identity, grantVersion }) => ({ identity, grantVersion }),
};

export function startServer(options: any = {}) {
  const server = createAgentServer({ ...hooks, target: { metadata }, ...options });
  onTestFinished(() => server.dispose());
  function attach() {
    const page = rawPage();
    return Object.assign(page, { detach: server.attachBridge(page.channel) });
  }
  /** A page that knows only the five basic frames. */
  async function join(identity = 'ada', grantVersion?: string) {
    const page = attach();
    const sessionToken = grantVersion ? `${identity}@${grantVersion}` : identity;
    const { nonce } = server.issueBridgeNonce();
    await page.hello({ nonce, sessionToken, sessionIdentity: identity, grantVersion });
    return page;
  }
  const act = (jwt?: string) => server.callTool('counter/add', [1], { jwt });
  const read = (jwt = 'ada') => server.callTool('counter/count', null, { jwt });
  return { server, attach, join, act, read };
}

/** An envelope as `STATUS NAME`, where the name is what precedes the first colon. */
export function verdict(envelope): string {
  return 'result' in envelope ? 'ok' : `${envelope.code} ${envelope.error.split(':')[0]}`;
}
