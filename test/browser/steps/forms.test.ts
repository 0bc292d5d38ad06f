import { closeApps, encoded, input } from '../harm/app.js';
import { expect } from 'chai';
import { person } from '../harm/person.js';
import { $, declare, openOrders, orders, step, stepsOf, taking } from './desk.js';

const HOME = location.href;

afterEach(() => (closeApps(), history.replaceState(null, '', HOME)));

const formStep = (name, controls) =>
  `<form data-pling-step="${name}">${controls}<button>Save</button></form>`;
const hiddenId = (id) => `<input type="hidden" name="id" value="${id}">`;
const CITY = '<label for="c">City</label><input id="c" name="city" value="Oslo">';
const ROME = { record: 'o2', city: 'Rome' };

/** Each row opens a form in a portal, which posts its values and closes. */
function openEditor(controls, action = taking('city')) {
  const page = openOrders(declare('open save', action) + orders(() => step('open')));
  page.on.open = (id) => {
    const { firstChild: form } = page.layer('dialog', formStep('save', hiddenId(id) + controls));
    form.onsubmit = async (event) => {
      event.preventDefault();
      if (page.objects?.(form)) return;
      if ((await page.post(encoded(form))).ok) page.close();
    };
    page.onOpened?.(form);
  };
  return page;
}

describe('a form in a portal', () => {
  it('takes the arguments, and keeps its other values', async () => {
    const page = openEditor(CITY + input('note', 'value="old"'));
    await page.ends(page.act(ROME), 'done', ['id=o2&city=Rome&note=old']);
    expect(page.prompts).to.eql([]);
  });

  it('is closed for the next row, where it stays open after a save', async () => {
    const page = openEditor(CITY);
    const open = page.on.open;
    page.on.open = (id) => $('.layer') ?? open(id);
    page.objects = (form) => page.post(encoded(form));
    const call = page.act({ records: ['o3', 'o1'], city: 'Rome' });
    await page.ends(call, 'done', ['id=o3&city=Rome', 'id=o1&city=Rome']);
  });

  it('is filled for each row of a batch, under one approval', async () => {
    const page = openEditor(CITY, `${taking('city')} confirm="always"`);
    const call = page.act({ records: ['o3', 'o1'], city: 'Rome' });
    await page.ends(call, 'done', ['id=o3&city=Rome', 'id=o1&city=Rome']);
    expect(page.prompts.map(({ args }) => args)).to.eql([{ city: 'Rome' }]);
  });

  it('has its widgets operated, with their lists in further portals', async () => {
    const page = openEditor(
      `<label id="l">City</label><input type="hidden" name="city">
      <button type="button" role="combobox" data-pling-name="city" aria-labelledby="l" aria-controls="cities" aria-expanded="false"></button>`,
    );
    page.onOpened = (form) => {
      const face = form.querySelector('[role=combobox]');
      face.onclick = () => {
        face.ariaExpanded = 'true';
        const options = ['Oslo', 'Rome'].map((city) => `<p role="option">${city}</p>`).join('');
        document.body.insertAdjacentHTML(
          'beforeend',
          `<div id="cities" role="listbox">${options}</div>`,
        );
        $('#cities').onclick = ({ target }) => {
          face.textContent = form.city.value = target.textContent;
          face.ariaExpanded = 'false';
          $('#cities').remove();
        };
      };
    };
    await page.ends(page.act(ROME), 'done', ['id=o2&city=Rome']);
  });

  it("passes on the app's complaint about a field, and is closed", async () => {
    const page = openEditor(`${CITY}<p id="why"></p>`);
    page.objects = (form) => {
      form.city.setAttribute('aria-errormessage', 'why');
      form.city.setAttribute('aria-invalid', 'true');
      return ($('#why').textContent = 'We do not ship there');
    };
    const answer = await page.ends(page.act(ROME), 'failed VALUE_REJECTED', []);
    expect(answer.message).to.contain('We do not ship there');
    expect([stepsOf(answer), $('.layer')]).to.eql(['open save!', null]);
  });

  it('is not sent against its own constraints', async () => {
    const page = openEditor(input('city', 'pattern="[0-9]+"'));
    await page.ends(page.act(ROME), 'failed INVALID_PARAMS', []);
    expect($('.layer')).to.equal(null);
  });
});

describe('arguments', () => {
  function openWizard(...names) {
    const page = openOrders(
      declare('open where what', taking(...names)) + orders(() => step('open')),
    );
    page.on.open = (id) => {
      page.layer('dialog', formStep('where', CITY)).onsubmit = (first) => {
        first.preventDefault();
        const city = encoded(first.target);
        first.currentTarget.innerHTML = formStep('what', input('note'));
        first.currentTarget.onsubmit = (event) => {
          event.preventDefault();
          void page.post(`${id} ${city}&${encoded(event.target)}`).then(page.close);
        };
      };
    };
    return page;
  }

  it('are spread over the forms that have fields for them', async () => {
    const page = openWizard('city', 'note');
    await page.ends(page.act({ ...ROME, note: 'soon' }), 'done', ['o2 city=Rome&note=soon']);
  });

  it('that the action does not list are refused before anything opens', async () => {
    const page = openWizard('city', 'note');
    await page.ends(page.act({ ...ROME, colour: 'red' }), 'failed INVALID_PARAMS', []);
    expect(page.clicks).to.eql([]);
  });

  it('that no form has a field for stop the last one from being sent', async () => {
    const page = openWizard('city', 'colour');
    const { message } = await page.ends(
      page.act({ ...ROME, colour: 'red' }),
      'failed INVALID_PARAMS',
      [],
    );
    expect([/colour/.test(message), $('.layer')]).to.eql([true, null]);
  });

  it('that a last button cannot take stop it from being pressed', async () => {
    const page = openOrders(declare('open confirm', taking('city')) + orders(() => step('open')));
    page.on = { open: () => page.layer('dialog', step('confirm')), confirm: page.remove };
    await page.ends(page.act(ROME), 'failed INVALID_PARAMS', []);
  });
});

describe('a form on another route', () => {
  function openRouter(controls) {
    const list = orders(() => step('open'));
    const page = openOrders(`${declare('open save', taking('city'))}<main>${list}</main>`);
    page.on.open = async (id) => {
      history.pushState(null, '', `#/orders/${id}`);
      page.$('main').innerHTML = '';
      await page.get({ ms: 0 });
      page.$('main').innerHTML = formStep('save', hiddenId(id) + controls);
    };
    const showList = () => (page.$('main').innerHTML = list);
    addEventListener('popstate', showList);
    page.onClose(() => removeEventListener('popstate', showList));
    page.onSaved = () => (history.pushState(null, '', HOME), showList());
    return page;
  }

  it('takes the arguments, for one row after another', async () => {
    const page = openRouter(CITY);
    const call = page.act({ records: ['o3', 'o1'], city: 'Rome' });
    await page.ends(call, 'done', ['id=o3&city=Rome', 'id=o1&city=Rome']);
  });

  it('is left for the next row, where the app stays on it after a save', async function () {
    if (!('navigation' in window)) this.skip();
    const page = openRouter(CITY);
    page.onSaved = () => {};
    const call = page.act({ records: ['o3', 'o1'], city: 'Rome' });
    await page.ends(call, 'done', ['id=o3&city=Rome', 'id=o1&city=Rome']);
  });

  it('is left again after a failure', async function () {
    if (!('navigation' in window)) this.skip();
    const page = openRouter(input('town'));
    await page.ends(page.act(ROME), 'failed INVALID_PARAMS', []);
    expect([location.href, await page.ids()]).to.eql([HOME, ['act']]);
  });

  it('is left as it is while its save is in doubt', async () => {
    const page = openRouter(CITY);
    page.saving = { status: 504 };
    await page.ends(page.act(ROME), 'unknown REQUEST_FAILED', ['id=o2&city=Rome']);
    expect(location.hash).to.equal('#/orders/o2');
  });
});

// Last, since a call waits for a pause after the person's typing.
describe("the person's unsent edits", () => {
  it('in the form that a step would replace are given up only if they agree', async () => {
    const page = openEditor(CITY + input('note'));
    await person.click($('#o1 button'));
    await person.typeInto($('[name=note]'), 'half a thought');
    page.answers.splice(0, 3, false, true);
    await page.ends(page.act(ROME), 'failed PERSON_EDITING', []);
    expect([page.prompts[0].edits, $('[name=note]').value]).to.eql([['note'], 'half a thought']);
    await page.ends(page.act(ROME), 'done', ['id=o2&city=Rome&note=']);
  });
});
