import { expect } from 'chai';
import {
  cleanUp,
  envelope,
  find,
  invoke,
  mount,
  mountSurface,
  openPanel,
  panel,
  selectRow,
  shows,
  text,
  until,
} from './helpers.js';

let calls = 0;

/** A surface whose events the test writes, so that each view gets exactly its case. */
async function mountReporter() {
  const surface = Object.assign(document.createElement('pling-surface'), { app: 'shop' });
  const inspect = surface.inspect.bind(surface);
  let listener;
  surface.inspect = (given) => inspect((listener = given));
  mount(surface);
  await until(() => listener);
  return async (stages, steps, result?) => {
    // An earlier test's row may still be shown.
    const capability = `save${++calls}`;
    const report = (event) => listener({ call: 1, ...event });
    report({ type: 'request', envelope: envelope(capability), caller: {} });
    for (const stage of stages) report({ type: 'stage', stage });
    for (const testimony of steps) report({ type: 'heard', testimony });
    if (result) report({ type: 'response', response: { ok: true, result } });
    await selectRow(new RegExp(capability));
  };
}

describe("a call's witnesses in the panel", () => {
  let call;
  beforeEach(async () => {
    await openPanel();
    call = await mountReporter();
  });
  afterEach(cleanUp);

  it('shows what each heard as text, which one decided, and the advice for the code', async () => {
    const testimony = [
      { witness: 'change', says: 'A record changed' },
      { witness: 'request', says: 'PUT was answered with 422', detail: '/<b>o1', decided: true },
    ];
    const error = { code: 'REQUEST_FAILED', message: 'Refused.', started: true };
    await call(['handler', 'settle'], [testimony], { error });
    await shows('.witnesses', /^change A record changed request PUT/);
    expect(text('.witnesses .decided')).to.equal(
      'request PUT was answered with 422 /<b>o1 Decided',
    );
    expect(text('.advice')).to.contain('Read the page’s feedback');
  });

  it('shows the basis of a done, each step apart, and a step of which nothing was heard', async () => {
    const testimony = [{ witness: 'request', says: 'PUT was answered with 200', decided: true }];
    await call(['handler'], [[], testimony], { result: { ok: true, basis: 'server' } });
    await shows('.verdict', /Basis server\. The server accepted/);
    expect(text('.detail')).to.match(
      /step 1 No witness heard anything\. Witnesses, step 2 request/,
    );
    expect(find('.advice')).to.equal(null);
  });

  it('shows the witness that decided a real call', async () => {
    const surface = mountSurface('notes');
    surface.register({ id: 'note', description: 'Note', run: () => Promise.resolve() });
    surface.expose = ['note'];
    await invoke(surface, 'note');
    await selectRow(/^note /);
    await shows('.witnesses .decided', /^app /);
    expect(text('.verdict')).to.contain('Basis app');
  });

  it('shows a call that is loading a page', async () => {
    await call(['handler', 'load'], []);
    await shows('.verdict', /Running at load/);
    expect(panel().querySelectorAll('.stages .settling')).to.have.length(1);
  });
});
