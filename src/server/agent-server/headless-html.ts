import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { DOMWindow } from 'jsdom';
import type { SurfacePort } from '../../surface/port.js';
import type { MountedSurface } from './headless-surface.js';

const require = createRequire(import.meta.url);

interface SurfaceElement extends Element {
  load(): Promise<{ surface: SurfacePort }>;
}

/** Mounts a page in jsdom with the script that browsers get, so that it takes the same path. */
export function mountHtml(
  html: string,
  url: string | undefined,
  createHost: (() => Element) | undefined,
  onPageError: (error: Error) => void,
): MountedSurface {
  const host = createHost ? mountInHost(html, createHost()) : mountInWindow(html, url, onPageError);
  const window = windowOf(host);
  let port: SurfacePort | undefined;

  async function open(): Promise<SurfacePort> {
    if (window.document.readyState !== 'complete') {
      await new Promise((resolve) => window.addEventListener('load', resolve));
    }
    const element = host.querySelector<SurfaceElement>('pling-surface');
    if (!element) throw new Error('The HTML has no <pling-surface>.');
    // Whatever the page's own script sets: nobody is here to ask, and the gate is the only way in.
    pin(element, 'confirm', refuse);
    pin(element, 'bridge', undefined);
    return (port = (await element.load()).surface);
  }

  return {
    host,
    port: open(),
    dispose() {
      port?.withdraw(() => true, 'PAGE_CLOSED');
      if (createHost) host.replaceChildren();
      else window.close();
    },
  };
}

function mountInWindow(
  html: string,
  url: string | undefined,
  onError: (error: Error) => void,
): Element {
  const { JSDOM, VirtualConsole } = loadJsdom();
  const { window } = new JSDOM(html.replace(/^\uFEFF/, ''), {
    url: url ?? 'http://localhost/',
    runScripts: 'dangerously',
    pretendToBeVisual: true,
    // The page's own logging would corrupt MCP on standard output.
    virtualConsole: new VirtualConsole().on('jsdomError', onError),
    beforeParse: defineElements,
  });
  return window.document.body;
}

function mountInHost(html: string, host: Element): Element {
  if (!host.isConnected) throw new TypeError('createHost must give an element in a document.');
  defineElements(windowOf(host));
  host.innerHTML = html;
  // A script that was parsed as a fragment never runs. A new one does.
  for (const parsed of host.querySelectorAll('script')) {
    const { type, text } = parsed;
    parsed.replaceWith(Object.assign(host.ownerDocument.createElement('script'), { type, text }));
  }
  return host;
}

function windowOf(element: Element): DOMWindow {
  return element.ownerDocument.defaultView as unknown as DOMWindow;
}

function defineElements(window: DOMWindow): void {
  if (window.customElements.get('pling-surface')) return;
  // Without scripts, jsdom's `eval` is Node's own, and would define nothing in the window.
  // oxlint-disable-next-line no-eval -- compared, never called
  if (window.eval === (globalThis as { eval: unknown }).eval) {
    throw new TypeError("createHost's window must run scripts: give jsdom `runScripts`.");
  }
  for (const [name, missing] of Object.entries({ MessageChannel, TextEncoder })) {
    window[name] ??= missing;
  }
  window.eval(readFileSync(require.resolve('pling-elements/dist/pling.js'), 'utf8'));
}

function loadJsdom(): typeof import('jsdom') {
  try {
    return require('jsdom') as typeof import('jsdom');
  } catch (cause) {
    throw new Error('target.html needs jsdom: run `npm install jsdom`, or give createHost.', {
      cause,
    });
  }
}

function pin(element: Element, property: string, value: unknown): void {
  Object.defineProperty(element, property, { get: () => value, set() {} });
}

function refuse(): never {
  const message = 'This needs a person to approve it, and the page is headless. Use a browser.';
  throw Object.assign(new Error(message), { name: 'CallError', code: 'PERMISSION_DENIED' });
}
