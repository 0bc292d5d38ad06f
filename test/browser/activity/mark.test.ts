import { expect } from 'chai';
import '../../../components/index.js';
import { invoke, mount, unmount, until } from '../approval/gestures.js';

afterEach(unmount);

const isMarked = (element) => getComputedStyle(element).outlineColor.includes('107, 124, 255');
const nextFrame = () => new Promise((resolve) => requestAnimationFrame(resolve));

describe('the control in use', () => {
  it('is marked while its call is open, and is left as it was', async () => {
    const surface =
      mount(`<pling-surface expose="send"><button data-pling-action="send">Send</button>
      <button>Other</button></pling-surface>`);
    const [send, other] = surface.children;
    const markup = surface.innerHTML;
    let finish;
    send.onclick = () => surface.waitUntil(new Promise((resolve) => (finish = resolve)));
    const answer = invoke(surface, 'send');
    await until(() => finish);
    await nextFrame();
    expect([isMarked(send), isMarked(other)]).to.eql([true, false]);
    finish();
    await answer;
    await until(() => !send.getAnimations().length);
    expect([isMarked(send), surface.innerHTML]).to.eql([false, markup]);
  });

  it('is the label around a box that is transparent', async () => {
    const surface = mount(`<pling-surface expose="tick"><label>Paid
      <input type="checkbox" style="opacity: 0" data-pling-action="tick" data-pling-expect="none"></label></pling-surface>`);
    const label = surface.firstElementChild;
    await invoke(surface, 'tick', { value: true });
    await nextFrame();
    expect(isMarked(label)).to.equal(true);
  });

  it('is each field that a call fills, and then the button', async () => {
    const surface =
      mount(`<pling-surface expose="add"><form data-pling-action="add" aria-label="Add" data-pling-expect="none">
      <input name="a" aria-label="A"><input name="b" aria-label="B"><button>Add</button></form></pling-surface>`);
    const form = surface.firstElementChild;
    const seen = [];
    const note = () => seen.push([...form.elements].map(isMarked));
    const look = (event) => (event.preventDefault(), surface.waitUntil(nextFrame().then(note)));
    form.oninput = form.onsubmit = look;
    await invoke(surface, 'add', { b: 'text' });
    expect([seen[0], seen.at(-1)[2]]).to.eql([[false, true, false], true]);
  });
});
