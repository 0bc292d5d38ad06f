import { expect } from 'chai';
import { mount, unmount } from './page.js';

afterEach(unmount);

const view = (id) => `<section id="${id}">
  <ul data-pling-records="orders"><li data-pling-record="${id}"></li></ul>
  <button data-pling-action="open" data-pling-expect="none">Open</button></section>`;

describe('a view that React keeps hidden', () => {
  it('declares nothing until it is shown again', async () => {
    const page = mount(view('first') + view('second'));
    const pressed = [];
    page.surface.addEventListener('click', ({ target }) => pressed.push(target.parentElement.id));
    for (const [shown, hidden] of [
      ['second', 'first'],
      ['first', 'second'],
    ]) {
      page.$(`#${hidden}`).style.setProperty('display', 'none', 'important');
      page.$(`#${shown}`).style.display = '';
      expect((await page.context()).records.map(({ id }) => id)).to.eql([shown]);
      await page.run('open');
    }
    expect(pressed).to.eql(['second', 'first']);
  });

  it('brings back its old error as no news, but a new one fails the call', async () => {
    const page = mount(`<button data-pling-action="back" data-pling-expect="none">Back</button>
      <section><p data-pling-feedback="error">Taken</p></section>`);
    const { style } = page.$('section');
    const goBack = (also = () => {}) => {
      style.setProperty('display', 'none', 'important');
      page.$('button').onclick = () => (also(), (style.display = ''));
      return page.invoke('back');
    };
    expect((await goBack()).error).to.equal(undefined);
    const { error } = await goBack(() => (page.$('p').textContent = 'Too long'));
    expect(error.message).to.contain('Too long');
  });
});
