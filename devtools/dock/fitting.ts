import { encloses, type Box } from './boxes.js';
import type { Edge } from './edge.js';

/** Layout rounds lengths, so those this close count as equal. */
const SLACK = 1;
/** A box that ends this near the window's edge is taken to be laid out from that edge. */
const NEAR_EDGE = 48;
const MIN_SIZE = 48;

/** The styles that keep one element clear of the dock. */
export class Fitting {
  readonly #box: Box;
  readonly #edge: Edge;
  readonly #overrides: Animation[] = [];
  #cap?: { readonly size: number; readonly override: Animation };

  private constructor(box: Box, edge: Edge) {
    this.#box = box;
    this.#edge = edge;
  }

  /** Fits a box that scrolling would not bring out from under the dock. Others need nothing. */
  static of(box: Box, edge: Edge): Fitting | undefined {
    const fitting = new Fitting(box, edge);
    // Inside a transformed element, which is then its offset parent, `fixed` scrolls like the rest.
    if (box.style.position === 'fixed' && !box.element.offsetParent) fitting.#fitFixed();
    else if (!fitting.#fitSticky()) fitting.#fitShell();
    return fitting.#overrides.length ? fitting : undefined;
  }

  /** A fixed element that has grown or moved since. */
  get isStale(): boolean {
    return this.#box.style.position === 'fixed' && this.#isCovered;
  }

  /**
   * Call once what it holds is fitted too. A shell keeps its cap only if its size is its own: one
   * that follows its content must be free to grow, and content must not spill over what follows.
   */
  review(): void {
    if (!this.#cap) return;
    const { size, override } = this.#cap;
    const { element } = this.#box;
    const { content, client } = this.#edge.axis;
    const spills =
      element !== document.documentElement &&
      !encloses(this.#box, this.#edge) &&
      element[content] > element[client] + SLACK;
    override.cancel();
    if (!spills && this.#span.size > size + SLACK) override.finish();
  }

  release(): void {
    for (const override of this.#overrides) override.cancel();
  }

  get #span(): { start: number; end: number; size: number } {
    const { start, end, size } = this.#edge.axis;
    const rect = this.#box.element.getBoundingClientRect();
    return { start: rect[start], end: rect[end], size: rect[size] };
  }

  get #isCovered(): boolean {
    const { start, end, size } = this.#span;
    return size > 0 && end > this.#edge.room + SLACK && start < this.#edge.viewport;
  }

  /** A box that could scroll, but shows all it holds, is left to the window if that can scroll. */
  get #isScroller(): boolean {
    const { element, style, isEnclosed } = this.#box;
    const { overflow, content, client } = this.#edge.axis;
    if (!/auto|scroll/.test(style[overflow]) || !encloses(this.#box, this.#edge)) return false;
    const locks = (outer: Element): boolean =>
      /hidden|clip/.test(getComputedStyle(outer)[overflow]);
    return (
      isEnclosed ||
      element[content] > element[client] ||
      [document.documentElement, document.body].some(locks)
    );
  }

  /** An animation sets a style with no change to the DOM, which a framework or a witness would hear. */
  #override(styles: Keyframe, composite?: CompositeOperation): Animation {
    const override = this.#box.element.animate([styles, styles], { fill: 'both', composite });
    override.persist();
    this.#overrides.push(override);
    return override;
  }

  /** The CSS length that gives the box this outer size. */
  #lengthFor(size: number): number {
    const { style } = this.#box;
    const around = this.#span.size - parseFloat(style[this.#edge.axis.size]);
    return Math.max(size - (style.boxSizing === 'border-box' ? 0 : around || 0), 0);
  }

  #lowerMinimum(size: number): void {
    const { min } = this.#edge.axis;
    const length = this.#lengthFor(size);
    const minimum = this.#box.style[min];
    if (minimum.endsWith('%') || parseFloat(minimum) > length) {
      this.#override({ [min]: `${length}px` });
    }
  }

  #limit(size: number): Animation {
    return this.#override({ [this.#edge.axis.max]: `${this.#lengthFor(size)}px` });
  }

  /** What spans the window, such as a sidebar, gets shorter. Anything else moves out of the way. */
  #fitFixed(): void {
    const { element, style } = this.#box;
    // A bare mark, such as an outline around a control, belongs where that control is.
    const isMark = style.pointerEvents === 'none' && !element.hasChildNodes();
    if (isMark || !this.#isCovered) return;
    const { axis, inset, viewport, room } = this.#edge;
    const { start, end, size } = this.#span;
    const spans = start < room / 2 && end > viewport - NEAR_EDGE;
    const newStart = spans ? start : Math.max(start - inset, Math.min(start, 0));
    const newEnd = Math.min(spans ? end - inset : newStart + size, room);
    if (newEnd - newStart < size - SLACK) {
      this.#lowerMinimum(newEnd - newStart);
      this.#limit(newEnd - newStart);
    }
    // Margins move it whichever edge it hangs from.
    const by = this.#span.start - newStart;
    this.#override({
      [axis.marginStart]: `${parseFloat(style[axis.marginStart]) - by}px`,
      [axis.marginEnd]: `${parseFloat(style[axis.marginEnd]) + by}px`,
    });
    // An `!important` margin stays. A translation is the last resort, since it also moves fixed
    // descendants.
    const left = newStart - this.#span.start;
    if (Math.abs(left) <= SLACK) return;
    this.#override({ translate: axis.start === 'top' ? `0 ${left}px` : `${left}px` }, 'add');
  }

  #fitSticky(): boolean {
    const { style, isEnclosed } = this.#box;
    const { axis, inset } = this.#edge;
    if (style.position !== 'sticky' || isEnclosed || style[axis.end] === 'auto') return false;
    this.#override({ [axis.end]: `${parseFloat(style[axis.end]) + inset}px` });
    return true;
  }

  /** A shell takes its size from the window, as with `100vh`, or is a large scroller within it. */
  #fitShell(): void {
    const { axis, inset, viewport, room } = this.#edge;
    const { size, end: shownEnd } = this.#span;
    if (size < viewport / 2) return;
    const end = shownEnd + (this.#box.isPinned ? 0 : window[axis.scrolled]);
    const isWindowSized = (length: number): boolean =>
      length >= viewport - SLACK && length <= window[axis.window] + SLACK;
    const isShell =
      isWindowSized(end) ||
      (isWindowSized(size) && end < viewport + NEAR_EDGE) ||
      (end < viewport && this.#isScroller);
    const fitted = size - Math.min(end - room, inset + window[axis.window] - viewport);
    if (!isShell || end <= room + SLACK || fitted < MIN_SIZE) return;
    this.#lowerMinimum(fitted);
    if (this.#span.size < size - SLACK) return;
    this.#cap = { size: fitted, override: this.#limit(fitted) };
  }
}
