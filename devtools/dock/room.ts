import { boxesOf, encloses, type Box } from './boxes.js';
import { edgeOf, type Edge, type Side } from './edge.js';
import { Fitting } from './fitting.js';

/** A page that changes is fitted again this often at most. */
const CHANGED_MS = 100;
/** Shadow roots, images and transitions change a layout unobserved. */
const UNCHANGED_MS = 1000;

/** Where the document's content ends. Its own scroll size would count the room that we add. */
function contentEnd(boxes: readonly Box[], edge: Edge): number {
  const { start, end, content, scrolled } = edge.axis;
  const { body, documentElement, scrollingElement } = document;
  const ends = boxes.map((box) => {
    const { element, style } = box;
    const isOutermost =
      element === documentElement ||
      element === body ||
      (style.position === 'absolute' && !box.isEnclosed && element.offsetParent === body);
    if (!isOutermost) return 0;
    const rect = element.getBoundingClientRect();
    const spills = element !== documentElement && element !== scrollingElement;
    const own = spills && !encloses(box, edge) ? rect[start] + element[content] : 0;
    return Math.max(rect[end], own) + window[scrolled];
  });
  return Math.floor(Math.max(...ends));
}

/** The elements' own notes keep clear of the dock by `--pling-inset-*`. */
const rootRule = (side: Side, inset: number): string => `:root {
  --pling-inset-${side}: ${inset}px;
  scroll-padding-${side}: ${inset}px !important;
  ${side === 'right' ? `margin-right: ${inset}px !important; width: auto !important;` : ''}
}`;

/** An unseen box past the content's end, so that all of the content can scroll clear of the dock. */
const spacerRule = ({ axis, inset }: Edge, at: number): string => `:root::after {
  content: ''; position: absolute; visibility: hidden; top: 0; left: 0; width: 1px; height: 1px;
  ${axis.start}: ${at}px; ${axis.size}: ${inset}px;
}`;

/**
 * Has the page give up one edge of the window. It writes nothing into the DOM, so giving the edge
 * back leaves no trace.
 */
export class Room {
  readonly #rootSheet = new CSSStyleSheet({ media: 'screen' });
  readonly #spacerSheet = new CSSStyleSheet({ media: 'screen' });
  readonly #fittings = new Map<Node, Fitting>();
  /** Fitted elements whose own styles may have changed. */
  readonly #restyled = new Set<Node>();
  readonly #mutations = new MutationObserver((records) => {
    this.#isChanged = true;
    for (const { type, target } of records) {
      if (type === 'attributes' && this.#fittings.has(target)) this.#restyled.add(target);
    }
  });
  #taken?: { readonly side: Side; readonly inset: number; readonly watching: AbortController };
  #isChanged = false;
  #fittedAt = 0;
  #spacer = '';

  take(side: Side, inset: number): void {
    if (this.#taken?.side === side && this.#taken.inset === inset) return;
    const watching = this.#taken?.watching ?? this.#watch();
    this.#taken = { side, inset, watching };
    this.#rootSheet.replaceSync(rootRule(side, inset));
    this.#fit(true);
  }

  giveBack(): void {
    if (!this.#taken) return;
    this.#taken.watching.abort();
    this.#taken = undefined;
    this.#release(() => true);
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter(
      (sheet) => sheet !== this.#rootSheet && sheet !== this.#spacerSheet,
    );
  }

  #watch(): AbortController {
    const watching = new AbortController();
    const { signal } = watching;
    // An interval, since a running call would wait for a timeout that its own changes had set.
    const timer = setInterval(() => {
      if (this.#isChanged || performance.now() - this.#fittedAt >= UNCHANGED_MS) this.#fit(false);
    }, CHANGED_MS);
    this.#mutations.observe(document, { subtree: true, childList: true, attributes: true });
    addEventListener('resize', () => this.#fit(true), { signal });
    addEventListener('beforeprint', () => this.#release(() => true), { signal });
    signal.addEventListener('abort', () => {
      clearInterval(timer);
      this.#mutations.disconnect();
    });
    return watching;
  }

  #release(matches: (element: Node, fitting: Fitting) => boolean): void {
    for (const [element, fitting] of this.#fittings) {
      if (!matches(element, fitting)) continue;
      fitting.release();
      this.#fittings.delete(element);
    }
    this.#restyled.clear();
  }

  #fit(afresh: boolean): void {
    const { side, inset } = this.#taken!;
    for (const sheet of [this.#rootSheet, this.#spacerSheet]) {
      if (!document.adoptedStyleSheets.includes(sheet)) document.adoptedStyleSheets.push(sheet);
    }
    const edge = edgeOf(side, inset);
    const boxes = boxesOf(edge);
    // A scroller that is its full size for a moment loses its place near its end.
    const places = boxes.map(({ element }) => [element, element.scrollTop] as const);
    this.#release(
      (element, fitting) =>
        afresh || !element.isConnected || this.#restyled.has(element) || fitting.isStale,
    );
    const added: Fitting[] = [];
    for (const box of boxes) {
      const fitting = this.#fittings.has(box.element) ? undefined : Fitting.of(box, edge);
      if (!fitting) continue;
      this.#fittings.set(box.element, fitting);
      added.push(fitting);
    }
    for (const fitting of added.reverse()) fitting.review();
    const spacer = spacerRule(edge, contentEnd(boxes, edge));
    if (spacer !== this.#spacer) this.#spacerSheet.replaceSync((this.#spacer = spacer));
    for (const [element, top] of places) {
      if (top && element.scrollTop !== top) element.scrollTo({ top, behavior: 'instant' });
    }
    this.#isChanged = false;
    this.#fittedAt = performance.now();
  }
}
