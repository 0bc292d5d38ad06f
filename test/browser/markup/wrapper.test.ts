import { expect } from 'chai';
import { mount, unmount } from './page.js';

function mountWrapper(formAttributes = '') {
  const page = mount(`<form ${formAttributes}>
      <div data-pling-action="save" data-pling-description="Save"><input name="city"></div>
      <input name="note" value="Mine"><button>Save</button>
    </form><b data-pling-state="sent"></b>`);
  page.$('form').addEventListener('submit', (event) => {
    event.preventDefault();
    page.$('b').textContent = `${event.target.city.value},${event.target.note.value}`;
  });
  return page;
}

describe('an action on a wrapper inside a form', () => {
  afterEach(unmount);

  it('takes the controls that it holds, and submits the form', async () => {
    const page = mountWrapper();
    expect(await page.properties('save')).to.have.keys('city');
    await page.run('save', { city: 'Rome' });
    expect(page.$('b').textContent).to.equal('Rome,Mine');
  });

  it('does not submit a form that has an action of its own', async () => {
    const page = mountWrapper('data-pling-action="other" data-pling-confirm="always"');
    await page.invoke('save', { city: 'Rome' });
    expect(page.$('b').textContent).to.equal('');
  });
});
