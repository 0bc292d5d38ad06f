import { expect } from 'chai';
import { nextTask } from '../../../src/core/next-task.js';
import { createMarkupSource } from '../../../src/markup/source.js';
import { mirrorToWebMcp } from '../../../src/transports/webmcp.js';
import { watchMatches } from './cost.js';
import { contentsOf, mount, row, rows, unmount } from './page.js';

const COUNT = 1500;
const list = (count = COUNT) => `<ul hidden data-pling-records="todo">${rows(count)}</ul>`;
const ADD = '<button data-pling-action="add">Add</button>';
const { now } = Date;

/** Runs `act` with a clock by which each slice is over at its first look, as on a slow machine. */
async function slowly(act) {
  const began = now();
  let looks = 0;
  Date.now = () => began + 9 * looks++;
  try {
    return await act();
  } finally {
    Date.now = now;
  }
}

/** The most rows that any one task reads while `act` runs. */
async function mostRowsInOneTask(act) {
  const read = new Set();
  let [most, isOver] = [0, false];
  const counting = (async () => {
    while (!isOver) {
      await nextTask();
      most = Math.max(most, read.size);
      read.clear();
    }
  })();
  await watchMatches(
    () => slowly(act),
    (element) => element.localName === 'li' && read.add(element),
  ).finally(() => (isOver = true));
  await counting;
  return most;
}

afterEach(unmount);

describe('a long list is indexed in short tasks', () => {
  const isWhole = async (page) => expect((await page.context()).recordWindow.total).to.equal(COUNT);

  it('for a description, which has all of it', async () => {
    const page = mount(list() + ADD);
    expect(await mostRowsInOneTask(() => isWhole(page))).to.be.within(1, 300);
  });

  it('for a call, which finds its last row', async () => {
    const page = mount(list());
    page.$('ul').insertAdjacentHTML('afterend', `<ul data-pling-records="todo">${row('z')}</ul>`);
    const most = await mostRowsInOneTask(() => page.run('toggle', { record: 'z', value: true }));
    expect(most).to.be.within(1, 300);
  });

  it('where rules declare it', async () => {
    const page = mount(
      `<pling-declare select="li" record="@data-id"></pling-declare>${ADD}` +
        list().replaceAll('data-pling-record=', 'data-id='),
    );
    expect(await mostRowsInOneTask(() => isWhole(page))).to.be.within(1, 300);
  });

  it('when it arrives later', async () => {
    const page = mount(list(0) + ADD);
    await page.describe();
    const arrive = () => ((page.$('ul').innerHTML = rows(COUNT)), isWhole(page));
    expect(await mostRowsInOneTask(arrive)).to.be.within(1, 300);
  });

  it('for a transport, whose first catalog is whole', async () => {
    const { surface } = await mount(list() + ADD).surface.load();
    const names = [];
    const mirror = () =>
      new Promise((resolve) => {
        const registerTool = ({ name }) => resolve(names.push(name));
        const value = { registerTool };
        Object.defineProperty(document, 'modelContext', { configurable: true, value });
        const stop = mirrorToWebMcp(surface, resolve);
        after(stop);
      }).finally(() => Reflect.deleteProperty(document, 'modelContext'));
    expect(await mostRowsInOneTask(mirror)).to.be.within(1, 300);
    expect(names).to.include.members(['toggle', 'remove', 'add']);
  });

  it('with no timer, which a hidden tab would put off', async () => {
    const { surface } = mount(list());
    const source = createMarkupSource({ root: surface, host: surface });
    const timers = { setTimeout, requestAnimationFrame };
    Object.assign(window, { setTimeout: undefined, requestAnimationFrame: undefined });
    try {
      await slowly(() => source.catchUp());
    } finally {
      Object.assign(window, timers);
    }
    expect([...source.lists()][0].total).to.equal(COUNT);
    source.dispose();
  });
});

describe('while a list is half indexed', () => {
  const begin = async (page) => {
    const runtime = await page.surface.load();
    const indexing = runtime.page.catchUp();
    expect(indexing).to.be.a('promise');
    return { runtime, indexing };
  };

  it('a reader that cannot wait gets all of it', () =>
    slowly(async () => {
      const { runtime } = await begin(mount(list() + ADD));
      expect(runtime.surface.describe().context.recordWindow.total).to.equal(COUNT);
    }));

  it('a call is refused, and presses nothing, if the surface is removed', () =>
    slowly(async () => {
      const page = mount(ADD + list());
      let presses = 0;
      page.$('button').onclick = () => presses++;
      await begin(page);
      const call = page.invoke('add');
      page.surface.remove();
      expect([(await call).error.code, presses]).to.eql(['CAPABILITY_NOT_EXPOSED', 0]);
    }));

  it('any edits between slices leave what a fresh index would hold', async () => {
    let seed = 11;
    const pick = (items) => items[(seed = (seed * 48271) % 2147483647) % items.length];
    let ids = 0;
    const group = () => `<ol>${Array.from({ length: 12 }, () => row(`t${ids++}`)).join('')}</ol>`;
    let edited = 0;
    for (let round = 0; round < 25; round++) {
      const groups = Array.from({ length: 12 }, group).join('');
      const { surface, $ } = mount(`<div hidden data-pling-records="todo">${groups}</div>`);
      const [items, holders] = ['li', 'ol'].map((tag) => [...surface.querySelectorAll(tag)]);
      const outside = document.createElement('div');
      const edits = [
        () => pick(items).remove(),
        () => pick(holders).remove(),
        () => pick(holders).prepend(pick(items)),
        () => pick(holders).append(...[...pick(holders).children].reverse()),
        () => outside.append(pick(items)),
        () => $('div').prepend(pick(holders)),
        () => $('div').insertAdjacentHTML('beforeend', group()),
        () => pick(holders).toggleAttribute('data-pling-ignore'),
        () => pick(holders).setAttribute('data-pling-requires', 'remove'),
        () => (pick(items).dataset.plingRecord = `t${ids++}`),
        () => pick(items).querySelector('span').append('!'),
      ];
      const kept = createMarkupSource({ root: surface, host: surface });
      await slowly(async () => {
        for (let left = 12; left && kept.catchUp(); left--, edited++) {
          for (let edit = 0; edit < 3; edit++) pick(edits)();
          await nextTask();
        }
        await kept.catchUp();
      });
      const fresh = createMarkupSource({ root: surface, host: surface });
      expect(contentsOf(kept)).to.eql(contentsOf(fresh), `round ${round}`);
      for (const source of [kept, fresh]) source.dispose();
      unmount();
    }
    expect(edited).to.be.above(100);
  });
});
