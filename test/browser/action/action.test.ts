import { expect } from 'chai';
import { z } from 'zod';
import '../../../components/index.js';
import { describeSurface, invoke, mount, unmount, until } from '../approval/gestures.js';

afterEach(unmount);

function mountAction(attributes = '', beside = '') {
  const surface = mount(`<pling-surface id="shop" expose="cart.add cart.put">${beside}
    <pling-action name="cart.add" description="Add to the cart" ${attributes}></pling-action></pling-surface>`);
  const diagnostics = [];
  surface.addEventListener('pling-diagnostic', (event) => diagnostics.push(event.detail));
  const action = surface.querySelector('pling-action');
  action.run = (input) => input;
  return { surface, action, diagnostics };
}

const capabilities = async (surface) => (await describeSurface(surface)).capabilities;
const ids = async (surface) => (await capabilities(surface)).map(({ id }) => id);
const dataOf = async (surface, input?) =>
  (await invoke(surface, 'cart.add', input)).result.result.data;

describe('<pling-action>', () => {
  it('declares an action from its attributes, however they are typed', async () => {
    const { surface, action } = mountAction('effect=" Read " confirm="ASK"');
    action.setAttribute('input', '\uFEFF{"type": "object",\r\n "required": ["sku"]}');
    const [capability] = await capabilities(surface);
    expect(capability).to.include({
      id: 'cart.add',
      description: 'Add to the cart',
      effect: 'read',
      approval: 'ask',
    });
    expect(capability.inputSchema.required).to.eql(['sku']);
  });

  it('takes five rows where the form shows one, under the same policy', async () => {
    const { surface, action } = mountAction('confirm="always"', '<form><input name="sku"></form>');
    action.input = z.object({ lines: z.array(z.object({ sku: z.string() })).max(5) });
    action.run = ({ lines }) => lines.length;
    const asked = [];
    surface.confirm = ({ args }) => asked.push(args) > 0;
    const lines = 'abcde'.split('').map((sku) => ({ sku }));
    expect(await dataOf(surface, { lines })).to.equal(5);
    const refused = await invoke(surface, 'cart.add', { lines: [...lines, { sku: 'f' }] });
    expect(refused.result.error.message).to.contain('lines');
    expect(asked).to.eql([{ lines }]);
  });

  it('keeps one registration, with the newest handler, through a hot reload', async () => {
    const { surface, action, diagnostics } = mountAction();
    await ids(surface);
    action.run = () => 'second';
    expect(await dataOf(surface)).to.equal('second');
    const next = Object.assign(action.cloneNode(), { run: () => 'third' });
    action.before(next);
    action.remove();
    expect(await dataOf(surface)).to.equal('third');
    expect(await ids(surface)).to.eql(['cart.add']);
    expect(diagnostics.filter(({ code }) => code.includes('DUPLICATE'))).to.eql([]);
  });

  it('reports a true clash, and recovers when it ends', async () => {
    const { surface, action, diagnostics } = mountAction();
    action.after(Object.assign(action.cloneNode(), { run: () => 'twin' }));
    expect(await ids(surface)).to.eql([]);
    await until(() => diagnostics.some(({ code }) => code.includes('DUPLICATE')));
    action.remove();
    expect(await dataOf(surface)).to.equal('twin');
  });

  it('keeps an approval good when a render hands it a new handler and an equal schema', async () => {
    const { surface, action } = mountAction('confirm="always"');
    action.input = { type: 'object' };
    surface.confirm = async () => {
      Object.assign(action, { input: { type: 'object' }, run: () => 'newest' });
      return action.updateComplete;
    };
    expect(await dataOf(surface)).to.equal('newest');
  });

  it('follows its name, `disabled`, and its time on the page', async () => {
    const { surface, action } = mountAction('disabled');
    expect((await invoke(surface, 'cart.add')).result.error.code).to.equal('ACTION_UNAVAILABLE');
    action.disabled = false;
    action.name = 'cart.put';
    expect(await ids(surface)).to.eql(['cart.put']);
    action.remove();
    expect(await ids(surface)).to.eql([]);
    action.setAttribute('for', 'shop');
    surface.after(action);
    expect(await ids(surface)).to.eql(['cart.put']);
  });

  it('holds a call to its `expect`', async () => {
    const { surface, action } = mountAction();
    action.expect = { check: () => false, timeout: 20 };
    expect((await invoke(surface, 'cart.add')).result.error.code).to.equal('EXPECTATION_FAILED');
  });

  it('is unavailable until it has a handler', async () => {
    const { surface, action } = mountAction();
    action.run = undefined;
    expect((await invoke(surface, 'cart.add')).result.error.message).to.contain('run');
  });

  for (const attribute of [
    'input="{type: object}"',
    'input="[]"',
    'effect="danger"',
    'confirm="yes"',
  ]) {
    it(`is withheld, with a diagnostic, given ${attribute}`, async () => {
      const { surface, diagnostics } = mountAction(attribute);
      expect(await ids(surface)).to.eql([]);
      await until(() =>
        diagnostics.some(({ message }) => message.includes(attribute.split('=')[0])),
      );
    });
  }

  it('takes properties set before it was defined, and adds nothing to the page', async () => {
    const { surface } = mountAction();
    // Elements of an inert document are upgraded only when they join this one.
    const early = document.implementation.createHTMLDocument().createElement('pling-action');
    Object.assign(early, {
      name: 'cart.put',
      description: 'Put',
      input: { type: 'object', required: ['sku'] },
      run: ({ sku }) => sku,
    });
    surface.append(early);
    expect((await invoke(surface, 'cart.put', { sku: 'a' })).result.result.data).to.equal('a');
    expect((await invoke(surface, 'cart.put', {})).result.error.message).to.contain('sku');
    expect(early.outerHTML).to.equal('<pling-action></pling-action>');
  });
});
