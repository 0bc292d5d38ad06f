import { expect } from 'chai';
import { html, LitElement } from 'lit';
import { mount, mountForm, unmount } from './page.js';

class TextField extends LitElement {
  static formAssociated = true;
  static properties = { value: {}, type: {} };
  declare value;
  declare type;
  internals = this.attachInternals();
  render() {
    this.internals.setFormValue(this.value ?? '');
    const onInput = (event) => (this.value = event.target.value);
    return html`<input
      type=${this.type ?? 'text'}
      maxlength="5"
      .value=${this.value ?? ''}
      @input=${onInput}
    />`;
  }
}
customElements.define('text-field', TextField);

/** Has no native control inside, and joins its form through the `formdata` event. */
class StarRating extends HTMLElement {
  value = 0;
  connectedCallback() {
    this.closest('form').addEventListener('formdata', (event) =>
      event.formData.set('stars', String(this.value)),
    );
  }
}
customElements.define('star-rating', StarRating);

describe('custom controls', () => {
  afterEach(unmount);

  it('describes and fills a form-associated Lit input', async () => {
    const page = mountForm(
      '<label for="t">Code</label><text-field id="t" name="code"></text-field><text-field name="pin" type="password"></text-field>',
    );
    expect(await page.properties('save')).to.eql({
      code: { type: 'string', maxLength: 5, description: 'Code' },
    });
    await page.run('save', { code: 'abc' });
    expect(page.sent[0][0]).to.eql(['code', 'abc']);
  });

  it('takes a value for a lone custom control', async () => {
    const page = mount(
      '<text-field data-pling-action="find" data-pling-expect="none" data-pling-state="query"></text-field>',
    );
    expect((await page.run('find', { value: 'abc' })).after.state).to.eql({ query: 'abc' });
  });

  it('fills a control that joins through the formdata event', async () => {
    const page = mountForm('<star-rating name="stars"></star-rating>');
    await page.run('save', { stars: 4 });
    expect(page.sent).to.eql([[['stars', '4']]]);
  });

  it('clicks the widget that stands for an unseen input', async () => {
    const page = mountForm(
      '<button type="button" role="checkbox" aria-checked="false"></button><input type="checkbox" name="ok" aria-hidden="true">',
    );
    page.$('button').onclick = ({ target }) =>
      void (target.ariaChecked = page.$('input').checked = true);
    await page.run('save', { ok: true });
    expect([page.$('button').ariaChecked, page.diagnostics()]).to.eql(['true', []]);
  });

  it('offers the options that a closed menu hides', async () => {
    const page = mountForm(
      '<x-menu name="size"><x-option value="s"></x-option><x-option value="m"></x-option></x-menu>',
    );
    page.$('x-menu').value = 's';
    page.$('x-menu').attachShadow({ mode: 'open' }).innerHTML = '<div inert><slot></slot></div>';
    expect((await page.properties('save')).size.enum).to.eql(['s', 'm']);
  });

  it("describes an unseen input by its widget's name", async () => {
    const page =
      mountForm(`<button type="button" role="switch" aria-checked="false" aria-label="Alerts"></button>
      <input type="checkbox" name="on" aria-hidden="true">`);
    expect((await page.properties('save')).on.description).to.equal('Alerts');
  });

  it('names an action that is on a wrapper and not on its control', () => {
    const page = mountForm(
      '<span data-pling-action="tick" title="Tick"><input type="checkbox"></span>',
    );
    expect(page.diagnostics().map(({ code, capability }) => [code, capability])).to.eql([
      ['UNUSABLE_CONTROL', 'tick'],
    ]);
  });

  it('operates an odd control through its adapter', async () => {
    const page = mountForm('<div name="tags"></div>');
    let model = [];
    const schema = { type: 'array', items: { type: 'string' } };
    page.$('div').plingAdapter = {
      schema,
      read: () => model,
      write: async (_control, value) => (model = value),
    };
    expect(await page.properties('save')).to.eql({ tags: schema });
    await page.run('save', { tags: ['a', 'b'] });
    expect(model).to.eql(['a', 'b']);
  });
});
