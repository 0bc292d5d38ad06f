import { expect } from 'chai';
import { bridgeAddress } from '../../../src/transports/bridge-address.js';
import { frameEvent } from '../../../src/transports/frame-tap.js';
import { leasePageId } from '../../../src/transports/page-id.js';
import {
  rememberedToken,
  rememberToken,
  servedPairing,
  takePairingCode,
} from '../../../src/transports/pairing.js';
import { isLoopback } from '../../../src/bridge/origins.js';

const LOCAL = 'ws://127.0.0.1:7465/bridge';

afterEach(() => {
  localStorage.clear();
  sessionStorage.clear();
  document.querySelector('meta[name=pling-pairing]')?.remove();
});

describe('a bridge address', () => {
  for (const [text, href] of [
    [` ${LOCAL.replace('ws', 'WS')}\n`, LOCAL],
    ['https://app.test/bridge#x', 'wss://app.test/bridge'],
    ['/bridge', `ws://${location.host}/bridge`],
    ['', undefined],
    ['localhost:7465', undefined],
    ['127.0.0.1:7465/bridge', undefined],
    ['ws://', undefined],
    ['javascript:void 0', undefined],
  ]) {
    it(`reads ${JSON.stringify(text)} as ${href}`, () => {
      expect(bridgeAddress(text)?.href).to.equal(href);
    });
  }

  it('is loopback only by its whole host name', () => {
    const hosts = ['localhost', '127.1', '[::1]', '127.0.0.1.app.test', 'localhost.app.test'];
    const verdicts = hosts.map((host) => isLoopback(new URL(`ws://${host}`).hostname));
    expect(verdicts).to.deep.equal([true, true, true, false, false]);
  });
});

describe('pairing', () => {
  function serve(address, parent = document.head) {
    const meta = Object.assign(document.createElement('meta'), {
      name: 'pling-pairing',
      content: 't',
    });
    meta.dataset.bridge = address;
    parent.append(meta);
  }

  it("takes a link's code once, and leaves the rest of the address", () => {
    const { href } = location;
    history.replaceState({ route: 1 }, '', '#pling-pair=Ab_c-1');
    expect([takePairingCode(), takePairingCode()]).to.deep.equal(['Ab_c-1', undefined]);
    expect([location.href, history.state]).to.deep.equal([href, { route: 1 }]);
  });

  it('remembers a token for one bridge, until it is forgotten', () => {
    rememberToken(new URL(LOCAL), 't');
    expect(rememberedToken(new URL(LOCAL))).to.equal('t');
    expect(rememberedToken(new URL('ws://127.0.0.1:7466/bridge'))).to.equal(undefined);
    rememberToken(new URL(LOCAL), undefined);
    expect([rememberedToken(new URL(LOCAL)), localStorage.length]).to.deep.equal([undefined, 0]);
  });

  for (const [stored, token] of [
    ['{"format":1,"value":"t"}', 't'],
    ['{"format":2,"value":"t"}', undefined],
    ['{"format":1,', undefined],
    ['null', undefined],
  ]) {
    it(`opens the stored pairing ${stored} as ${token}`, () => {
      localStorage.setItem(`pling.pairing:${LOCAL}`, stored);
      expect(rememberedToken(new URL(LOCAL))).to.equal(token);
    });
  }

  it("lets the server's pairing override only an absent or loopback bridge", () => {
    serve(LOCAL);
    expect(servedPairing(undefined).url.href).to.equal(LOCAL);
    expect(servedPairing(new URL('ws://localhost:1/bridge')).token).to.equal('t');
    expect(servedPairing(new URL('wss://app.test/bridge'))).to.equal(undefined);
  });

  it('ignores a served pairing that names another host', () => {
    serve('wss://app.test/bridge');
    expect(servedPairing(undefined)).to.equal(undefined);
  });

  it('ignores a served pairing outside the head', () => {
    serve(LOCAL, document.body);
    expect(servedPairing(undefined)).to.equal(undefined);
  });
});

describe('a page id', () => {
  it('opens a version 1 id, and takes it out of what a duplicated tab would copy', () => {
    sessionStorage.setItem('pling.page:0:sample', '{"format":1,"value":"abc"}');
    expect([leasePageId('sample').id, sessionStorage.length]).to.deep.equal(['abc', 0]);
  });

  it('differs between two surfaces of one app, and survives a remount', () => {
    const [first, second] = [leasePageId('twice'), leasePageId('twice')];
    expect(second.id).not.to.equal(first.id);
    first.release();
    expect(leasePageId('twice').id).to.equal(first.id);
  });
});

describe('the frame tap', () => {
  it('masks tokens and nonces, and counts the bytes that were sent', () => {
    const text = '{"type":"hello","nonce":"n","sessionToken":"é","token":"t"}';
    expect(frameEvent('out', text)).to.deep.equal({
      direction: 'out',
      frame: { type: 'hello', nonce: '***', sessionToken: '***', token: '***' },
      bytes: text.length + 1,
    });
  });

  it('shows nothing of a frame that it cannot mask', () => {
    expect(frameEvent('in', '{"token":"secret').frame).to.deep.equal({ type: 'unreadable' });
  });
});
