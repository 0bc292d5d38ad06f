import { closeApps, form, input, invoices, openApp } from './app.js';
import { expect } from 'chai';
import { person } from './person.js';

afterEach(closeApps);

const ASK = 'data-pling-confirm="always"';

/** The person approves, after `change` has happened behind the prompt. */
const approveAfter = (page, change) => page.answers.push(async () => (await change(), true));

describe('an approval for a bulk button', () => {
  function openList(tick = 'data-pling-field="ticked" data-pling-action="tick"') {
    const page = openApp(
      `${invoices((id) => `<input type="checkbox" id="${id}" aria-label="Select" ${tick}>`)}
      <button data-pling-action="void" data-pling-effect="destructive">Void these</button>`,
    );
    const ticked = () => [...page.surface.querySelectorAll(':checked')].map(({ id }) => id);
    page.$('button').onclick = () => page.post(ticked().join());
    page.$('#i1').checked = page.$('#i3').checked = true;
    return page;
  }

  it('names the ticked rows, and acts on them', async () => {
    const page = openList();
    page.answers.push(true);
    await page.sends(['i1,i3'], 'void');
    const { records, total } = page.prompts[0].selection;
    expect([records.map(({ fields }) => fields.title), total]).to.eql([
      ['Invoice i1', 'Invoice i3'],
      2,
    ]);
  });

  for (const [what, change] of Object.entries({
    'the agent ticks another row': (page) => page.run('tick', { record: 'i2', value: true }),
    'the person unticks a row': (page) => person.click(page.$('#i3')),
    'script swaps one tick for another, with no event'(page) {
      page.$('#i1').checked = false;
      page.$('#i2').checked = true;
    },
  })) {
    it(`lapses when ${what}`, async () => {
      const page = openList();
      approveAfter(page, () => change(page));
      await page.refuses('APPROVAL_STALE', 'void');
    });
  }

  it('covers ticks that are not declared', async () => {
    const page = openList('');
    approveAfter(page, () => person.click(page.$('#i2')));
    await page.refuses('APPROVAL_STALE', 'void');
  });

  it('stands when a row that is not ticked goes', async () => {
    const page = openList();
    approveAfter(page, () => page.$('[data-pling-record=i2]').remove());
    await page.sends(['i1,i3'], 'void');
  });
});

describe('an approval for a row', () => {
  function openRows() {
    return openApp(
      invoices((id) => `<button data-pling-action="pay" data-post="${id}" ${ASK}>Pay</button>`),
    );
  }
  const retitle = (page, id) => (page.$(`[data-pling-record=${id}] span`).textContent = 'Yacht');

  it('lapses when that row changes', async () => {
    const page = openRows();
    approveAfter(page, () => retitle(page, 'i2'));
    await page.refuses('APPROVAL_STALE', 'pay', { record: 'i2' });
  });

  it('stands when another row changes, and the list is sorted anew', async () => {
    const page = openRows();
    approveAfter(page, () => (retitle(page, 'i1'), page.$('ul').append(page.$('li'))));
    await page.sends(['i2'], 'pay', { record: 'i2' });
  });
});

describe('an approval for a form', () => {
  const PAYMENT = `<input type="hidden" name="account" value="acct-1">${input('sum')}
    ${input('fee', 'readonly value="2"')}${input('memo', 'value="Rent"')}`;
  const SENT = 'account=acct-1&sum=40&fee=2&memo=Rent';
  const openPayment = (outside = '') => openApp(form(PAYMENT, `id="pay" ${ASK}`) + outside);

  it('shows every value that a person can see, and no hidden one', async () => {
    const page = openPayment();
    page.answers.push(true);
    await page.sends([SENT], 'save', { sum: '40' });
    expect(page.prompts.map(({ args }) => args)).to.eql([{ sum: '40', fee: '2', memo: 'Rent' }]);
    expect(JSON.stringify(page.prompts)).not.to.contain('acct-1');
  });

  for (const [what, change] of Object.entries({
    'a hidden value changes': (page) => (page.field('account').value = 'acct-2'),
    'a read-only value changes': (page) => (page.field('fee').value = '900'),
    'a field that was left out changes': (page) => (page.field('memo').value = 'Gift'),
    'a field is disabled, and so not sent': (page) => (page.field('memo').disabled = true),
    'a field joins from outside the form': (page) =>
      page.surface.insertAdjacentHTML('beforeend', input('repeat', 'form="pay" value="daily"')),
  })) {
    it(`lapses when ${what}`, async () => {
      const page = openPayment();
      approveAfter(page, () => change(page));
      await page.refuses('APPROVAL_STALE', 'save', { sum: '40' });
      expect(page.field('sum').value).to.equal('');
    });
  }

  for (const [part, to] of Object.entries({
    path: '/accounts/2',
    query: '?account=2',
    fragment: '#/accounts/2',
  })) {
    it(`lapses when the ${part} of the address changes`, async () => {
      const page = openPayment();
      const { href } = location;
      page.onClose(() => history.replaceState(null, '', href));
      approveAfter(page, () => history.replaceState(null, '', to));
      await page.refuses('APPROVAL_STALE', 'save', { sum: '40' });
    });
  }

  it('lapses when the agent opens another record behind the prompt', async () => {
    const page = openPayment(
      `${invoices((id) => `<button id="${id}" data-pling-action="open" data-pling-effect="read">Open</button>`)}
      <h2 data-pling-state="open"></h2>`,
    );
    page.$('ul').onclick = ({ target }) =>
      (page.$('h2').textContent = page.field('account').value = target.id);
    approveAfter(page, () => page.run('open', { record: 'i3' }));
    await page.refuses('APPROVAL_STALE', 'save', { sum: '40' });
  });

  it('stands when a clock ticks, and the form is drawn again with the same values', async () => {
    const page = openPayment('<time data-pling-state="now">9:00</time>');
    approveAfter(page, () => {
      page.$('time').textContent = '9:01';
      page.$('form').replaceWith(page.$('form').cloneNode(true));
    });
    await page.sends([SENT], 'save', { sum: '40' });
  });
});

describe('a change that filling makes', () => {
  function openOrder(attributes = ASK) {
    const page = openApp(
      form(input('seats', 'value="1"') + input('total', 'readonly value="10"'), attributes),
    );
    page.field('seats').oninput = async ({ target }) => {
      page.field('total').value = await page.get({ answer: target.value * 10 });
    };
    return page;
  }

  it('to a total is shown in a second prompt, and then sent', async () => {
    const page = openOrder();
    page.answers.push(true, true);
    await page.sends(['seats=5&total=50'], 'save', { seats: '5' });
    expect(page.prompts.map(({ args, changed }) => [args.total, changed])).to.eql([
      ['10', undefined],
      ['50', ['total']],
    ]);
  });

  it('is not sent when the second prompt is denied, and the form is put back', async () => {
    const page = openOrder();
    page.answers.push(true, false);
    await page.refuses('PERMISSION_DENIED', 'save', { seats: '5' });
    expect(page.field('seats').value).to.equal('1');
  });

  it('is shown once more when it changes again behind the second prompt', async () => {
    const page = openOrder();
    page.answers.push(true);
    approveAfter(page, () => (page.field('total').value = '5000'));
    await page.refuses('PERMISSION_DENIED', 'save', { seats: '5' });
    expect(page.prompts.map(({ args }) => args.total)).to.eql(['10', '50', '5000']);
  });

  it('asks nothing for an action that needs no approval', async () => {
    await openOrder('').sends(['seats=5&total=50'], 'save', { seats: '5' });
  });

  for (const [how, html, reveal] of [
    ['adds', '<p></p>', (p) => (p.innerHTML = input('years', 'value="3"'))],
    ['shows', `<p hidden>${input('years', 'value="3"')}</p>`, (p) => (p.hidden = false)],
  ] as const) {
    it(`is asked about when it ${how} a field that has a value`, async () => {
      const page = openApp(form(input('plan') + html, ASK));
      page.field('plan').oninput = () => reveal(page.$('p'));
      page.answers.push(true, false);
      await page.refuses('PERMISSION_DENIED', 'save', { plan: 'Pro' });
      expect(page.prompts.map(({ args }) => args.years)).to.eql([undefined, '3']);
    });
  }

  it('is not sent when it comes as late as the submit event', async () => {
    const page = openOrder();
    page.$('form').onsubmit = () => void (page.field('total').value = '5000');
    page.answers.push(true);
    const { error } = await page.invoke('save', { seats: '1' });
    expect([!!error, await page.writes()]).to.eql([true, []]);
  });
});
