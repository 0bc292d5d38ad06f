import { newPage, newSite, startPling } from './contenders.mjs';
import { interleave } from './timing.mjs';

const FORMS = 500;
const TICKS_A_TURN = 4;
/** Longer than the page waits before it reads its catalog again, so no two ticks share that. */
const TICK_MS = 50;
/** Longer than the page waits before it looks for mistakes in its markup. */
const SETTLE_MS = 320;

const ids = Array.from({ length: FORMS }, (_, at) => `form.f${at}`);
const expose = ['todo.add', ...ids].join(' ');

/** Runs in the page. */
function addForms(actions) {
  // In a layer of its own, a tick costs the browser least, so that ours shows most.
  const style =
    'position: fixed; top: 0; width: 9em; height: 2em; contain: strict; will-change: transform';
  const clock = (id) => `<p id="${id}" style="${style}"><span>0</span></p>`;
  const forms = actions.map(
    (id, at) => `<form data-pling-action="${id}" data-pling-description="Save part ${at}">
      <label>Name <input name="name" required></label> <label>Age <input name="age" type="number"></label>
      ${at ? '' : clock('in-form')} <button>Save</button></form>`,
  );
  const html = clock('beside') + forms.join('');
  document.querySelector('pling-surface').insertAdjacentHTML('afterbegin', html);
  document.body.insertAdjacentHTML('beforeend', clock('outside'));
}

/** Runs in the page. It ticks in each of the ways that clocks and spinners do, in turn. */
async function tick({ id, count, ms, settleMs }) {
  const clock = document.getElementById(id);
  const ways = [
    (time) => (clock.firstChild.textContent = time),
    (time) => (clock.firstChild.firstChild.data = time),
    (time) => (clock.innerHTML = `<span>${time}</span>`),
    (time) => {
      clock.className = `at-${time}`;
      clock.style.paddingLeft = `${time % 50}px`;
    },
  ];
  for (let at = 0; at < count; at++) {
    ways[at % ways.length]((window.ticks = (window.ticks ?? 0) + 1));
    await new Promise((resolve) => setTimeout(resolve, at < count - 1 ? ms : settleMs));
  }
}

/** The time that the page's main thread spends on a tick, drawing included. */
async function timeTicks({ page, session }, id) {
  const busy = async () => {
    const { metrics } = await session.send('Performance.getMetrics');
    return metrics.find(({ name }) => name === 'TaskDuration').value * 1000;
  };
  const before = await busy();
  await page.evaluate(tick, { id, count: TICKS_A_TURN, ms: TICK_MS, settleMs: SETTLE_MS });
  return [((await busy()) - before) / TICKS_A_TURN];
}

/** What a clock that declares nothing costs a page whose catalog a gateway follows. */
export async function* clock(scale) {
  const agent = await startPling({ expose });
  const alone = await newPage();
  const scripts = '<script src="/pling.js"></script>';
  await alone.goto((await newSite()).show({ surface: `expose="${expose}"`, scripts }));
  const sides = { connected: { page: agent.page }, unconnected: { page: alone } };
  for (const side of Object.values(sides)) {
    await side.page.evaluate(addForms, ids);
    side.session = await side.page.context().newCDPSession(side.page);
    await side.session.send('Performance.enable', { timeDomain: 'threadTicks' });
  }
  const { capabilities } = JSON.parse(await agent.call('pling_describe'));
  if (capabilities.length < FORMS) throw new Error('Forms were missed.');
  for (const [id, place, most] of [
    ['beside', 'on a page with 500 forms', 1.2],
    ['outside', 'outside a surface with 500 forms', 1.2],
    ['in-form', 'inside one of 500 forms', 2],
  ]) {
    const { connected, unconnected } = await interleave(sides, (side) => timeTicks(side, id), {
      rounds: Math.ceil(5 * scale),
      warmUp: 1,
    });
    yield {
      measure: `An undeclared clock ${place}: connected, over unconnected`,
      most,
      values: { Pling: connected / unconnected },
      detail: `${connected.toFixed(2)} over ${unconnected.toFixed(2)} ms a tick`,
    };
  }
}
