import { closeApps, form, input, list, openForm, openPage } from './page.js';
import { expect } from 'chai';

const SAVE = 'data-pling-action="save" data-pling-description="Save"';

/** Has a button post the values of the page's inputs, as an app that keeps its own state does. */
function postOnClick(page, button) {
  page.$(button).onclick = (event) => {
    event.preventDefault();
    const values = [...page.surface.querySelectorAll('input')].map(({ id, value }) => [id, value]);
    void page.post(new URLSearchParams(values));
  };
  return page;
}

afterEach(closeApps);

describe('data-pling-name', () => {
  it("wins over a control's name, which is still what is sent", async () => {
    const page = openForm(input('f_17', 'data-pling-name="town"'));
    expect(await page.properties('save')).to.have.all.keys('town');
    await page.fails({ f_17: 'Lund' });
    await page.saves({ town: 'Lund' }, 'f_17=Lund');
  });

  it('names a control that has only an id, and leaves the next one to the person', async () => {
    const page = openForm('<input id="a" data-pling-name="town"><input id="b" value="mine">');
    expect(await page.properties('save')).to.have.all.keys('town');
    await postOnClick(page, 'button').saves({ town: 'Lund' }, 'a=Lund&b=mine');
  });

  it('names the one control in a wrapper', async () => {
    const page = openForm(
      '<div data-pling-name="seats"><label>Seats <span><input id="a" type="number" max="9"></span></label></div>',
    );
    const { seats } = await page.properties('save');
    expect(seats.maximum).to.equal(9);
    expect(seats.description).to.contain('Seats');
    await postOnClick(page, 'button').saves({ seats: 4 }, 'a=4');
  });

  it('does not offer a private control', async () => {
    const page = openForm(`${input('user')}<input type="password" data-pling-name="a">
      <div data-pling-name="b"><input autocomplete="one-time-code"></div>`);
    expect(await page.properties('save')).to.have.all.keys('user');
    await page.fails({ a: 'x' });
  });
});

describe('a form with no <form>', () => {
  function open(tag = 'div', submit = '') {
    const page = openPage(`<${tag} ${SAVE}>
      <input id="town" name="town" aria-label="Town" required>
      <input id="zip" data-pling-name="zip" aria-label="Zip" pattern="\\d{4}">
      <button data-post="cancelled">Cancel</button><button data-pling-submit ${submit}>Save</button></${tag}>`);
    return postOnClick(page, '[data-pling-submit]');
  }

  for (const tag of ['div', 'section']) {
    it(`is filled in a ${tag}, and sent by the marked button alone`, async () => {
      const page = open(tag);
      const { properties, required } = await page.schema();
      expect([Object.keys(properties), required]).to.eql([['town', 'zip'], ['town']]);
      await page.saves({ town: 'Bergen', zip: '5003' }, 'town=Bergen&zip=5003');
    });
  }

  it('holds to required and pattern', async () => {
    const page = open();
    expect((await page.fails({ zip: '5003' })).message).to.contain('town');
    expect((await page.fails({ town: 'Bergen', zip: '50' })).message).to.contain('zip');
  });

  it("holds to the page's own validity", async () => {
    const page = open();
    page.$('#town').oninput = ({ target }) =>
      target.setCustomValidity(target.value ? 'Not served' : '');
    expect((await page.fails({ town: 'Bergen' })).message).to.contain('Not served');
  });

  it('presses a button that filling enables', async () => {
    const page = open('div', 'disabled');
    page.$('#town').oninput = () => (page.$('[data-pling-submit]').disabled = false);
    await page.saves({ town: 'Bergen' }, 'town=Bergen&zip=');
  });
});

describe('an action on a wrapper', () => {
  it('fills its own controls, and submits the <form> around it', async () => {
    const page = openPage(
      `<form>${input('kind', 'value="home"')}<section ${SAVE}>${input('town')}</section><button>Save</button></form>`,
    );
    expect(await page.properties('save')).to.have.all.keys('town');
    await page.saves({ town: 'Lund' }, 'kind=home&town=Lund');
  });

  it('is no form without a <form> or a marked button', async () => {
    const page = openPage(
      `<div ${SAVE}>${input('town')}<button data-post="saved">Save</button></div>`,
    );
    expect((await page.capability('save'))?.inputSchema?.properties?.town).to.equal(undefined);
    expect((await page.invoke('save', { town: 'Lund' })).error).to.be.an('object');
    expect([await page.writes(), page.field('town').value]).to.eql([[], '']);
  });
});

describe('data-pling-values', () => {
  const town = input('town', 'value="Tromsø"');

  it('shows what each field holds now, as an argument would give it', async () => {
    const page = openForm(
      town +
        input('seats', 'type="number" value="2"') +
        input('gift', 'type="checkbox" checked') +
        list('size', { s: 'Small', l: 'Large' }),
      'data-pling-values',
    );
    expect((await page.capability('save')).values).to.eql({
      town: 'Tromsø',
      seats: 2,
      gift: true,
      size: 's',
    });
    page.field('town').value = 'Lund';
    expect((await page.capability('save')).values.town).to.equal('Lund');
  });

  it('is needed for any value to show', async () => {
    const page = openForm(town);
    expect(await page.capability('save')).not.to.have.property('values');
    expect(JSON.stringify(await page.describe())).not.to.contain('Tromsø');
  });

  it('shows no private or ignored control', async () => {
    const kinds = [
      'type="password"',
      'type="hidden"',
      'autocomplete="cc-number"',
      'autocomplete="one-time-code"',
      'data-pling-ignore',
    ];
    const secrets = kinds.map((kind, at) => input(`s${at}`, `${kind} value="SECRET"`)).join('');
    const page = openForm(town + secrets, 'data-pling-values');
    expect((await page.capability('save')).values).to.eql({ town: 'Tromsø' });
    expect(JSON.stringify(await page.describe())).not.to.contain('SECRET');
  });

  it('shows a form under data-pling-requires only to a session that meets it', async () => {
    const page = openPage(
      `<div data-pling-requires="hr">${form(town + input('pay', 'value="SECRET"'), 'data-pling-values')}</div>
      <button data-pling-action="hr">HR</button>`,
    );
    async function describeTo(scope) {
      const session = {
        agentId: 'a',
        sessionId: 's',
        userId: 'u',
        expiresAt: Date.now() + 60_000,
        scope,
      };
      const request = { protocol: 'pling.surface/0.1', id: scope.join('-'), method: 'describe' };
      const { result } = await page.surface.handle(request, { session });
      return [
        result.capabilities.find(({ id }) => id === 'save').values,
        JSON.stringify(result).includes('SECRET'),
      ];
    }
    expect(await describeTo(['save', 'hr'])).to.eql([{ town: 'Tromsø', pay: 'SECRET' }, true]);
    expect(await describeTo(['save'])).to.eql([{}, false]);
  });
});
