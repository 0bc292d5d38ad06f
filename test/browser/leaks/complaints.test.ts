import { expect } from 'chai';
import { mount, unmount } from '../markup/page.js';

const BASE = '<style>.off { display: none }</style><a data-pling-action="look">Look</a>';

async function messages(html, prepare?) {
  const page = mount(BASE + html);
  prepare?.(page.$('input'));
  return (await page.context()).feedback.map(({ message }) => message);
}

describe('what is told of an invalid control', () => {
  afterEach(unmount);

  it("names a native fault in words that do not quote the control's value", async () => {
    expect(
      await messages(`<input type="email" value="SECRET" aria-invalid="true">
        <input required aria-invalid="true"><input type="number" min="5" value="4" aria-invalid="true">`),
    ).to.eql([
      'The value is invalid: type mismatch.',
      'The value is invalid: value missing.',
      'The value is invalid: range underflow.',
    ]);
  });

  it("keeps the page's own message", async () => {
    const taken = (input) => input.setCustomValidity('Taken');
    expect(await messages('<input aria-invalid="true">', taken)).to.eql(['Taken']);
  });

  it('gives nothing of a private control', async () => {
    const html = '<input type="password" aria-invalid="true">';
    expect(await messages(html, (input) => input.setCustomValidity('SECRET'))).to.eql([]);
  });

  it('follows aria-describedby only to what is shown, public and its own', async () => {
    expect(
      await messages(`<p id="a" class="off">SECRET</p><p id="b" data-pling-ignore>SECRET</p>
        <p id="c" data-pling-requires="hr">SECRET</p>
        <ul id="d" data-pling-records="r"><li data-pling-record="1"><i id="e">SECRET</i></li>
          <li data-pling-record="2"><input aria-invalid="true" aria-describedby="a b c d e f"><i id="f">Too long</i></li></ul>`),
    ).to.eql(['Too long']);
  });

  it('tells of a hidden control only through a message that shows', async () => {
    expect(
      await messages(`<input class="off" name="trap" required aria-invalid="true">
        <select class="off" aria-invalid="true" aria-describedby="why"></select><p id="why">Pick one</p>`),
    ).to.eql(['Pick one']);
  });
});
