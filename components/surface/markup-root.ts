import type { Dispose } from '../../src/core/action.js';
import type { Declarations } from '../../src/core/declarations.js';
import { parseRequestPatterns } from '../../src/markup/declarations/request-patterns.js';
import type { ShowHandoff } from '../../src/markup/run/operation.js';
import { createMarkupSource } from '../../src/markup/source.js';
import type { SurfaceHost } from './host.js';

type MarkupSource = ReturnType<typeof createMarkupSource>;

const showHandoff: ShowHandoff = async (request) =>
  (await import('../handoff/view.js')).showHandoff(request);

/** Keeps a markup source on the subtree that `root` names, which may come late or be swapped. */
export class MarkupRoot {
  source: MarkupSource | undefined;
  readonly #host: SurfaceHost;
  readonly #page: Declarations;
  readonly #observer = new MutationObserver(() => {
    if (!this.#root?.isConnected) this.refresh();
  });
  #root: Element | undefined;
  #detach: Dispose | undefined;

  constructor(host: SurfaceHost, page: Declarations) {
    this.#host = host;
    this.#page = page;
  }

  refresh(): void {
    const { element } = this.#host;
    const selector = element.root?.trim();
    const tree = element.getRootNode() as Document | ShadowRoot;
    let root: Element | undefined;
    this.#observer.disconnect();
    if (element.isConnected && selector) {
      for (const node of [tree, document]) {
        this.#observer.observe(node, { childList: true, subtree: true });
      }
      try {
        root = tree.querySelector(selector) ?? document.querySelector(selector) ?? undefined;
      } catch {
        // Reported like a selector that matches nothing.
      }
    } else if (element.isConnected) root = element;
    if (root === this.#root) return;
    this.#detach?.();
    this.source?.dispose();
    this.#root = root;
    this.source =
      root &&
      createMarkupSource({
        root,
        host: element,
        ignored: () => parseRequestPatterns(element.ignoreRequests ?? '').patterns,
        flows: () => this.#page.flows(),
        // A headless page has no popovers, and no person.
        showHandoff: 'popover' in element ? showHandoff : undefined,
        report: (diagnostic) => this.#host.report(diagnostic),
      });
    this.#detach = this.source && this.#page.attach(this.source);
  }
}
