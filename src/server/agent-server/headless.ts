import { createBridgeClient } from '../../bridge/client.js';
import type { AgentDispatcher } from '../../bridge/dispatcher.js';
import { SURFACE_TAG, type VerifiedAgent } from '../../bridge/frames.js';
import type { SurfacePort } from '../../surface/port.js';
import { Attachment } from '../bridge/attachment.js';
import { BridgeHost, type BridgeHostOptions } from '../bridge/bridge-host.js';
import { notify } from '../bridge/notify.js';
import { HANDLE_ID } from '../bridge/surface-call.js';
import { DETACHED, type Refusal } from '../refusal.js';
import { createChannelPair } from './channel-pair.js';
import { mountHtml } from './headless-html.js';
import { mountRegistry, type MountedSurface, type RegistryTarget } from './headless-surface.js';
import type { SeatedPage } from './page-seat.js';

/** At most one of `dispatcher`, `registry` and `html`. */
export interface HeadlessTarget extends Partial<RegistryTarget> {
  readonly dispatcher?: AgentDispatcher;
  /** A page with a `<pling-surface>`. Its inline scripts run in this process, so trust it. */
  readonly html?: string;
  /** The address that `html` believes it has. Default `http://localhost/`. */
  readonly url?: string;
  /** What `serialize()` gives while no page is attached. */
  readonly serialize?: () => unknown;
}

export interface HeadlessMount {
  /** The element that holds `html`. */
  readonly host?: Element;
  serialize(): unknown;
  dispose(): void;
}

export interface Headless {
  readonly mount: HeadlessMount;
  /** Never rejects. */
  readonly page: Promise<SeatedPage | Refusal>;
}

/**
 * Serves the target as a page would, over a channel within this process, so that its calls have a
 * page's limits, copies and outcomes. It has a `BridgeHost` of its own, so that revoking a page
 * cannot end it.
 */
export function mountHeadless(
  target: HeadlessTarget,
  options: BridgeHostOptions & { readonly createHost?: () => Element },
  onCatalogChange: () => void,
): Headless | undefined {
  const { dispatcher, registry, html } = target;
  const kinds = [dispatcher, registry, html].filter((kind) => kind !== undefined).length;
  if (kinds === 0) return undefined;
  if (kinds > 1) throw new TypeError('A target is a dispatcher, a registry or html, not several.');

  const host = new BridgeHost(options);
  const report = (detail: { code: string; message: string }): void =>
    notify(host.onDiagnostic, { event: 'headless.error', detail });
  const onPageError = ({ message }: Error): void => report({ code: 'PAGE_ERROR', message });
  let surface: MountedSurface | undefined;
  if (registry) surface = mountRegistry({ ...target, registry });
  else if (html !== undefined)
    surface = mountHtml(html, target.url, options.createHost, onPageError);
  const [serverEnd, pageEnd] = createChannelPair();
  let stopWatching: (() => void) | undefined;

  async function connect(): Promise<SeatedPage | Refusal> {
    const port = await surface?.port;
    if (!pageEnd.connected) return DETACHED;
    stopWatching = port?.onCatalogChange(onCatalogChange);
    return new Promise((resolve) => {
      const attachment: Attachment = new Attachment(host, serverEnd, {
        shared: true,

        verify: () => ({ identity: 'headless' }),
        adopt: () => undefined,
        ready: () =>
          resolve({
            attachment,
            headless: true,
            get catalog() {
              return port && { app: port.app ?? '', title: '', capabilities: port.catalog() };
            },
          }),
        ended: resolve,
      });
      attachment.open();
      createBridgeClient({
        dispatcher: dispatcher ?? dispatcherOf(port!),
        channel: pageEnd,
        nonce: attachment.issueNonce().nonce,
        sessionToken: 'headless',
        pageId: 'headless',
        onDiagnostic: report,
      });
    });
  }

  return {
    page: connect().catch((error: unknown) => ({
      code: 'HEADLESS_UNAVAILABLE',
      message: `The headless target did not start. ${String(error)}`,
    })),
    mount: {
      host: surface?.host,
      serialize: () => target.serialize?.() ?? {},
      dispose() {
        stopWatching?.();
        host.close(DETACHED);
        pageEnd.close!();
        surface?.dispose();
      },
    },
  };
}

function dispatcherOf(port: SurfacePort): AgentDispatcher {
  const handle: AgentDispatcher['actions'][string] = ([envelope, verified], call) => {
    const agent = verified as VerifiedAgent | undefined;
    const session = agent && { ...agent, scope: () => true };
    const { signal, trackAnswer } = call;
    return port.handle(envelope, { session, transport: 'headless', signal, trackAnswer });
  };
  return { tag: SURFACE_TAG, actions: { [HANDLE_ID]: handle }, reads: {}, writes: {} };
}
