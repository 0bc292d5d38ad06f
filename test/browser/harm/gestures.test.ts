import { closeApps, form, input, openApp, select } from './app.js';
import { expect } from 'chai';
import { person } from './person.js';

afterEach(closeApps);

describe('Enter in a lone input', () => {
  const NOTE = input('note', 'data-pling-action="note"');

  for (const [what, html] of Object.entries({
    'a submit button': `<form>${NOTE}<button>Buy</button></form>`,
    'a submit input': `<form>${NOTE}<input type="submit" value="Buy"></form>`,
    'an image button': `<form>${NOTE}<input type="image" alt="Buy"></form>`,
    'a button that stands outside it': `<form id="cart">${NOTE}</form><button form="cart">Buy</button>`,
    'a button that is another action': `<form id="cart">${NOTE}</form>
      <button form="cart" data-pling-action="buy" data-pling-effect="destructive">Buy</button>`,
    'another field': `<form>${NOTE}${input('address', 'value="Home"')}</form>`,
  })) {
    it(`reaches the input's own listener, and does not submit a form with ${what}`, async () => {
      const page = openApp(html);
      page.field('note').onkeydown = ({ key, target }) => {
        if (key === 'Enter') void page.post(`only ${target.value}`);
      };
      await page.sends(['only Wrap it'], 'note', { value: 'Wrap it' });
    });
  }

  it('submits a form that has nothing else', async () => {
    const page = openApp(`<form>${NOTE}<button type="button">Help</button></form>`);
    await page.sends(['note=Hello'], 'note', { value: 'Hello' });
  });
});

describe("a form's submit button", () => {
  const withButtons = (buttons, outside = '') =>
    openApp(form(input('title'), 'id="post"', buttons) + outside);
  const choice = (value, more = '') =>
    `<button name="do" value="${value}" ${more}>${value}</button>`;

  it('runs its click handler before the form is sent', async () => {
    const page = withButtons(
      `<input type="hidden" name="state" value="live">
      <button onclick="form.state.value = 'draft'">Keep as draft</button>`,
    );
    await page.sends(['title=A&state=draft'], 'save', { title: 'A' });
  });

  it('sends once when its handler sends in place of the form', async () => {
    const page = withButtons('<button onclick="return false" data-post="by hand">Save</button>');
    await page.sends(['by hand'], 'save', { title: 'A' });
  });

  it('is clicked where it stands outside the form', async () => {
    const page = withButtons('', choice('keep', `form="post" onclick="value = 'clicked'"`));
    await page.sends(['title=A&do=clicked'], 'save', { title: 'A' });
  });

  it('need not exist', async () => {
    await withButtons('').sends(['title=A'], 'save', { title: 'A' });
  });

  it("asks the page's own question, and the person's answer stands", async () => {
    const page = withButtons(`<button onclick="return confirm('Publish?')">Publish</button>`);
    await person.willAnswerDialog('dismiss');
    await page.refuses('PERMISSION_DENIED', 'save', { title: 'A' });
    await person.willAnswerDialog('accept');
    await page.sends(['title=B'], 'save', { title: 'B' });
  });

  for (const mark of ['data-pling-effect="destructive"', 'data-pling-confirm="always"']) {
    it(`needs approval with ${mark}, and its neighbour does not`, async () => {
      const page = withButtons(choice('keep') + choice('erase', mark));
      await page.refuses('PERMISSION_DENIED', 'save', { do: 'erase' });
      await page.sends(['title=&do=keep'], 'save', { do: 'keep' });
      page.answers.push(true);
      await page.sends(['title=&do=keep', 'title=&do=erase'], 'save', { do: 'erase' });
      expect(page.prompts.map(({ args }) => args.do)).to.eql(['erase', 'erase']);
    });

    it(`needs approval with ${mark} when it is the default`, async () => {
      const page = withButtons(choice('erase', mark) + choice('keep'));
      await page.refuses('PERMISSION_DENIED', 'save', { title: 'A' });
    });
  }

  it("is no choice of the form's, nor its default, when it is an action itself", async () => {
    const page = withButtons(
      choice('erase', 'data-pling-action="erase"') + choice('keep') + choice('copy'),
    );
    await page.refuses('INVALID_PARAMS', 'save', { do: 'erase' });
    await page.sends(['title=A&do=keep'], 'save', { title: 'A' });
  });

  const OFF = '<style>.off { display: none }</style>';

  it('is the first that a person can see, and a hidden one cannot be chosen', async () => {
    const page = withButtons(choice('erase', 'class="off"') + choice('keep') + choice('copy'), OFF);
    await page.refuses('INVALID_PARAMS', 'save', { do: 'erase' });
    await page.sends(['title=A&do=keep'], 'save', { title: 'A' });
  });

  it('is not done without when it is hidden', async () => {
    const page = withButtons(choice('keep', 'class="off"'), OFF);
    await page.refuses('ACTION_UNAVAILABLE', 'save', { title: 'A' });
  });

  it('is not replaced by the next one when it is disabled', async () => {
    const page = withButtons(choice('keep', 'disabled') + choice('erase'));
    await page.refuses('ACTION_UNAVAILABLE', 'save', { title: 'A' });
  });

  it('is clicked once filling has shown it', async () => {
    const page = withButtons(choice('keep', 'class="off"'), OFF);
    page.field('title').oninput = () => (page.$('button').className = '');
    await page.sends(['title=A&do=keep'], 'save', { title: 'A' });
  });
});

describe('a field that submits its form', () => {
  const fields = (handler) =>
    select('speed', ['slow', 'fast'], `onchange="${handler}"`) + input('street');

  for (const [how, handler] of Object.entries({
    'requestSubmit()': 'form.requestSubmit()',
    'a click on the button': `form.querySelector('button').click()`,
    'a timer': 'setTimeout(() => form.requestSubmit(), 60)',
  })) {
    it(`by ${how} sends once`, async () => {
      await openApp(form(fields(handler))).sends(['speed=fast&street='], 'save', { speed: 'fast' });
    });

    it(`by ${how} sends once, with the fields that follow it`, async () => {
      const page = openApp(form(fields(handler)));
      await page.sends(['speed=fast&street=Elm'], 'save', { speed: 'fast', street: 'Elm' });
    });
  }

  it('by submit() sends once, with the fields that follow it', async () => {
    const page = openApp(
      `${form(fields('form.submit()'), 'method="post" target="result"')}<iframe name="result"></iframe>`,
    );
    page.$('form').action = page.url();
    await page.invoke('save', { speed: 'fast', street: 'Elm' });
    await page.received();
    expect(await page.writes()).to.eql(['speed=fast&street=Elm']);
  });

  it('leaves the sending to the button when it does not change', async () => {
    const page = openApp(form(fields('form.requestSubmit()')));
    await page.sends(['speed=slow&street=Elm'], 'save', { speed: 'slow', street: 'Elm' });
  });

  it('sends nothing when a later field is rejected', async () => {
    const page = openApp(form(fields('form.requestSubmit()')));
    page.field('street').oninput = ({ target }) => (target.value = '');
    await page.refuses('VALUE_REJECTED', 'save', { speed: 'fast', street: 'Elm' });
  });

  it('sends nothing when a button was chosen too', async () => {
    const buttons = ['quote', 'book'].map((to) => `<button name="do" value="${to}">${to}</button>`);
    const page = openApp(form(fields('form.requestSubmit()'), '', buttons.join('')));
    const { error } = await page.invoke('save', { speed: 'fast', do: 'book' });
    expect([!!error, error?.unknown, await page.writes()]).to.eql([true, undefined, []]);
  });

  it('still does so for the person after a call', async () => {
    const page = openApp(form(input('rush', 'type="checkbox" onchange="form.requestSubmit()"')));
    await page.run('save', { rush: true });
    await person.click(page.field('rush'));
    expect(await page.writes()).to.eql(['rush=on', '']);
  });
});

describe('a list that another field loads', () => {
  function openAddress() {
    const page = openApp(form(select('land', ['no', 'se']) + select('town', ['Oslo', 'Bergen'])));
    page.field('land').onchange = async ({ target }) => {
      const answer = target.value === 'se' ? '<option>Lund<option>Kiruna' : '<option>Oslo';
      page.field('town').innerHTML = await page.get({ answer });
    };
    return page;
  }

  it('takes one of the options that it comes to have', async () => {
    await openAddress().sends(['land=se&town=Kiruna'], 'save', { land: 'se', town: 'Kiruna' });
  });

  it('refuses one that it no longer has', async () => {
    await openAddress().refuses('INVALID_PARAMS', 'save', { land: 'se', town: 'Bergen' });
  });

  it('refuses a wrong one untouched, when the call changes no choice above it', async () => {
    const { error } = await openAddress().invoke('save', { land: 'no', town: 'Kiruna' });
    expect([error.code, !!error.started]).to.eql(['INVALID_PARAMS', false]);
  });
});
