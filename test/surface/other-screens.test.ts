import { describe, expect, it } from 'vitest';
import { createRegistry } from '../../src/entries/core.js';
import { startGateway } from '../server/mcp/harness.js';
import { envelope, invoke, sessionOf, todoSurface } from '../support/todo-surface.js';

function billing(scope = ['open', 'refund']) {
  const app = todoSurface({ expose: ['refund', 'export'] });
  app.add({ id: 'open', effect: 'read', offers: ['refund', 'export', 'unexposed'], run() {} });
  const caller = { session: sessionOf('a', { scope }) };
  return {
    ...app,
    unavailable: async () =>
      (await app.surface.handle(envelope('describe'), caller)).result.context.unavailable,
    refusal: async (...call) => {
      const response = await app.surface.handle(invoke(...call), caller);
      return response.error ?? response.result.error;
    },
  };
}

describe('an action on another screen', () => {
  it('is told only if it is exposed and in scope', async () => {
    const { unavailable, refusal } = billing();
    expect(await unavailable()).toMatchObject([{ id: 'refund', via: 'open' }]);
    for (const id of ['export', 'unexposed']) {
      const { code, message } = await refusal(id);
      expect([code, message.includes('open')]).toEqual(['CAPABILITY_NOT_EXPOSED', false]);
    }
  });

  it('is not told by a way that is out of scope', async () => {
    const { unavailable, refusal } = billing(['refund']);
    expect(await unavailable()).toEqual([]);
    expect((await refusal('refund')).message).not.toContain('open');
  });

  it.each([
    ['by its id', ['refund']],
    ['with a key', ['refund', { amount: 5 }, { key: 'k' }]],
    ['for a record', ['refund', { record: 'o1' }]],
    ['as id:RECORD', ['refund:o1']],
  ])('names the way when it is called %s', async (_name, call) => {
    for (const scope of [undefined, ['open', 'refund:o1']]) {
      expect(await billing(scope).refusal(...call)).toMatchObject({
        code: 'ACTION_UNAVAILABLE',
        message: expect.stringContaining('open leads to it'),
      });
    }
  });

  it('leaves its key free for the call that follows the way', async () => {
    const { refusal, registry, tasks } = billing();
    await refusal('refund', {}, { key: 'k' });
    registry.register({ id: 'refund', description: 'Refund', run: () => tasks.pop() });
    expect(await refusal('refund', {}, { key: 'k' })).toBeUndefined();
  });

  it('is told by a way that can run now, where there is one', async () => {
    const { client, add } = todoSurface({ expose: ['refund'] });
    for (const id of ['shut', 'open', 'locked'])
      add({ id, offers: `refund ${id}`, available: () => id === 'open', run() {} });
    const { unavailable } = (await client.describe()).context;
    expect(unavailable.map(({ id, via }) => [id, via])).toEqual([
      ['shut', undefined],
      ['locked', undefined],
      ['refund', 'open'],
    ]);
  });
});

it('the fixed tools take an MCP client to an action on another screen', async () => {
  const registry = createRegistry();
  const input = { type: 'object', properties: { amount: { type: 'number' } } };
  const refund = { id: 'refund', description: 'Refund', input, run: ({ amount }) => amount };
  const run = () => void registry.register(refund);
  registry.register({ id: 'open', description: 'Billing', effect: 'read', offers: 'refund', run });
  const gateway = await startGateway();
  await gateway.page({ registry, expose: ['open', 'refund'] });
  const agent = await gateway.agent();
  const call = (capability, args?) => agent.call('pling_invoke', { capability, input: args });
  expect((await agent.call('pling_describe')).unavailable).toEqual([{ id: 'refund', via: 'open' }]);
  expect((await call('refund')).message).toContain('open leads to it');
  expect((await call('open')).capabilities).toMatchObject([{ id: 'refund', input }]);
  expect(await call('refund', { amount: 5 })).toMatchObject({ status: 'done', data: 5 });
});
