import { expect } from 'chai';
import { toAgentDescription } from '../../../src/protocol/agent-result.js';
import { mount, unmount } from '../markup/page.js';

afterEach(unmount);

const OPEN =
  '<button data-pling-action="open" data-pling-effect="read" data-pling-offers=" refund,\n export ">Billing</button>';
const unavailableOn = async (page) => toAgentDescription(await page.describe()).unavailable;

describe('an action on another screen', () => {
  it('is told with its way, which then gives its definition', async () => {
    const page = mount(OPEN, { expose: ['open', 'refund'] });
    expect(await unavailableOn(page)).to.eql([{ id: 'refund', via: 'open' }]);
    expect((await page.invoke('refund')).error.message).to.contain('open leads to it');
    page.$('button').onclick = () =>
      page.surface.insertAdjacentHTML(
        'beforeend',
        '<form data-pling-action="refund" data-pling-description="Refund"><input name="amount" type="number"><button>Go</button></form>',
      );
    const [refund] = (await page.run('open')).after.capabilities;
    expect(refund.inputSchema.properties).to.have.keys('amount');
    expect(await unavailableOn(page)).to.equal(undefined);
  });

  it('follows what its way offers now', async () => {
    const page = mount(OPEN);
    expect((await unavailableOn(page)).map(({ id }) => id)).to.eql(['refund', 'export']);
    page.$('button').dataset.plingOffers = 'print';
    expect(await unavailableOn(page)).to.eql([{ id: 'print', via: 'open' }]);
  });

  it('may be offered by a <pling-action>, of script or of steps', async () => {
    const page = mount(
      `<pling-action name="open" description="Open" data-pling-offers="refund"></pling-action>
       <pling-action name="menu" description="Menu" steps="more" data-pling-offers="export"></pling-action>
       <button data-pling-step="more">More</button>`,
    );
    page.$('pling-action').run = () => {};
    expect(await unavailableOn(page)).to.eql([
      { id: 'refund', via: 'open' },
      { id: 'export', via: 'menu' },
    ]);
  });

  it('is told with its way while it is on the page, hidden', async () => {
    const page = mount(`${OPEN}<button data-pling-action="refund" hidden>Refund</button>`);
    expect((await unavailableOn(page))[0]).to.include({ id: 'refund', via: 'open' });
    expect((await page.invoke('refund')).error.message).to.contain('open leads to it');
  });
});
