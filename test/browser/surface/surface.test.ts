import { expect } from 'chai';
import '../../../components/index.js';
import { createTestClient } from '../../../src/entries/testing.js';

let stage;
beforeEach(() => document.body.append((stage = document.createElement('div'))));
afterEach(() => stage.remove());

function mount(markup) {
  stage.innerHTML = markup;
  const surface = stage.querySelector('pling-surface');
  const diagnostics = [];
  surface.addEventListener('pling-diagnostic', (event) => {
    event.preventDefault();
    diagnostics.push(event.detail);
  });
  return { surface, diagnostics, agent: createTestClient(surface) };
}

const read = (id, run = () => id) => ({ id, description: id, effect: 'read', run });
const offered = async (agent) => (await agent.describe()).capabilities.map(({ id }) => id);
const button = (id) => `<button data-pling-action="${id}">Go</button>`;

describe('<pling-surface>', () => {
  it('exposes nothing until the allowlist arrives, in any of its forms', async () => {
    const { surface, agent } = mount('<pling-surface></pling-surface>');
    for (const id of ['a', 'b', 'né']) surface.register(read(id));
    surface.state('count', () => 1);
    expect(await agent.describe()).to.deep.nested.include({
      capabilities: [],
      'context.state': {},
    });
    for (const expose of [
      ['a', 'né'],
      (id) => id !== 'b',
      ' a,\r\n\t\u00a0ne\u0301, ',
      '["a","né"]',
    ]) {
      surface.expose = expose;
      expect(await offered(agent)).to.eql(['a', 'né']);
    }
  });

  it('adds no attribute and no child of its own', async () => {
    const markup = '<pling-surface expose="a"><p>App</p></pling-surface>';
    await mount(markup).agent.describe();
    expect(stage.innerHTML).to.equal(markup);
  });

  it('starts no observer, timer, socket or database before its first use', async () => {
    const used = [];
    const names = ['MutationObserver', 'WebSocket', 'MessageChannel', 'setTimeout', 'setInterval'];
    const originals = names.map((name) => window[name]);
    for (const name of names) {
      const note =
        (reach) =>
        (...args) => (used.push(name), reach(...args));
      window[name] = new Proxy(window[name], {
        construct: note((target, args) => new target(...args)),
        apply: note((target, _, args) => target(...args)),
      });
    }
    try {
      const { surface, agent } = mount(
        `<pling-surface expose="a">${button('a')}<pling-approval></pling-approval></pling-surface>`,
      );
      surface.register(read('b'));
      await Promise.all([surface.updateComplete, fetch(location.href)]);
      expect(used).to.eql([]);
      await agent.describe();
      expect(used).to.include('MutationObserver');
    } finally {
      names.forEach((name, index) => (window[name] = originals[index]));
    }
  });

  it('keeps properties that were set before it was upgraded', async () => {
    const template = document.createElement('template');
    template.innerHTML = '<pling-surface></pling-surface>';
    const surface = Object.assign(template.content.firstChild, { expose: (id) => id === 'a' });
    stage.append(surface);
    surface.register(read('a'));
    expect(await offered(createTestClient(surface))).to.eql(['a']);
  });

  it('runs each call once, though it is attached again between calls', async () => {
    const { surface, agent } = mount('<pling-surface expose="a"></pling-surface>');
    let runs = 0;
    surface.register({ id: 'a', description: 'Count', run: () => ++runs });
    for (let call = 1; call <= 9; call++) {
      expect((await agent.invoke('a')).data).to.equal(call);
      stage.append(surface);
    }
  });

  it('withdraws its prompts and refuses calls once it has left the page', async () => {
    const { surface, agent } = mount('<pling-surface expose="a"></pling-surface>');
    surface.register({ id: 'a', description: 'Wipe', effect: 'destructive', run() {} });
    surface.confirm = () => new Promise(() => surface.remove());
    expect((await agent.invoke('a')).code).to.equal('CAPABILITY_NOT_EXPOSED');
    expect(await offered(agent)).to.eql([]);
  });

  it('withdraws its prompts when the session ends', async () => {
    const { surface, agent } = mount('<pling-surface expose="a"></pling-surface>');
    surface.register({ id: 'a', description: 'Wipe', effect: 'destructive', run() {} });
    surface.confirm = () => new Promise(() => (surface.session = null));
    expect((await agent.invoke('a')).code).to.equal('SESSION_REQUIRED');
  });

  it('reads a root that comes late, and one that replaces it', async () => {
    const { agent, diagnostics } = mount(
      '<pling-surface root="#app" expose="a b"></pling-surface>',
    );
    expect(await offered(agent)).to.eql([]);
    expect(diagnostics.map(({ message }) => message).join()).to.contain('#app');
    stage.insertAdjacentHTML('beforeend', `<main id="app">${button('a')}</main>`);
    expect(await offered(agent)).to.eql(['a']);
    stage.lastChild.outerHTML = `<main id="app">${button('b')}</main>`;
    expect(await offered(agent)).to.eql(['b']);
  });

  it('takes record-limit as the default window', async () => {
    const { surface, agent } = mount(
      '<pling-surface expose="a" record-limit=" 2 "></pling-surface>',
    );
    surface.records('row', () => ['x', 'y', 'z'].map((id) => ({ id, fields: {} })));
    expect((await agent.describe()).context.records).to.have.length(2);
  });

  it('acts on one row, within a scope that names only that row', async () => {
    const row = (id) =>
      `<li data-pling-record="${id}"><input type="checkbox" aria-label="Done" data-pling-field="done" data-pling-action="tick"></li>`;
    const { surface } = mount(
      `<pling-surface expose="tick"><ul data-pling-records="r">${row('a:1')}${row('b')}</ul></pling-surface>`,
    );
    const agent = createTestClient(surface, { session: { scope: ['tick:a:1'] } });
    const codes = [];
    for (const [id, record] of [
      ['tick'],
      ['tick', 'b'],
      ['tick:b'],
      ['tick:a:1', 'b'],
      ['tick:a:1'],
    ]) {
      codes.push((await agent.invoke(id, { record, value: true })).code);
    }
    expect(codes).to.eql([
      'INVALID_REQUEST',
      'CAPABILITY_NOT_EXPOSED',
      'CAPABILITY_NOT_EXPOSED',
      'INVALID_REQUEST',
      undefined,
    ]);
    expect([...stage.querySelectorAll('input')].map(({ checked }) => checked)).to.eql([
      true,
      false,
    ]);
  });

  it('fires an audit event for each request', async () => {
    const { agent } = mount('<pling-surface expose="a"></pling-surface>');
    const events = [];
    stage.addEventListener('pling-audit', ({ detail }) => events.push(detail));
    await agent.invoke('b');
    expect(events).to.have.length(1);
    expect(events[0]).to.include({
      capability: 'b',
      code: 'CAPABILITY_NOT_EXPOSED',
      transport: 'test',
    });
  });
});

describe('diagnostics of a surface', () => {
  async function diagnosed(attributes, prepare = () => {}) {
    const { surface, agent, diagnostics } = mount(
      `<pling-surface ${attributes}>${button('todo.add')}</pling-surface>`,
    );
    agent.dispose();
    prepare(surface);
    await agent.describe();
    await agent.describe();
    expect(diagnostics).to.have.length(1);
    expect(diagnostics[0].element).to.be.instanceOf(Element);
    return `${diagnostics[0].code} ${diagnostics[0].fix}`;
  }
  const wipe = (confirm) => (surface) =>
    surface.register({ id: 'wipe', description: 'Wipe', effect: 'destructive', confirm, run() {} });

  for (const [attributes, said, prepare] of [
    ['expose="Todo.ad"', 'Did you mean todo.add?'],
    ['expose="todo.*"', 'no wildcards'],
    ['expose="mail.send"', 'NOT_DECLARED'],
    ['expose="wipe"', 'NO_APPROVER', wipe()],
    ['expose="wipe"', 'NO_PROMPT', wipe('never')],
    ['record-limit="ten"', 'INVALID_ATTRIBUTE'],
    ['parent-origins="*"', 'INVALID_ATTRIBUTE'],
    ['expose="todo.add"', 'DUPLICATE_ACTION_ID', (surface) => surface.register(read('todo.add'))],
  ]) {
    it(`${attributes as string} gives "${said as string}", once`, async () => {
      expect(await diagnosed(attributes, prepare)).to.contain(said);
    });
  }
});
