import { closeApps, form, input, invoices, openApp, openReactApp, select } from './app.js';
import { expect } from 'chai';
import { press } from '../approval/gestures.js';
import { person } from './person.js';
import { until } from './unheard.js';

afterEach(closeApps);

const action = (id, more = '') =>
  `<button data-pling-action="${id}" data-post="${id}" ${more}>${id}</button>`;
const REFUND = action('refund');
const OFF = '<style>.off { display: none }</style>';

function shadowOf(host, html) {
  host.attachShadow({ mode: 'open' }).innerHTML = html;
  return host.shadowRoot;
}

describe('a button', () => {
  for (const [how, html] of Object.entries({
    'its class': OFF + action('refund', 'class="off"'),
    "its ancestor's class": `${OFF}<div class="off"><p>${REFUND}</p></div>`,
    visibility: `<style>p { visibility: hidden }</style><p>${REFUND}</p>`,
    'content-visibility': `<style>p { content-visibility: hidden }</style><p>${REFUND}</p>`,
    'a media query': `<style>@media (min-width: 1px) { p { display: none } }</style><p>${REFUND}</p>`,
    'a closed popover': `<div popover>${REFUND}</div>`,
  })) {
    it(`is out of reach when it is hidden by ${how}`, async () => {
      await openApp(html).refuses('ACTION_UNAVAILABLE', 'refund');
    });
  }

  for (const [where, html] of Object.entries({
    'in closed details': `<details><summary>More</summary>${REFUND}</details>`,
    'far down the page': `<p style="margin-top: 300vh; content-visibility: auto">${REFUND}</p>`,
    'in a wrapper that has no box': `<style>p { display: contents }</style><p>${REFUND}</p>`,
    'visible in a parent that is not': `<style>p { visibility: hidden } button { visibility: visible }</style><p>${REFUND}</p>`,
  })) {
    it(`is within reach ${where}`, async () => {
      await openApp(html).sends(['refund'], 'refund');
    });
  }

  it('comes within reach when its popover opens', async () => {
    const page = openApp(
      `<button popovertarget="more">More</button><p id="more" popover>${REFUND}</p>`,
    );
    await page.refuses('ACTION_UNAVAILABLE', 'refund');
    await person.click(page.$('button'));
    await page.sends(['refund'], 'refund');
  });

  it('goes out of reach when only a stylesheet changes', async () => {
    const page = openApp(`<style></style>${REFUND}`);
    await page.describe();
    page.$('style').sheet.insertRule('button { display: none }');
    await page.refuses('ACTION_UNAVAILABLE', 'refund');
  });

  it('is not clicked when it was hidden while the prompt showed', async () => {
    const page = openApp(OFF + action('refund', 'data-pling-confirm="always"'));
    page.answers.push(() => !!(page.$('button').className = 'off'));
    await page.refuses('ACTION_UNAVAILABLE', 'refund');
  });
});

describe("a row's button", () => {
  const ROWS = invoices(
    (id) =>
      `<span class="tools"><button data-pling-action="void" data-post="${id}">Void</button></span>`,
  );
  const HIDE = '.tools { display: none }';
  const SHOW = 'li:hover .tools { display: inline }';

  for (const [how, css] of Object.entries({
    display: HIDE + SHOW,
    visibility: 'button { visibility: hidden } li:hover button { visibility: visible }',
    opacity: '.tools { opacity: 0 } li:hover .tools { opacity: 1 }',
    ':not(:hover)': 'li:not(:hover) .tools { display: none }',
    'a list of selectors': `${HIDE} li:focus-within .tools, li:hover > .tools { display: inline }`,
    'its sibling': `${HIDE} span:hover + .tools { display: inline }`,
    'a nested rule': `li { ${HIDE} &:hover { .tools { display: inline } } }`,
    'a layered rule': `@layer base { ${HIDE} } @layer state { @media (min-width: 1px) { ${SHOW} } }`,
    "a utility class, as Tailwind's group-hover": `${HIDE} .tools { &:is(:where(li):hover *) { @media (min-width: 1px) { display: inline } } }`,
  })) {
    it(`stays usable when it shows on hover, by ${how}`, async () => {
      await openApp(`<style>${css}</style>${ROWS}`).sends(['i2'], 'void', { record: 'i2' });
    });
  }

  it("stays usable when it shows on hover, by a shadow root's adopted sheet", async () => {
    const page = openApp('<div></div>');
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(HIDE + SHOW);
    shadowOf(page.$('div'), ROWS).adoptedStyleSheets = [sheet];
    await page.sends(['i2'], 'void', { record: 'i2' });
  });

  for (const [why, css] of Object.entries({
    'hover only colours it': `${HIDE} li:hover .tools { color: red }`,
    'hover shows something else': `${HIDE} li:hover .hint { display: inline }`,
    'hover shows it only in print': `${HIDE} @media print { ${SHOW} }`,
    'the whole list is hidden': `${HIDE} ${SHOW} ul { display: none }`,
    'hover shows its toolbar, but not it': `${HIDE} ${SHOW} button { display: none }`,
  })) {
    it(`is out of reach when ${why}`, async () => {
      const page = openApp(`<style>${css}</style>${ROWS}`);
      await page.refuses('ACTION_UNAVAILABLE', 'void', { record: 'i2' });
    });
  }

  it('is out of reach in a row that is filtered out, and usable in the others', async () => {
    const page = openApp(`<style>li:first-child { display: none }</style>${ROWS}`);
    await page.refuses('ACTION_UNAVAILABLE', 'void', { record: 'i1' });
    await page.sends(['i2'], 'void', { record: 'i2' });
  });
});

describe('a modal', () => {
  const AGREE = action('agree');

  /** Only `agree` works until `close` has run. */
  async function expectModal(page, close) {
    await page.refuses('ACTION_UNAVAILABLE', 'refund');
    await page.sends(['agree'], 'agree');
    await close();
    await page.sends(['agree', 'refund'], 'refund');
  }

  it('keeps calls inside it until it closes', async () => {
    const page = openApp(`${REFUND}<dialog>${AGREE}</dialog>`);
    page.$('dialog').showModal();
    await expectModal(page, () => page.$('dialog').close());
  });

  it('does so by aria-modal', async () => {
    const page = openApp(`${OFF}${REFUND}<div role="dialog" aria-modal="true">${AGREE}</div>`);
    await expectModal(page, () => (page.$('div').className = 'off'));
  });

  it('does so from a shadow root, around slotted content', async () => {
    const page = openApp(`${REFUND}<div>${AGREE}</div>`);
    const dialog = shadowOf(page.$('div'), '<dialog><slot></slot></dialog>').firstChild;
    dialog.showModal();
    await expectModal(page, () => dialog.close());
  });

  it('does so from outside the surface', async () => {
    const page = openApp(REFUND);
    const dialog = document.body.appendChild(document.createElement('dialog'));
    page.onClose(() => dialog.remove());
    dialog.showModal();
    await page.refuses('ACTION_UNAVAILABLE', 'refund');
  });

  for (const [where, html] of Object.entries({
    before: `<dialog id="top">${AGREE}</dialog><dialog id="under">${REFUND}</dialog>`,
    after: `<dialog id="under">${REFUND}</dialog><dialog id="top">${AGREE}</dialog>`,
    inside: `<dialog id="under">${REFUND}<dialog id="top">${AGREE}</dialog></dialog>`,
  })) {
    it(`covers an earlier one that it stands ${where}`, async () => {
      const page = openApp(html);
      page.$('#under').showModal();
      page.$('#top').showModal();
      await expectModal(page, () => page.$('#top').close());
    });
  }

  for (const library of ['Radix', 'Mui']) {
    const isOpen = () =>
      document.querySelector('[role=dialog]')?.checkVisibility({ visibilityProperty: true });
    const show = async (page) => (await person.click(page.$('#show')), until(isOpen));
    const close = async () => (await person.press('Escape'), until(() => !isOpen()));

    it(`of ${library} keeps calls inside it until it closes`, async () => {
      const page = await openReactApp(`${library}Dialog`);
      await show(page);
      await expectModal(page, close);
    });

    it(`of ${library} covers the surface from the end of the body`, async () => {
      const page = await openReactApp(`${library}Dialog`, { portal: undefined });
      await show(page);
      await page.refuses('ACTION_UNAVAILABLE', 'refund');
      await close();
      await page.sends(['refund'], 'refund');
    });
  }

  for (const [what, html] of Object.entries({
    'a dialog that leaves the page usable': `${REFUND}<dialog open>Tip</dialog>`,
    'a cookie notice': `${REFUND}<div role="dialog" aria-modal="false">Cookies</div>`,
    'aria-hidden with no dialog open': `<div aria-hidden="true">${REFUND}</div>`,
  })) {
    it(`is not seen in ${what}`, async () => {
      await openApp(html).sends(['refund'], 'refund');
    });
  }

  it('is not seen in our own prompt', async () => {
    const page = openApp(
      `${action('refund', 'data-pling-confirm="always"')}<pling-approval></pling-approval>`,
      { confirm: undefined },
    );
    await Promise.all([page.sends(['refund'], 'refund'), press('Approve')]);
  });
});

describe('a hidden field', () => {
  const TAX = `${OFF}${input('firm', 'type="checkbox"')}<p class="off">${input('tax')}</p>`;

  it('is not offered or filled, and is sent as it stands', async () => {
    const page = openApp(form(TAX));
    expect(await page.properties('save')).to.have.keys('firm');
    const { error } = await page.invoke('save', { tax: 'NO1' });
    expect([!!error, page.field('tax').value, await page.writes()]).to.eql([true, '', []]);
    await page.sends(['firm=on&tax='], 'save', { firm: true });
  });

  it('is filled once an earlier field has revealed it', async () => {
    const page = openApp(form(TAX));
    page.field('firm').onchange = () => (page.$('p').className = '');
    await page.sends(['firm=on&tax=NO1'], 'save', { tax: 'NO1', firm: true });
  });

  it('is not filled once an earlier field has hidden it', async () => {
    const page = openApp(form(TAX));
    page.$('p').className = '';
    page.field('firm').onchange = () => (page.$('p').className = 'off');
    const { error } = await page.invoke('save', { firm: true, tax: 'NO1' });
    expect([!!error, await page.writes()]).to.eql([true, []]);
  });

  it('is usable as a checkbox whose label shows', async () => {
    const page = openApp(
      form(`${OFF}<label><input class="off" type="checkbox" name="gift"> Gift</label>`),
    );
    await page.sends(['gift=on'], 'save', { gift: true });
  });

  it('is usable as a select for which a widget stands in', async () => {
    const widget = '<span><span role="combobox" tabindex="0">S</span></span>';
    const page = openApp(
      form(`${OFF}<p>${select('size', ['S', 'L'], 'class="off"')}${widget}</p>`),
    );
    await page.sends(['size=L'], 'save', { size: 'L' });
  });
});
