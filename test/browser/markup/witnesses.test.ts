import { expect } from 'chai';
import { mount, unmount } from './page.js';

/** The test server answers this address with that status. */
const answering = (status) => `/answer/${status}`;

const SENDERS = {
  fetch: (status) => fetch(answering(status), { method: 'POST' }),
  XHR(status) {
    const request = new XMLHttpRequest();
    request.open('POST', answering(status));
    request.send();
  },
};

function mountButton(onClick) {
  const page = mount('<button data-pling-action="go">Go</button><b data-pling-state="n">0</b>');
  page.$('button').onclick = () => (page.$('b').textContent++, onClick());
  return page;
}

describe('witnesses', () => {
  afterEach(unmount);

  for (const [name, send] of Object.entries(SENDERS)) {
    it(`hear a debounced ${name} that is accepted, among polls that fail`, async () => {
      const polling = setInterval(() => send(500), 20);
      const page = mountButton(() => setTimeout(() => send(200), 100));
      const { basis } = await page.run('go').finally(() => clearInterval(polling));
      expect(basis).to.equal('server');
    });

    it(`hear a ${name} that is refused, among polls that succeed`, async () => {
      const polling = setInterval(() => send(200), 20);
      const { error } = await mountButton(() => send(422)).invoke('go');
      clearInterval(polling);
      expect([error.code, error.unknown]).to.eql(['REQUEST_FAILED', undefined]);
    });
  }

  it('tell devtools what each heard, and which decided', async () => {
    const page = mountButton(() => SENDERS.fetch(422));
    const heard = [];
    await page.surface.inspect((event) => event.type === 'heard' && heard.push(...event.testimony));
    await page.invoke('go');
    expect(heard).to.eql([
      {
        witness: 'request',
        says: 'POST was answered with 422',
        detail: '/answer/422',
        decided: true,
      },
      { witness: 'change', says: 'State changed' },
    ]);
  });

  it('leave the globals that they wrap behaving as before', async () => {
    await mountButton(() => {}).run('go');
    expect([fetch.name, fetch.length, String(fetch)].join()).to.match(/^fetch,1,.*native code/s);
    expect(await new Promise((resolve) => setTimeout(resolve, 0, 'given'))).to.equal('given');
    expect(await fetch('http://[').catch(({ name }) => name)).to.equal('TypeError');
    expect(await new Response('{"a":1}').json()).to.eql({ a: 1 });
  });
});
