import { expect } from 'chai';
import { countMatches } from './cost.js';
import { mount, unmount } from './page.js';

afterEach(unmount);

customElements.define(
  'deep-box',
  class extends HTMLElement {
    constructor() {
      super();
      this.attachShadow({ mode: 'open' });
    }
  },
);

/** Puts what an element holds under a chain of elements. They have no boxes, which browsers cannot nest so deep. */
function bury(element, depth, tag) {
  let inner = [...element.childNodes];
  for (let level = 0; level < depth; level++) {
    const box = document.createElement(tag);
    box.style.display = 'contents';
    (box.shadowRoot ?? box).append(...inner);
    inner = [box];
  }
  element.append(...inner);
}

const PAGE = `
  <form data-pling-action="save" data-pling-description="Save">
    <label><span class="deep">Name <input name="name"></span></label>
    <button>Save</button>
  </form>
  <p role="alert" class="deep">Mind</p>
  <b data-pling-state="saved"></b>
  <ul data-pling-records="notes">
    <li data-pling-record="a" class="deep">
      <span data-pling-field="text" class="deep">Hello</span>
      <button data-pling-action="remove" data-pling-description="Remove" data-pling-confirm="always">x</button>
    </li>
    <li data-pling-record="b"></li>
  </ul>`;

const PLACES = {
  'a label in a form': 'label .deep',
  feedback: '[role=alert]',
  'a row': 'li.deep',
  'a field': '[data-pling-field]',
};

/** Describes the page and makes a call. Gives how many selectors were tested for that. */
async function use(place, depth, tag) {
  const page = mount(PAGE);
  const [form, row, saved] = ['form', 'li', 'b'].map(page.$);
  const [input, button] = [form.elements.name, row.querySelector('button')];
  form.onsubmit = (event) => {
    event.preventDefault();
    saved.textContent = input.value;
  };
  button.onclick = () => row.remove();
  bury(page.$(place), depth, tag);
  return countMatches(async () => {
    const { capabilities, context } = await page.describe();
    expect(capabilities.map(({ id }) => id)).to.eql(['save', 'remove']);
    expect(capabilities[0].inputSchema.properties.name.description).to.equal('Name');
    expect(context.records.map(({ fields }) => fields)).to.eql([{ text: 'Hello' }, {}]);
    expect(context.feedback.map(({ message }) => message)).to.eql(['Mind']);
    if (place.startsWith('label')) {
      await page.run('save', { name: 'Ann' });
      expect(saved.textContent).to.equal('Ann');
    } else {
      await page.run('remove', { record: 'a' });
      expect((await page.context()).records.map(({ id }) => id)).to.eql(['b']);
    }
    unmount();
  });
}

for (const [kind, tag] of [
  ['elements', 'span'],
  ['shadow roots', 'deep-box'],
]) {
  describe(`5,000 nested ${kind} are read and operated, at ten times the cost of 500`, () => {
    for (const [name, place] of Object.entries(PLACES)) {
      it(`in ${name}`, async () => {
        const shallow = await use(place, 500, tag);
        // How often a call looks at the page depends on its timing.
        expect(await use(place, 5000, tag)).to.be.below(25 * shallow);
      });
    }
  });
}

it('a deep tree that is built in the page, level by level, costs as much as its size', async () => {
  const costs = [];
  for (const depth of [200, 2000]) {
    const page = mount('<div hidden data-pling-records="replies"></div>');
    await page.describe();
    let parent = page.$('div');
    const build = async () => {
      for (let level = 0; level < depth; level++) {
        parent = parent.appendChild(document.createElement('div'));
        parent.dataset.plingRecord = `r${level}`;
      }
      await (await page.surface.load()).page.catchUp();
    };
    costs.push(await countMatches(build));
    expect((await page.surface.load()).page.lists()[0].total).to.equal(depth);
    unmount();
  }
  expect(costs[1]).to.be.below(25 * costs[0]);
});

it('so does one that a call builds, where two surfaces have rules', async () => {
  const costs = [];
  for (const depth of [200, 2000]) {
    const html = `<pling-declare select="button" action="grow"></pling-declare>
      <button>Grow</button> <b data-pling-state="depth">0</b> <div hidden></div>`;
    const [page, other] = [mount(html), mount(html)];
    await Promise.all([page.describe(), other.describe()]);
    page.$('button').onclick = () => {
      let parent = page.$('div');
      for (let level = 0; level < depth; level++)
        parent = parent.appendChild(document.createElement('div'));
      page.$('b').textContent = depth;
    };
    costs.push(await countMatches(() => page.run('grow')));
    unmount();
  }
  expect(costs[1]).to.be.below(25 * costs[0]);
});
