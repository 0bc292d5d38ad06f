import { assembleSurface, createRegistry } from '../../../src/surface/assemble.js';

/** A surface with `notes.add`, `notes.wipe` (needs approval) and the unexposed `notes.export`. */
export function notesSurface(options = {}) {
  const notes = [];
  const registry = createRegistry();
  registry.records('note', () => notes.map((text, n) => ({ id: `n${n}`, fields: { text } })));
  registry.register({
    id: 'notes.add',
    description: 'Add a note',
    input: { type: 'object', properties: { 'note[text]': { type: 'string' } } },
    run: (input) => notes.push(input['note[text]']),
  });
  const wipe = { description: 'Wipe', effect: 'destructive', run: () => notes.splice(0).length };
  registry.register({ id: 'notes.wipe', ...wipe });
  registry.register({ id: 'notes.export', description: 'Export', run: () => notes });
  let onPrompt;
  const surface = assembleSurface({
    app: 'notes',
    registry,
    expose: ['notes.add', 'notes.wipe', 'notes.extra'],
    confirm: (request) => new Promise((decide) => onPrompt({ ...request, decide })),
    ...options,
  });
  const nextPrompt = () => new Promise((resolve) => (onPrompt = resolve));
  return { notes, registry, surface, nextPrompt };
}
