import { sendKeys } from '@web/test-runner-commands';
import { expect } from 'chai';
import {
  cleanUp,
  enter,
  envelope,
  find,
  invoke,
  mount,
  mountSurface,
  openPanel,
  panel,
  press,
  rows,
  selectRow,
  shows,
  text,
  until,
} from './helpers.js';

const keys = async (...names) => {
  for (const name of names) await sendKeys({ press: name });
};

describe('the devtools panel', () => {
  beforeEach(openPanel);
  afterEach(cleanUp);

  it('catches the first call of surfaces that come later, also in closed shadow roots', async () => {
    await shows('.empty', /No surface/);
    const shadow = mount(document.createElement('div')).attachShadow({ mode: 'closed' });
    await invoke(mountSurface('shop'), 'echo');
    await invoke(mountSurface('shop', shadow), 'fail');
    await shows('.rows', /echo shop Done .*fail shop \(2\) Failed/);
    enter('Surface', 'shop (2)');
    await shows('.footer', /^1 of 2 calls/);
    expect(text('.rows')).to.contain('fail');
  });

  it('tells outcomes apart by word and by shape', async () => {
    const surface = mountSurface();
    await invoke(surface, 'echo');
    await invoke(surface, 'fail');
    await invoke(surface, 'wipe');
    await surface.handle('nonsense');
    surface.register({ id: 'slow', description: 'Slow', run: () => new Promise(() => {}) });
    surface.expose = ['slow'];
    await invoke(surface, 'slow', {}, { wait: 1 });
    await shows('.rows', /Done .*Failed .*Refused .*malformed Protocol failure .*Pending/);
    const shapes = [...panel().querySelectorAll('.rows path')].map((p) => p.getAttribute('d'));
    expect(new Set(shapes).size).to.equal(5);
    enter('Outcome', 'wrong');
    await shows('.footer', /^3 of 5 calls/);
  });

  it('shows what a handler threw, which the caller is not told', async () => {
    const response = await invoke(mountSurface(), 'fail');
    expect(JSON.stringify(response)).not.to.contain('Error: No');
    await selectRow(/fail Failed/);
    await shows('.verdict', /at handler EXECUTION_FAILED .*fail threw Error: No/);
    await press('Clear');
    await shows('.empty', /Waiting for calls/);
  });

  it('searches bodies in any letter case, and leaves out words after a minus', async () => {
    const surface = mountSurface();
    for (const word of ['Crème (1)', 'tea']) await invoke(surface, 'echo', { word });
    await invoke(surface, 'fail');
    enter('Filter', 'CRE\u0300ME (1');
    await shows('.footer', /^1 of 3 calls/);
    enter('Filter', '-tea');
    await shows('.footer', /^2 of 3 calls/);
    enter('Filter', 'coffee');
    await press('Clear filters');
    await shows('.footer', /^3 calls/);
  });

  it('records nothing new while paused, but follows an open call to its end', async () => {
    const surface = mountSurface();
    let finish;
    const run = () => new Promise((resolve) => (finish = resolve));
    surface.register({ id: 'slow', description: 'Slow', effect: 'read', run });
    surface.expose = ['slow', 'echo', 'fail'];
    const slow = invoke(surface, 'slow');
    await until(() => finish);
    await press('Pause recording');
    await invoke(surface, 'fail');
    finish();
    await slow;
    await press('Resume recording');
    await invoke(surface, 'echo');
    await shows('.rows', /slow Done .*echo Done/);
    expect(rows()).to.have.length(2);
    await press('Clear');
    await shows('.empty', /Waiting for calls/);
  });

  it('draws only the rows in view, and follows only while at the bottom', async () => {
    const surface = mountSurface();
    for (let count = 0; count < 300; count++) await invoke(surface, 'echo');
    await invoke(surface, 'fail');
    await shows('.rows', /fail Failed/);
    expect(rows().length).to.be.below(30);
    find('.grid').scrollTop = 240;
    await until(() => find('.rows .row').ariaRowIndex === '8');
    await invoke(surface, 'echo');
    await shows('.footer', /^302 calls/);
    expect(find('.grid').scrollTop).to.equal(240);
  });

  it('draws payloads as text, and long arrays a hundred at a time', async () => {
    const list = Array.from({ length: 250 }, (_, index) => index);
    await invoke(mountSurface(), '<b>x</b>', { '<i>': '<img src=x>', list });
    await selectRow(/<b>x<\/b>/);
    await press('Request');
    await shows('.tree', /<i>: "<img src=x>" list: \[250 items]$/);
    expect(find('img, b, .tree i')).to.equal(null);
    find('.tree').lastElementChild.click();
    await shows('.tree', /99: 99 Show more \(150 left\)$/);
    find('.tree').lastElementChild.click();
    await shows('.tree', /199: 199 Show more \(50 left\)$/);
  });

  it('resends within the scope of the first caller', async () => {
    const surface = mountSurface();
    const inspector = await surface.inspect(() => {});
    const session = { agentId: 'a', sessionId: 's', userId: 'u', expiresAt: 8e15, scope: ['echo'] };
    await inspector.resend(envelope('echo', { token: 'hush' }), session);
    inspector.stop();
    await selectRow(/echo/);
    await press('Resend');
    await press('Send');
    await shows('[role=alert]', /Replace each "\(masked\)"/);
    enter('Envelope', JSON.stringify(envelope('fail')));
    await press('Send');
    await shows('.detail', /CAPABILITY_NOT_EXPOSED.*Caller Devtools as a/);

    await press('Show the capability');
    await shows('.rows', /fail (write )?yes yes no yes/);
    expect(text('.verdict')).to.equal('Outside this session’s scope.');
  });

  it('pages through the context without adding to the trace', async () => {
    const surface = mountSurface();
    const records = Array.from({ length: 20 }, (_, n) => ({ id: `o${n}`, fields: { n } }));
    surface.records('orders', () => records);
    await press('Context');
    await shows('#view-panel', /1–8 of 20/);
    await press('Next records');
    await shows('#view-panel', /9–16 of 20.*id: "o8"/);
    surface.session = () => null;
    await shows('.empty', /The page has no session/);
    await press('Calls');
    await shows('.empty', /Waiting for calls/);
  });

  it('works by keyboard alone', async () => {
    const surface = mountSurface();
    await invoke(surface, 'echo', { deep: { n: 1 } });
    await invoke(surface, 'fail');
    await shows('.rows', /fail/);
    find('.grid').focus();
    await keys('End', 'ArrowUp');
    await shows('.detail', /Capability echo/);
    await keys('Tab', 'ArrowRight');
    await shows('.tree', /n: 1/);
    find('[role=treeitem]').focus();
    await keys('End', 'ArrowLeft', 'ArrowLeft');
    await shows('.tree', /deep: {n: 1}$/);
    await keys('Escape');
    await until(() => !find('.detail') && panel().activeElement === find('.grid'));
    await keys('/');
    await sendKeys({ type: 'fail' });
    await shows('.footer', /^1 of 2 calls/);
    find('[role=tab]').focus();
    await keys('ArrowLeft');
    await shows('#view-problems[aria-selected=true]', /Problems/);
    expect(panel().activeElement.id).to.equal('view-problems');
  });
});
