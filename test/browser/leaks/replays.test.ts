import { expect } from 'chai';
import { createStoredOutcomes } from '../../../src/outcomes/indexed-db-store.js';
import { mount, unmount } from '../markup/page.js';
import { FORMAT_1 } from './format-1.js';
import { hire, STAFF } from './staff.js';

const ALL = ['hire', 'audit', 'hr', 'dismiss'];
const HIRE = { method: 'invoke', capability: 'hire', input: {} };
const dismiss = (record) => ({ method: 'invoke', capability: 'dismiss', input: { record } });
const lookUp = (input) => ({ method: 'result', input });
const told = ({ result, after }) => JSON.stringify({ result, after });

/** The staff page, and one agent whose requests each have their own scope. */
function mountStaff(agentId: string = crypto.randomUUID(), options = {}) {
  const page = mount(STAFF, { app: 'staff', expose: ALL, ...options });
  page.$('#hire').onclick = () => hire(page.$);
  const session = { agentId, sessionId: 's', userId: 'u', expiresAt: Date.now() + 60_000 };
  const ask = (scope, request, caller = {}) =>
    page.surface.handle(
      { protocol: 'pling.surface/0.1', id: crypto.randomUUID(), ...request },
      { session: { ...session, scope }, ...caller },
    );
  /** Makes `hire` wait for the returned function. */
  function holdHire() {
    const { promise, resolve } = Promise.withResolvers();
    page.$('#hire').remove();
    const run = () => promise.then(() => hire(page.$));
    page.surface.register({ id: 'hire', description: 'Hire', run });
    return resolve;
  }
  return { ...page, ask, holdHire, session };
}

/** What a caller with only `hire` may know: the public row and count, and no other id. */
function expectPublicPart(response) {
  expect(told(response)).to.not.match(/SECRET|pay|budget|audit/);
  expect(response.after.records).to.eql([{ id: 'p3', fields: { name: 'Cy' } }]);
  expect(response.after.state).to.eql({ count: '3' });
  expect(response.result.result.changed.records).to.not.have.property('total');
  expect(response.result.result.warning).to.contain('out of scope');
}

const lost = { trackAnswer: () => () => 'lost' };

describe('an outcome that is asked for again', () => {
  afterEach(unmount);

  const AGAIN = {
    'its key': [
      { ...HIRE, key: 'k' },
      { ...HIRE, key: 'k' },
    ],
    'a look-up of its key': [{ ...HIRE, key: 'k' }, lookUp({ key: 'k' })],
    'a look-up of its request': [{ ...HIRE, id: 'first' }, lookUp({ request: 'first' })],
    'a retry with no key': [HIRE, HIRE],
  };
  for (const [way, [first, again]] of Object.entries(AGAIN)) {
    it(`by ${way} obeys a narrower scope, and is whole in the same or a wider one`, async () => {
      const { ask } = mountStaff();
      const whole = told(await ask(ALL, first, lost));
      expect(whole).to.contain('SECRET').and.contain('audit');
      expectPublicPart(await ask(['hire'], again, lost));
      expect(told(await ask(ALL, again, lost))).to.equal(whole);
      expect(told(await ask(() => true, again, lost))).to.equal(whole);
    });

    it(`by ${way} obeys each scope that waits for the open call`, async () => {
      const { ask, holdHire } = mountStaff();
      const finish = holdHire();
      expect((await ask(ALL, { ...first, wait: 50 }, lost)).result).to.have.key('pending');
      const [narrow, wide] = [ask(['hire'], again, lost), ask(ALL, again, lost)];
      finish();
      expectPublicPart(await narrow);
      expect(told(await wide)).to.contain('SECRET');
    });
  }

  it('obeys each scope of two replays that come together', async () => {
    const { ask } = mountStaff();
    const keyed = { ...HIRE, key: 'k' };
    await ask(ALL, keyed);
    const answers = await Promise.all([ALL, ['hire'], ALL].map((scope) => ask(scope, keyed)));
    expectPublicPart(answers[1]);
    expect(told(answers[2])).to.contain('SECRET');
  });

  it("obeys the asker's scope under the id of a retry too", async () => {
    const { ask } = mountStaff();
    await ask(ALL, HIRE, lost);
    await ask(ALL, { ...HIRE, id: 'retry' });
    expectPublicPart(await ask(['hire'], lookUp({ request: 'retry' })));
  });

  it('loses only the id of a capability that nothing in it required', async () => {
    const { ask } = mountStaff();
    await ask(ALL, { ...HIRE, key: 'k' });
    const again = told(await ask(['hire', 'hr'], lookUp({ key: 'k' })));
    expect(again).to.contain('SECRET').and.not.contain('audit');
  });

  it('obeys an allowlist that has narrowed', async () => {
    const { ask, surface } = mountStaff();
    await ask(ALL, { ...HIRE, key: 'k' });
    surface.expose = 'hire';
    expectPublicPart(await ask(ALL, lookUp({ key: 'k' })));
  });

  it("obeys a page's session that narrowed while the call ran", async () => {
    let scope = ALL;
    const page = mountStaff();
    page.surface.session = () => ({ ...page.session, scope });
    page.$('#hire').addEventListener('click', () => (scope = ['hire']));
    expectPublicPart(await page.ask(ALL, HIRE));
  });

  it('is refused to a scope with other rows only, also once the list is empty', async () => {
    const { ask, $ } = mountStaff();
    const keyed = { ...dismiss('p1'), key: 'k' };
    const whole = told(await ask(['dismiss:p1'], keyed));
    for (const isEmpty of [false, true]) {
      if (isEmpty) $('ul').replaceChildren();
      const { error } = await ask(['dismiss:p2'], lookUp({ key: 'k' }));
      expect(error.code).to.equal('CAPABILITY_NOT_EXPOSED');
      expect(error.message).to.not.contain('p1');
      expect((await ask(['dismiss:p2'], keyed)).error.code).to.equal('CAPABILITY_NOT_EXPOSED');
      expect(told(await ask(['dismiss:p1'], keyed))).to.equal(whole);
    }
  });

  it('obeys a narrower scope after its surface was swapped', async () => {
    const next = mountStaff();
    next.surface.remove();
    const { ask, surface, session, $ } = mountStaff();
    $('#hire').onclick = () => (hire(next.$), surface.replaceWith(next.surface));
    expect(told(await ask(ALL, { ...HIRE, key: 'k' }))).to.contain('SECRET');
    const caller = { session: { ...session, scope: ['hire'] } };
    expectPublicPart(await next.ask([], lookUp({ key: 'k' }), caller));
  });

  it('keeps the choices of a restricted control out of a refusal', async () => {
    const { ask, $ } = mountStaff();
    $('#hire').outerHTML = `<p data-pling-requires="hr">
      <select data-pling-action="hire" aria-label="Grade"><option>SECRET</select></p>`;
    const first = await ask(ALL, { ...HIRE, input: { value: 'x' }, key: 'k' });
    expect(told(first)).to.contain('SECRET');
    expect(told(await ask(['hire'], lookUp({ key: 'k' })))).to.not.contain('SECRET');
  });
});

describe('an outcome in format 1', () => {
  const [hired, dismissed] = FORMAT_1.map(({ response }) => told(response));

  before(async () => {
    const store = createStoredOutcomes();
    for (const entry of FORMAT_1) store.put({ ...entry, expiresAt: Date.now() + 60_000 });
    // Transactions run in order, so this waits for the writes.
    await store.get('no such id');
  });
  afterEach(unmount);

  it('is replayed whole to a scope with all that the page exposes', async () => {
    const { ask, $ } = mountStaff('old');
    expect(told(await ask(ALL, { ...HIRE, key: 'hire' }))).to.equal(hired);
    expect($('ul').children).to.have.length(2);
  });

  it('gives a narrower scope, or allowlist, what it can still read on the page', async () => {
    const { ask, surface, $ } = mountStaff('old');
    hire($);
    expectPublicPart(await ask(['hire'], lookUp({ key: 'hire' })));
    surface.expose = 'hire';
    expectPublicPart(await ask(ALL, lookUp({ key: 'hire' })));
  });

  it('holds a row action to its row', async () => {
    const { ask } = mountStaff('old');
    const again = lookUp({ key: 'dismiss' });
    expect((await ask(['dismiss:p2'], again)).error.code).to.equal('CAPABILITY_NOT_EXPOSED');
    expect((await ask(['dismiss:p1'], again)).result.result.changed.records.removed).to.eql(['p1']);
    expect(told(await ask(ALL, again))).to.equal(dismissed);
  });
});
