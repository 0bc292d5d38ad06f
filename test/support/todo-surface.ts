import { createRegistry, createSurfaceClient, SURFACE_PROTOCOL } from '../../src/entries/core.js';
import { assembleSurface } from '../../src/surface/assemble.js';
import { CallBook } from '../../src/surface/call-book.js';

export const EXPOSED = ['todo.overview', 'todo.add', 'todo.clear_completed'];

export function todoRegistry() {
  const registry = createRegistry();
  const tasks = [
    { id: 't1', text: 'Book the venue', done: true },
    { id: 't2', text: 'Send the invitations', done: false },
    { id: 't3', text: 'Order the cake', done: false },
  ];
  let last = tasks.length;
  registry.records('todo', () => tasks.map(({ id, ...fields }) => ({ id, fields })));
  registry.state('remaining', () => tasks.filter(({ done }) => !done).length);
  registry.register({
    id: 'todo.overview',
    description: 'Count the tasks',
    effect: 'read',
    run: () => ({ total: tasks.length }),
  });
  registry.register({
    id: 'todo.add',
    description: 'Add a task',
    input: {
      type: 'object',
      properties: { text: { type: 'string', minLength: 1 } },
      required: ['text'],
      additionalProperties: false,
    },
    run: ({ text }) => void tasks.push({ id: `t${++last}`, text, done: false }),
  });
  registry.register({
    id: 'todo.clear_completed',
    description: 'Clear completed tasks',
    effect: 'destructive',
    available: () => ({ available: tasks.some(({ done }) => done), reason: 'none is completed' }),
    run: () => void tasks.splice(0, Infinity, ...tasks.filter(({ done }) => !done)),
  });
  registry.register({
    id: 'todo.delete',
    description: 'Delete every task',
    run: () => void tasks.splice(0),
  });
  return { registry, tasks };
}

export const sessionOf = (agentId, more = {}) => ({
  agentId,
  sessionId: `${agentId}-session`,
  userId: 'user',
  expiresAt: Date.now() + 3_600_000,
  scope: () => true,
  ...more,
});

let requests = 0;
export const envelope = (method, rest = {}) => ({
  protocol: SURFACE_PROTOCOL,
  id: `req_${++requests}`,
  method,
  ...rest,
});
export const invoke = (capability, input?, rest?) =>
  envelope('invoke', { capability, input, ...rest });

/** The code of either failure shape. */
export const codeOf = (response) => (response.ok ? response.result.error : response.error)?.code;

export function deferred() {
  const parts = {};
  parts.promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }));
  return parts;
}

/** Stands in for the person. `next()` gives the next prompt, with `answer(decision)`. */
export function person() {
  const prompts = [];
  const slots = [];
  let taken = 0;
  const slot = (index) => (slots[index] ??= deferred());
  const confirm = (request) =>
    new Promise((answer) => {
      prompts.push({ ...request, answer });
      slot(prompts.length - 1).resolve(prompts.at(-1));
    });
  return { prompts, confirm, next: () => slot(taken++).promise };
}

/** The todo app behind a surface. The options stay live: change them, then call `review()`. */
export function todoSurface(overrides = {}) {
  const todo = todoRegistry();
  const asked = person();
  const audits = [];
  const options = {
    registry: todo.registry,
    app: 'todo',
    expose: EXPOSED,
    confirm: asked.confirm,
    onAudit: (event) => audits.push(event),
    book: overrides.outcomes && new CallBook(overrides.outcomes),
    ...overrides,
  };
  const surface = assembleSurface(options);
  const add = (action) => {
    options.expose = [...options.expose, action.id];
    return todo.registry.register({ description: action.id, ...action });
  };
  return { ...todo, ...asked, audits, options, surface, add, client: createSurfaceClient(surface) };
}
