import { expect } from 'chai';
import { mirrorToWebMcp } from '../../../src/transports/webmcp.js';
import { notesSurface } from './notes.js';

const nextTask = () => new Promise((resolve) => setTimeout(resolve));
const extra = (description) => ({ id: 'notes.extra', description, run: () => description });

/** Stands in for the browser's registry, in its current form or its older one. */
function installContext(host) {
  const tools = new Map();
  const registrations = [];
  function add(tool) {
    if (tools.has(tool.name)) throw new DOMException('Duplicate name', 'InvalidStateError');
    tools.set(tool.name, tool);
    registrations.push(tool.name);
  }
  const context =
    host === navigator
      ? { registerTool: add, unregisterTool: (name) => tools.delete(name) }
      : {
          async registerTool(tool, { signal }) {
            add(tool);
            signal.addEventListener('abort', () => tools.delete(tool.name));
          },
        };
  Object.defineProperty(host, 'modelContext', { value: context, configurable: true });
  return { context, tools, registrations };
}

let stops = [];
function mirror(surface, onError) {
  stops.push(mirrorToWebMcp(surface, onError));
  return stops.at(-1);
}

afterEach(() => {
  for (const stop of stops.splice(0)) stop();
  delete document.modelContext;
  delete navigator.modelContext;
});

for (const [form, host] of Object.entries({ document, navigator })) {
  describe(`with ${form}.modelContext`, () => {
    it('offers what is exposed, through the surface, until it is stopped', async () => {
      const { tools } = installContext(host);
      const { surface, notes } = notesSurface();
      const stop = mirror(surface);
      expect([...tools.keys()]).to.eql(['notes_add', 'notes_wipe', 'pling_describe']);
      expect(tools.get('notes_wipe').annotations).to.include({ consequentialHint: true });

      const add = (args) => tools.get('notes_add').execute(args);
      expect(await add({ note_text: 'Milk', key: 'k' })).to.include({ status: 'done' });
      expect(await add({ note_text: 'Milk', key: 'k' })).to.include({ replayed: true });
      expect(await add({ note_text: {} })).to.include({ status: 'failed', code: 'INVALID_PARAMS' });
      expect(await add(['Tea'])).to.include({ status: 'failed', code: 'INVALID_REQUEST' });
      expect(notes).to.eql(['Milk']);
      expect(await tools.get('pling_describe').execute()).to.include({ untrusted: true, total: 1 });
      stop();
      expect(tools.size).to.equal(0);
    });

    it('registers again only the tool that changed', async () => {
      const { tools, registrations } = installContext(host);
      const { surface, registry } = notesSurface();
      const remove = registry.register(extra('First'));
      mirror(surface);
      registrations.length = 0;
      remove();
      registry.register(extra('Second'));
      await nextTask();
      expect(registrations).to.eql(['notes_extra']);
      expect(tools.get('notes_extra').description).to.equal('Second');
    });

    it("reports a name that is taken once, and leaves its owner's tool alone", async () => {
      const { tools } = installContext(host);
      tools.set('notes_add', 'theirs');
      const { surface } = notesSurface();
      const errors = [];
      const stop = mirror(surface, (error) => errors.push(error.name));
      surface.review();
      await nextTask();
      expect(errors).to.eql(['InvalidStateError']);
      expect(tools.has('notes_wipe')).to.equal(true);
      stop();
      expect([...tools]).to.eql([['notes_add', 'theirs']]);
    });
  });
}

it('leaves the surface alone where the browser has neither form', () => {
  const { surface } = notesSurface();
  let followed = false;
  mirror({ ...surface, onCatalogChange: () => (followed = true) })();
  expect(followed).to.equal(false);
});

it('keeps a replacement in place when the registration before it rejects late', async () => {
  const { context, tools } = installContext(document);
  const { surface, registry } = notesSurface();
  const errors = [];
  const stop = mirror(surface, (error) => errors.push(error));
  const registerTool = context.registerTool.bind(context);
  let reject;
  context.registerTool = () => new Promise((_, fail) => (reject = fail));
  const remove = registry.register(extra('Slow'));
  await nextTask();
  context.registerTool = registerTool;
  remove();
  registry.register(extra('Replacement'));
  await nextTask();
  reject(new DOMException('Aborted', 'AbortError'));
  await nextTask();
  expect(await tools.get('notes_extra').execute({})).to.include({ data: 'Replacement' });
  expect(errors).to.eql([]);
  stop();
  expect(tools.size).to.equal(0);
});

it('withdraws the prompt when the caller cancels, or the mirror stops', async () => {
  const { tools } = installContext(document);
  const { surface, nextPrompt } = notesSurface();
  const stop = mirror(surface);
  const controller = new AbortController();
  for (const [end, signal] of [[() => controller.abort(), controller.signal], [stop]]) {
    const prompted = nextPrompt();
    const answer = tools.get('notes_wipe').execute({}, { signal });
    const prompt = await prompted;
    end();
    expect(await answer).to.include({ status: 'failed', code: 'CANCELLED' });
    expect(prompt.signal.aborted).to.equal(true);
  }
});

it('gives a second surface a describe tool of its own, and an unexposed one none', async () => {
  const { tools } = installContext(document);
  mirror(notesSurface({ expose: ['notes.add'] }).surface);
  mirror(notesSurface({ app: 'admin', expose: ['notes.wipe'] }).surface);
  mirror(notesSurface({ expose: [] }).surface);
  expect(tools).to.have.keys('notes_add', 'notes_wipe', 'pling_describe', 'pling_describe_2');
  expect(await tools.get('pling_describe_2').execute({})).to.include({ app: 'admin' });
});
