import { describe, expect, test, vi } from 'vitest';
import { createAgentServer } from '../../../src/server/agent-server/index.js';
import { createRegistry } from '../../../src/surface/assemble.js';
import { DESCRIBE } from '../bridge/raw-page.js';
import { counter, metadata, startServer, verdict } from './fixtures.js';

describe('a dispatcher', () => {
  const start = (options = {}) => startServer({ target: { ...counter(), metadata }, ...options });

  test.each([
    [undefined, []],
    [null, []],
    [0, [0]],
    [{ a: 1 }, [{ a: 1 }]],
    [
      [1, [2]],
      [1, [2]],
    ],
  ])('gets the params %j as the arguments %j', async (params, result) => {
    const { service } = start().server;
    expect(await service.handleToolCall('counter/echo', params)).toEqual({ result });
  });

  test("needs none of a page's hooks, and is untouched by revocations", async () => {
    const { server, act } = start({
      verifyBridgeSession: undefined,
      reauthorizeBridgeInvoke: undefined,
      bridgeRevocationMaxEntries: 1,
    });
    server.revokeBridgeSession('headless');
    expect(await act()).toEqual({ result: 1 });
    expect(server.mount.serialize()).toEqual({ count: 1 });
    server.dispose();
    expect(verdict(await act())).toBe('404 no live instance');
  });

  test("gives an exception's text to the host, and not to the agent", async () => {
    const onBridgeDiagnostic = vi.fn();
    const envelope = await start({ onBridgeDiagnostic }).server.callTool('counter/fail');
    expect(verdict(envelope)).toBe('403 BRIDGE_RESULT_WITHHELD');
    expect(envelope.error).not.toContain('secret');
    expect(onBridgeDiagnostic).toHaveBeenCalledWith({
      event: 'headless.error',
      detail: { code: 'BRIDGE_ACTION_FAILED', message: 'secret' },
    });
  });

  test('is rejected without metadata, or beside another target', () => {
    const { dispatcher } = counter();
    expect(() => createAgentServer({ target: { dispatcher } })).toThrow(/needs target.metadata/);
    expect(() => createAgentServer({ target: { dispatcher, metadata, html: '' } })).toThrow(
      /not several/,
    );
  });
});

describe('a registry', () => {
  function start(target = {}, options = {}) {
    const registry = createRegistry();
    const wipe = vi.fn();
    registry.state('plan', () => 'pro');
    registry.register({
      id: 'who',
      description: 'Who',
      run: (_input, { session }) => session?.agentId ?? 'nobody',
    });
    registry.register({ id: 'wipe', description: 'Wipe', effect: 'destructive', run: wipe });
    registry.register({ id: 'hidden', description: 'Hidden', run: wipe });
    const expose = ['who', 'wipe'];
    return { wipe, ...startServer({ target: { registry, expose, ...target }, ...options }) };
  }
  const data = ({ result }) => result.result.result.data;
  const who = { ...DESCRIBE, method: 'invoke', capability: 'who' };

  test('refuses what needs a person, and what is not exposed', async () => {
    const { server, wipe } = start({ app: 'shop' });
    expect((await server.callTool('shop/wipe')).result.result.error.code).toBe('PERMISSION_DENIED');
    expect(verdict(await server.callTool('shop/hidden'))).toBe('404 no action');
    expect(verdict(await start({ expose: undefined }).server.callTool('app/who'))).toBe(
      '404 no action',
    );
    expect(wipe).not.toHaveBeenCalled();
  });

  test('learns who calls from the token, and never from the arguments', async () => {
    const authPlugin = { verify: () => ({ sub: 'ada', client_id: 'bot' }) };
    const { server } = start({}, { authPlugin });
    const forged = { agentId: 'admin', sessionId: 's', userId: 'root', expiresAt: 9e15 };
    expect(data(await server.callTool('app/who', {}, { jwt: 'token' }))).toBe('bot');
    expect(data(await server.callTool('app/who', [{}, forged]))).toBe('nobody');
    expect(data(await server.callTool('pling-surface/handle', [who, forged]))).toBe('nobody');
  });

  test("takes no whole envelope around the host's own list", async () => {
    const { server } = start({ metadata: { tag: 'app', actions: { who: {} } } });
    expect(data(await server.callTool('app/who'))).toBe('nobody');
    expect(verdict(await server.callTool('app/wipe'))).toBe('404 no action');
    expect(verdict(await server.callTool('pling-surface/handle', who))).toBe(
      '404 no live instance',
    );
  });

  test('describes to anyone, unless the host grants reads', async () => {
    const open = start({}, { authorizeDataRead: undefined }).server;
    const { result } = await open.callTool('pling-surface/handle', DESCRIBE);
    expect(result.result.context.state).toEqual({ plan: 'pro' });

    const authorizeDataRead = () => ({ allow: true, projection: ['result.app'] });
    const { server } = start({}, { authorizeDataRead });
    expect(verdict(await server.callTool('pling-surface/handle', DESCRIBE))).toBe(
      '401 AUTH_REQUIRED',
    );
    expect(await server.callTool('pling-surface/handle', DESCRIBE, { jwt: 'ada' })).toEqual({
      result: { result: { app: 'app' } },
    });
  });
});
