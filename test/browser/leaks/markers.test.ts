import { sendKeys } from '@web/test-runner-commands';
import { expect } from 'chai';
import { createExecutor, createPolicy, createSurface } from '../../../src/entries/core.js';
import { createMemoryOutcomes } from '../../../src/outcomes/memory-store.js';
import { errorOf } from '../../../src/protocol/classify.js';
import { CODES } from '../../../src/protocol/codes.js';
import { toTools } from '../../../src/protocol/tools.js';
import { assembleSurface } from '../../../src/surface/assemble.js';
import { CallBook } from '../../../src/surface/call-book.js';
import { MARKED_HTML, MARKED_SCRIPT, markersIn, WITHOUT_HR } from '../../support/marked-page.js';
import { button } from '../approval/gestures.js';
import { until } from '../harm/unheard.js';
import { mount, unmount } from '../markup/page.js';

const never = () => new Promise(() => {});
const fail = (place) => () => {
  throw new Error(`never_${place}_`);
};

const SCRIPTED = {
  crash: { run: fail('handler_error') },
  hang: { run: never },
  unmet: { expect: 'added', run() {} },
  moody: { available: fail('availability_error'), run() {} },
  unusable: { input: { $dynamicRef: '#a' }, run() {} },
};
const NARROW = [...WITHOUT_HR, ...Object.keys(SCRIPTED)];
const WIDE = [...NARROW, 'hr'];
const LIMITS = { quietMs: 40, expectMs: 40 };
const IMPATIENT = { limits: { handlerMs: 100 } };

const invoke = (capability, input?, more?) => ({ method: 'invoke', capability, input, ...more });
const lookUp = (key) => ({ method: 'result', input: { key } });
const DESCRIBE = { method: 'describe' };
const REMOVE = invoke('remove', { record: 'p2' });

/** The marked page. `sent` gathers all that reaches a caller without `hr`, and all audit events. */
function mountMarked() {
  const { surface, $ } = mount(MARKED_HTML, { expose: WIDE, limits: LIMITS });
  const script = document.createElement('script');
  script.text = `{ const surface = document.currentScript.parentNode, refusing = '/answer/422?'; ${MARKED_SCRIPT} }`;
  surface.append(script);
  for (const [id, action] of Object.entries(SCRIPTED)) {
    surface.register({ id, description: id, ...action });
  }
  const sent = [];
  surface.addEventListener('pling-audit', ({ detail }) => sent.push(detail));
  const session = {
    agentId: crypto.randomUUID(),
    sessionId: 's',
    userId: 'u',
    expiresAt: Date.now() + 60_000,
    scope: NARROW,
  };
  const send = (target, request, caller) =>
    target.handle(
      { protocol: 'pling.surface/0.1', id: crypto.randomUUID(), ...request },
      { session, ...caller },
    );
  const askOf =
    (target) =>
    async (request, caller = {}) => {
      const response = await send(target, request, caller);
      sent.push(response);
      return response;
    };
  return {
    surface,
    $,
    sent,
    session,
    askOf,
    ask: askOf(surface),
    askWide: (request) => send(surface, request, { session: { ...session, scope: WIDE } }),
    /** Another surface over the same markup, with options that the element does not offer. */
    variant: async (options) => {
      await send(surface, DESCRIBE, {});
      const { registry } = surface;
      const onAudit = (event) => sent.push(event);
      const port = assembleSurface({ registry, expose: WIDE, onAudit, confirm: never, ...options });
      return { port, ask: askOf(port) };
    },
  };
}

const askVariant = (options, request) => async (page) => (await page.variant(options)).ask(request);
const withSession =
  (change) =>
  ({ ask, session }) =>
    ask(DESCRIBE, { session: { ...session, ...change } });
const withStore = (store) =>
  askVariant({ book: new CallBook(store) }, invoke('touch', {}, { key: 'k' }));

const withdrawnAs =
  (code) =>
  async ({ variant }) => {
    const confirm = () => (port.withdraw(() => true, code), never());
    const { port, ask } = await variant({ confirm });
    return ask(REMOVE);
  };

/** Calls with `act` in the place of the person, who approves unless it says otherwise. */
const whileAsked = (request, act) => (page) => {
  const cancel = new AbortController();
  page.surface.confirm = () => act({ ...page, cancel }) ?? true;
  return page.ask(request, { signal: cancel.signal });
};

function handedOver({ $ }) {
  $('#profile').dataset.plingHandoff = 'Your turn';
  return invoke('save', { note: 'a' });
}

/** How each refusal is provoked: by a request, or by a function that gives the answer. */
const REFUSALS = {
  INVALID_REQUEST: [invoke('remove', { record: 'p9' }), { ...DESCRIBE, input: { stray: 1 } }],
  PROTOCOL_VERSION_UNSUPPORTED: [{ ...DESCRIBE, protocol: 'other' }],
  METHOD_NOT_SUPPORTED: [{ method: 'other' }],
  SESSION_REQUIRED: [({ surface, ask }) => ((surface.session = null), ask(DESCRIBE))],
  SESSION_INVALID: [
    ({ surface, ask }) => ((surface.session = fail('session_error')), ask(DESCRIBE)),
  ],
  SESSION_EXPIRED: [withSession({ expiresAt: 1 })],
  SESSION_REVOKED: [withSession({ revokedAt: 1 })],
  CAPABILITY_NOT_EXPOSED: [
    invoke('hr'),
    invoke('unexposed'),
    invoke('ignored'),
    async ({ ask, askWide }) => (await askWide(invoke('hr', {}, { key: 'k' })), ask(lookUp('k'))),
  ],
  RATE_LIMITED: [
    async ({ variant }) => {
      const { ask } = await variant({ rateLimit: { maxRequests: 1, windowMs: 60_000 } });
      await ask(DESCRIBE);
      return ask(DESCRIBE);
    },
  ],
  RATE_LIMIT_UNAVAILABLE: [
    askVariant(
      { rateLimit: { maxRequests: 1, windowMs: 1, limiter: { consume: fail('limiter_error') } } },
      DESCRIBE,
    ),
  ],
  REPLAY_DETECTED: [
    async ({ ask }, request = invoke('touch', {}, { id: 'same' })) => (
      await ask(request),
      ask(request)
    ),
  ],
  REPLAY_GUARD_UNAVAILABLE: [
    askVariant({ replay: { guard: { reserve: fail('guard_error') } } }, invoke('touch')),
  ],
  QUEUE_FULL: [askVariant({ limits: { openCalls: 0 } }, invoke('touch'))],
  INTERNAL_ERROR: [
    ({ surface, ask }) => (surface.records('bad', fail('reader_error')), ask(DESCRIBE)),
  ],
  KEY_CONFLICT: [
    async ({ ask, askWide }) => {
      await askWide(invoke('touch', {}, { key: 'k' }));
      return ask(invoke('idle', {}, { key: 'k' }));
    },
  ],
  OUTCOME_UNKNOWN: [
    async ({ variant }) => {
      // Two tabs share a store, and the first has not ended its call.
      const store = createMemoryOutcomes();
      const tab = () => variant({ book: new CallBook(store), ...IMPATIENT });
      const [first, second] = [await tab(), await tab()];
      await first.ask(invoke('hang', {}, { key: 'k', wait: 10 }));
      return second.ask(lookUp('k'));
    },
  ],
  OUTCOME_NOT_FOUND: [lookUp('k')],
  OUTCOME_RECORD_UNAVAILABLE: [
    withStore({ ...createMemoryOutcomes(), get: async () => fail('store_error')() }),
  ],
  OUTCOME_RECORD_FULL: [withStore(createMemoryOutcomes(0))],
  ACTION_NOT_FOUND: [
    async ({ variant, $ }) => {
      // The page's guard runs between the surface's checks and the executor's.
      const reserve = () => ($('[data-pling-action=idle]').remove(), true);
      return (await variant({ replay: { guard: { reserve } } })).ask(invoke('idle'));
    },
  ],
  ACTION_UNAVAILABLE: [
    invoke('disabled'),
    invoke('unseen'),
    invoke('moody'),
    ({ ask, $ }) => {
      Object.assign($('[name=secret]'), { pattern: 'x' });
      return ask(invoke('save', { note: 'a' }));
    },
  ],
  INVALID_ARGS: [
    async ({ surface: { registry }, ask, askOf }) => {
      await ask(DESCRIBE);
      const executor = createExecutor({ registry, policy: createPolicy() });
      const execute = (id, _args, call) => executor.execute(id, '[]', call);
      return askOf(createSurface({ registry, expose: WIDE, execute }))(invoke('touch'));
    },
  ],
  INVALID_PARAMS: [
    invoke('save', { plan: 'other' }),
    invoke('save', { mail: 'other' }),
    invoke('save', { secret: 'other' }),
    invoke('save', { trap: 'other' }),
    invoke('assign', { record: 'c1', value: 'none' }),
    invoke('invite', { seats: '2' }),
    invoke('touch', { stray: 1 }),
  ],
  INVALID_SCHEMA: [invoke('unusable')],
  PERMISSION_DENIED: [whileAsked(REMOVE, () => false), invoke('ask')],
  APPROVAL_EXPIRED: [whileAsked(REMOVE, () => ({ decision: 'expired' }))],
  APPROVAL_QUEUE_FULL: [askVariant({ limits: { waitingApprovals: 0 } }, REMOVE)],
  APPROVAL_STALE: [
    whileAsked(REMOVE, ({ $ }) => $('[data-pling-record=p2] span').append('!')),
    whileAsked(invoke('pay', { amount: '1' }), ({ $ }) => void ($('[name=payee]').value += '!')),
    whileAsked(invoke('pay', { amount: '1' }), ({ $ }) => void ($('[name=account]').value += '!')),
  ],
  PERSON_EDITING: [
    async (page) => {
      page.$('[name=note]').focus();
      await sendKeys({ type: 'never_draft_' });
      return whileAsked(invoke('save', { plan: 'free' }), () => false)(page);
    },
  ],
  CANCELLED: [whileAsked(REMOVE, ({ cancel }) => (cancel.abort(), never()))],
  DEADLINE_EXCEEDED: [({ ask }) => ask(invoke('touch'), { deadline: 1 })],
  USER_CHANGED: [withdrawnAs('USER_CHANGED')],
  PAGE_CLOSED: [withdrawnAs('PAGE_CLOSED')],
  VALUE_REJECTED: [
    invoke('save', { locked: 'other' }),
    ({ ask, $ }) => {
      $('#profile').onsubmit = ({ target }) => {
        target.note.value = 'never_value_at_submit_';
        fetch('/answer/200', { method: 'POST', body: new FormData(target) }).catch(() => {});
      };
      return ask(invoke('save', { note: 'a' }));
    },
  ],
  PAGE_REFUSED: [invoke('object')],
  REQUEST_FAILED: [invoke('reject')],
  EXPECTATION_FAILED: [invoke('unmet')],
  EXECUTION_FAILED: [invoke('crash'), invoke('throw')],
  HANDLER_TIMEOUT: [askVariant(IMPATIENT, invoke('hang'))],
  NO_OUTCOME: [invoke('idle')],
  STEP_FAILED: [
    ({ surface, ask, $ }) => {
      const idle = $('[data-pling-action=idle]');
      idle.removeAttribute('data-pling-action');
      idle.dataset.plingStep = 'first';
      surface.insertAdjacentHTML(
        'afterbegin',
        `<pling-declare select=".never_selector_" step="second"></pling-declare>
        <pling-action name="idle" description="Idle" steps="first second"></pling-action>`,
      );
      return ask(invoke('idle'));
    },
  ],
  HANDOFF_CANCELLED: [
    async (page) => {
      const answer = page.ask(handedOver(page));
      (await until(() => button('Cancel'))).click();
      return answer;
    },
  ],
  HANDOFF_TIMEOUT: [(page) => askVariant(IMPATIENT, handedOver(page))(page)],
  HANDOFF_FAILED: [
    async (page) => {
      // As on a headless page.
      const { prototype } = HTMLElement;
      const popover = Object.getOwnPropertyDescriptor(prototype, 'popover');
      delete prototype.popover;
      await page.ask(DESCRIBE);
      Object.defineProperty(prototype, 'popover', popover);
      return page.ask(handedOver(page));
    },
  ],
};

function expectNoMarker(sent) {
  expect([...markersIn(sent, 'never'), ...markersIn(sent, 'hr')].join(' ')).to.equal('');
}

describe('a page with a marker in each undeclared, hidden and restricted place', () => {
  const [confirm, logError] = [window.confirm.bind(window), console.error];
  beforeEach(() => {
    window.confirm = () => false;
    // The test runner logs the errors that the page throws on purpose.
    console.error = () => {};
  });
  afterEach(() => {
    window.confirm = confirm;
    console.error = logError;
  });
  afterEach(unmount);

  it('shows each marker that is allowed, and to a wider scope each restricted one', async () => {
    const { ask, askWide } = mountMarked();
    const wide = await askWide(DESCRIBE);
    expect(markersIn(await ask(DESCRIBE), 'open')).to.eql(markersIn(MARKED_HTML, 'open'));
    expect(markersIn(wide, 'hr')).to.eql(markersIn(MARKED_HTML, 'hr'));
    expect(markersIn(wide, 'never')).to.eql([]);
  });

  it('has none in a description, a tool list or the matches of a query', async () => {
    const { ask, askWide, variant, sent } = mountMarked();
    // What was worked out for a wider scope must not be kept for this one.
    await askWide(DESCRIBE);
    const { result } = await ask(DESCRIBE);
    await ask({ ...DESCRIBE, input: { record: ['p1', 'c1'] } });
    // A gateway gets one catalog for all agents, and only leaves capabilities out of it.
    const catalog = (await variant({})).port.catalog().filter(({ id }) => NARROW.includes(id));
    expectNoMarker([sent, toTools(result.capabilities), toTools(catalog)]);
    const matches = async (query) =>
      (await ask({ ...DESCRIBE, input: { query } })).result.context.recordsTotal;
    expect([await matches('never_'), await matches('hr_'), await matches('open_')]).to.eql([
      0, 0, 2,
    ]);
  });

  it('has none in the evidence of calls that succeed, or in their replays', async () => {
    const { ask, askWide, sent } = mountMarked();
    const calls = [invoke('touch'), invoke('save', { note: 'a' }), invoke('pay', { amount: '1' })];
    for (const [at, call] of calls.entries()) {
      const wide = await askWide({ ...call, key: `k${at}` });
      expect(markersIn(wide, 'hr')).to.include.members(['hr_field_', 'hr_state_']);
      expect(markersIn(wide, 'never')).to.eql([]);
      for (const request of [{ ...call, key: `k${at}` }, lookUp(`k${at}`), call]) {
        expect(markersIn(await ask(request), 'open')).to.contain('open_field_');
      }
    }
    expect((await ask(REMOVE)).result.result.changed.records.removed).to.eql(['p2']);
    expect(sent.filter((event) => event.outcome === 'completed')).to.have.length(13);
    expectNoMarker(sent);
  });

  it('is asked for every refusal that a page can give', () => {
    const all = Object.keys(CODES);
    // The codes from there on are those of transports and servers, which read no page.
    const ofPages = all.slice(0, all.indexOf('NO_SURFACE'));
    const beforeAnyRead = ['MESSAGE_TOO_LARGE', 'MESSAGE_TOO_DEEP', 'LOAD_FAILED'];
    expect([...Object.keys(REFUSALS), ...beforeAnyRead]).to.have.members(ofPages);
  });

  for (const [code, ways] of Object.entries(REFUSALS)) {
    it(`has none in ${code}`, async () => {
      for (const [at, way] of ways.entries()) {
        const page = mountMarked();
        const answer = await (typeof way === 'function' ? way(page) : page.ask(way));
        expectNoMarker(page.sent);
        expect(errorOf(answer)?.code).to.equal(code, `way ${at}: ${JSON.stringify(answer.result)}`);
        unmount();
      }
    });
  }
});
