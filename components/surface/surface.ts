import { ContextProvider } from '@lit/context';
import { css, ReactiveElement } from '@lit/reactive-element';
import type { Action, Dispose, InputSchema, RecordSource } from '../../src/core/action.js';
import type { Confirm } from '../../src/core/approval.js';
import type { Limits } from '../../src/core/limits.js';
import { createRegistry, type Registry } from '../../src/core/registry.js';
import type { Scope, Session } from '../../src/core/session.js';
import type { Caller } from '../../src/surface/port.js';
import {
  SURFACE_PROTOCOL,
  type DescribeRequest,
  type DescribeResponse,
  type InvokeRequest,
  type InvokeResponse,
  type ResultRequest,
  type SurfaceResponse,
} from '../../src/protocol/envelopes.js';
import { announceSurface, surfaceContext } from '../shared/surface-consumer.js';
import { fire, type InspectEvent, type SurfaceStatus } from './events.js';
import type { SurfaceHost, Token } from './host.js';
import type { Inspector } from './inspector.js';
import type { Runtime } from './runtime.js';
import { WaysIn } from './ways-in.js';

/** Surfaces that have just left the document, and are not shut down yet. */
const leaving = new Set<PlingSurface>();

/**
 * Offers the actions that `expose` names to outside agents. It does no work until one comes.
 *
 * @tag pling-surface
 * @slot - The app, unless `root` names another subtree.
 * @fires {CustomEvent} pling-status - The connection to the gateway changed.
 * @fires {CustomEvent} pling-audit - A request was answered. It holds no arguments or data.
 * @fires {CustomEvent} pling-diagnostic - A declaration has a mistake. Cancel it to keep it off the console.
 * @csspart connection - The note that shows who is connected.
 * @csspart pairing - The dialog that a pairing link opens.
 */
export class PlingSurface extends ReactiveElement {
  static override properties = {
    app: {},
    expose: {},
    bridge: {},
    token: {},
    root: {},
    ignoreRequests: { attribute: 'ignore-requests' },
    recordLimit: { attribute: 'record-limit', type: Number },
    webmcp: {
      converter: (value: string | null): boolean => !/^\s*(null|false)\s*$/i.test(`${value}`),
    },
    parentOrigins: { attribute: 'parent-origins' },
    session: { attribute: false },
    confirm: { attribute: false },
    limits: { attribute: false },
  };

  static override styles = css`
    :host(:not([hidden])) {
      display: contents;
    }
  `;

  /** The app's name, as agents see it. */
  declare app?: string;
  /** The ids that agents may use, split at spaces or commas. Without it, nothing is exposed. */
  declare expose?: string | Scope;
  /** The gateway's WebSocket address. */
  declare bridge?: string;
  /** The page's credential for the gateway. A function is asked before connections and calls. Clear it at sign-out. */
  declare token?: Token;
  /** A selector for the subtree to read. Default: this element. */
  declare root?: string;
  /** Patterns of the requests that say nothing of a call's outcome, such as `POST /metrics/*`. */
  declare ignoreRequests?: string;
  /** Records in a description that names no limit. Default 8. */
  declare recordLimit?: number;
  /** Mirrors the exposed capabilities to `document.modelContext`. */
  declare webmcp?: boolean;
  /** The origins of the parent pages that may reach this surface in a frame. */
  declare parentOrigins?: string | readonly string[];
  /** Bounds every caller. While it is or gives `null`, all are refused. */
  declare session?: Session | null | (() => Session | null | undefined);
  /** Asks the person, in place of `<pling-approval>`. */
  declare confirm?: Confirm;
  /** Read once, at first use. */
  declare limits?: Partial<Limits>;

  readonly #registry = createRegistry();
  readonly #taps = new Set<(event: InspectEvent) => void>();
  #status: SurfaceStatus = 'idle';
  #loading: Promise<Runtime> | undefined;
  #runtime: Runtime | undefined;

  readonly #host: SurfaceHost = {
    element: this,
    port: async () => (await this.load()).surface,
    tap: () => (this.#taps.size ? (event) => this.#taps.forEach((tap) => tap(event)) : undefined),
    setStatus: (change) => {
      this.#status = change.status;
      this.#host.tap()?.({ type: 'status', ...change });
      fire(this, 'pling-status', change);
    },
    report: (diagnostic) => {
      const { code, message, fix, element } = diagnostic;
      this.#host.tap()?.({ type: 'diagnostic', diagnostic });
      // An id may be exposed for a view that is not on the page now, which is no mistake.
      if (fire(this, 'pling-diagnostic', diagnostic) && code !== 'NOT_DECLARED') {
        console.warn('pling: %s %s %s', code, message, fix, element ?? this);
      }
    },
  };

  readonly #waysIn = new WaysIn(this.#host);

  constructor() {
    super();
    new ContextProvider(this, { context: surfaceContext, initialValue: this });
  }

  get registry(): Registry {
    return this.#registry;
  }

  /** The state of the connection to the gateway. */
  get status(): SurfaceStatus {
    return this.#status;
  }

  /** Declares an action. Returns a function that takes it back. */
  register<const Schema extends InputSchema | undefined = undefined, Result = unknown>(
    action: Action<Schema, Result>,
  ): Dispose {
    return this.#registry.register(action);
  }

  /** Declares a list of records, whole or with a `search` of its server. Returns a function that takes it back. */
  records(name: string, read: RecordSource): Dispose {
    return this.#registry.records(name, read);
  }

  /** Declares one value of context. Returns a function that takes it back. */
  state(key: string, read: () => unknown): Dispose {
    return this.#registry.state(key, read);
  }

  /** Has the call that is running wait for the app's own promise. Outside a call it does nothing. */
  waitUntil(promise: PromiseLike<unknown>): void {
    this.#runtime?.page.waitUntil(promise);
  }

  /** Answers one `pling.surface/0.1` envelope. Never rejects. */
  handle(envelope: DescribeRequest, caller?: Caller): Promise<DescribeResponse>;
  handle(envelope: InvokeRequest | ResultRequest, caller?: Caller): Promise<InvokeResponse>;
  handle(envelope: unknown, caller?: Caller): Promise<SurfaceResponse>;
  handle(envelope: unknown, caller?: Caller): Promise<SurfaceResponse> {
    return this.load().then(
      (runtime) => runtime.handle(envelope, caller),
      () => ({
        protocol: SURFACE_PROTOCOL,
        id: String((envelope as { id?: string } | null)?.id ?? ''),
        ok: false,
        error: { code: 'LOAD_FAILED', message: 'The surface could not load. Reload the page.' },
      }),
    );
  }

  /** Reports each request, stage and frame from now on. This is how devtools read the surface. */
  async inspect(listener: (event: InspectEvent) => void): Promise<Inspector> {
    const tap = (event: InspectEvent): void => listener(event);
    this.#taps.add(tap);
    this.#runtime?.refresh();
    const [runtime, { createInspector }] = await Promise.all([
      this.load(),
      import('./inspector.js'),
    ]);
    return createInspector(runtime, () => {
      this.#taps.delete(tap);
      runtime.refresh();
    });
  }

  /** @internal */
  load(): Promise<Runtime> {
    return (this.#loading ??= import('./runtime.js').then(
      ({ createRuntime }) => (this.#runtime = createRuntime(this.#host)),
      (error: unknown) => {
        this.#loading = undefined;
        throw error;
      },
    ));
  }

  override connectedCallback(): void {
    super.connectedCallback();
    announceSurface();
    this.#runtime?.refresh();
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    // Frameworks move and remount elements. Only one that stays away is shut down.
    if (!this.#runtime && !this.#waysIn.open) return;
    this.#runtime?.surface.leave();
    leaving.add(this);
    setTimeout(() => {
      leaving.delete(this);
      this.requestUpdate();
    });
  }

  /**
   * @internal Notices a sign-out at the assignment itself, since `token` or `session` may be
   * cleared and set again before the next update.
   */
  override requestUpdate(...change: Parameters<ReactiveElement['requestUpdate']>): void {
    if (change[0] === 'token' && change[1] && !this.token) this.#waysIn.signOut();
    if (change[0] === 'session' && change[1] && !this.session) {
      void import('../activity/log.js').then(({ log }) => log.erase());
    }
    super.requestUpdate(...change);
  }

  protected override updated(): void {
    // A surface that this one replaces disconnects first, so that the gateway sees one page and not
    // two.
    for (const old of this.isConnected ? leaving : []) {
      if (old.app === this.app && !old.isConnected) old.updated();
    }
    this.#runtime?.refresh();
    this.#waysIn.refresh();
  }

  /** The slot is there on connection, or the app could not take focus until the first update. */
  protected override createRenderRoot(): HTMLElement | DocumentFragment {
    const root = super.createRenderRoot();
    const slot = root.appendChild(document.createElement('slot'));
    // Editors such as CodeMirror climb through slots to find their root. This keeps them from
    // putting their styles and selection in our shadow root.
    Object.defineProperty(slot, 'parentNode', { value: this });
    return root;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'pling-surface': PlingSurface;
  }
}
