import { expect } from 'chai';
import { connectToFrame } from '../../../src/transports/parent-client.js';

const { origin } = location;
const module = new URL('../../../src/transports/parent-frame.ts', import.meta.url);
const RECEIPT = { ok: true, result: { result: { ok: true, basis: 'server' } } };

/** The surface hands each request to the test, which plays the page's part. */
const FRAMED = `<script type="module">
  import { acceptParent } from '${module.href}';
  const surface = { handle: parent.onRequest, withdraw() {} };
  acceptParent(surface, ['${origin}']);
</script>`;

describe('a parent frame', () => {
  let frame, client, requests, arrived;

  function load(html = FRAMED) {
    frame.src = URL.createObjectURL(new Blob([html], { type: 'text/html' }));
  }

  async function nextRequest() {
    if (!requests.length) await new Promise((resolve) => (arrived = resolve));
    return requests.shift();
  }

  /** Starts a call that reports a page load, and gives its request. */
  async function loadingCall(options?) {
    const answer = client.invoke('order.save', {}, options);
    const first = await nextRequest();
    first.caller.onPending('load');
    return { answer, ...first };
  }

  beforeEach(async () => {
    requests = [];
    window.onRequest = (request, caller) =>
      new Promise((respond) => {
        requests.push({ request, caller, respond });
        arrived?.();
      });
    frame = document.body.appendChild(document.createElement('iframe'));
    load();
    client = connectToFrame(frame, { origin });
  });
  afterEach(() => frame.remove());

  it('gets the outcome of a call from the page that it loaded, as a first answer', async () => {
    const { answer, request } = await loadingCall();
    load();
    const lookUp = await nextRequest();
    expect(lookUp.request).to.deep.include({ method: 'result', input: { request: request.id } });
    lookUp.respond({ ...RECEIPT, replayed: true });
    expect(await answer).to.include({ status: 'done', basis: 'server' });
    expect(await answer).not.to.have.property('replayed');
  });

  it('marks the outcome as replayed for a retry that joined the call', async () => {
    const answer = client.invoke('order.save', {}, { key: 'k' });
    (await nextRequest()).caller.onPending('load', true);
    load();
    (await nextRequest()).respond({ ...RECEIPT, replayed: true });
    expect(await answer).to.include({ status: 'done', replayed: true });
  });

  it('follows a key through a second load', async () => {
    const { answer } = await loadingCall({ key: 'k' });
    load();
    (await nextRequest()).caller.onPending('load');
    load();
    const lookUp = await nextRequest();
    expect(lookUp.request.input).to.eql({ key: 'k' });
    lookUp.respond(RECEIPT);
    expect(await answer).to.include({ status: 'done' });
  });

  it('is answered by the old page when the load comes to nothing', async () => {
    const { answer, respond } = await loadingCall();
    respond(RECEIPT);
    expect(await answer).to.include({ status: 'done' });
  });

  it('is told unknown when the new page refuses the look-up', async () => {
    const { answer } = await loadingCall();
    load();
    (await nextRequest()).respond({ ok: false, error: { code: 'SESSION_REQUIRED', message: '' } });
    expect(await answer).to.include({ status: 'unknown', code: 'SESSION_REQUIRED' });
  });

  it('is told unknown when the new page has no surface', async () => {
    await new Promise((resolve) => frame.addEventListener('load', resolve));
    client = connectToFrame(frame, { origin, timeout: 500 });
    const { answer } = await loadingCall();
    load('An error page');
    expect(await answer).to.include({ status: 'unknown', code: 'NO_SURFACE' });
  });

  it('confirms an answer that it got', async () => {
    const answer = client.invoke('order.save');
    const { caller, respond } = await nextRequest();
    const fate = caller.trackAnswer();
    expect(fate()).to.equal('underway');
    respond(RECEIPT);
    await answer;
    // The next request travels behind the confirmation.
    void client.invoke('order.save');
    await nextRequest();
    expect(fate()).to.equal('arrived');
  });

  it('tells the page of an answer that it no longer waits for', async () => {
    await new Promise((resolve) => frame.addEventListener('load', resolve));
    const answer = connectToFrame(frame, { origin, timeout: 500 }).invoke('order.save');
    const { caller } = await nextRequest();
    const fate = caller.trackAnswer();
    const { prototype } = MessagePort;
    const postMessage = Reflect.get(prototype, 'postMessage');
    // With its pings lost, the parent hears nothing, as from a frame that has stalled.
    prototype.postMessage = function (message) {
      if (message !== 'ping') postMessage.call(this, message);
    };
    const { status } = await answer.finally(() => (prototype.postMessage = postMessage));
    void client.invoke('order.save');
    await nextRequest();
    expect([status, fate()]).to.eql(['unknown', 'lost']);
  });
});
