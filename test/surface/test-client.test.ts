import { expect, it } from 'vitest';
import { createTestClient } from '../../src/entries/testing.js';
import { EXPOSED, todoRegistry } from '../support/todo-surface.js';

it('scripts the person, and denies when the script has run out', async () => {
  const { registry, tasks } = todoRegistry();
  const agent = createTestClient({ registry, expose: EXPOSED });
  expect((await agent.invoke('todo.clear_completed')).code).toBe('PERMISSION_DENIED');
  agent.deny().approve();
  expect((await agent.invoke('todo.clear_completed')).ok).toBe(false);
  expect((await agent.invoke('todo.clear_completed')).ok).toBe(true);
  expect([agent.prompts.length, tasks.length]).toEqual([3, 2]);
});

it('calls within the scope that it is given', async () => {
  const { registry } = todoRegistry();
  const agent = createTestClient(
    { registry, expose: EXPOSED },
    { session: { scope: ['todo.add'] } },
  );
  expect((await agent.describe()).capabilities.map(({ id }) => id)).toEqual(['todo.add']);
});
