import { focusedIn, parentOf } from '../../src/markup/dom.js';

// The note floats over a page that has left no room for it, so it takes the corner where it hides least.

const CORNERS = ['', 'right', 'top right', 'top'] as const;
const CONTROLS =
  'a[href],button,input,select,textarea,summary,label,iframe,[role=button],[role=link],[role=tab],[role^=menuitem],[aria-checked],[contenteditable]';
const CONTROL_COST = 10;
const FOCUS_COST = 100;
/** The gap between the points sampled under the note. It is less than a touch target's width. */
const STEP_PX = 22;

function elementAt(x: number, y: number, note: Element): Element | undefined {
  const { host } = note.getRootNode() as ShadowRoot;
  const surface = (host.getRootNode() as ShadowRoot).host;
  let found: Element | undefined;
  for (let root: Document | ShadowRoot | null = document; root;) {
    const next: Element | undefined = root
      .elementsFromPoint(x, y)
      .find((one) => one !== host && one !== surface && one !== found);
    if (!next || (found && next.getRootNode() !== root)) break;
    root = (found = next).shadowRoot;
  }
  return found;
}

/** Whether scrolling by `by` pixels would bring it out from under the note. */
function scrollsClear(element: Element, by: number): boolean {
  for (let at: Element | undefined = element; at; at = parentOf(at)) {
    const { position, overflowY } = getComputedStyle(at);
    const room = by < 0 ? at.scrollTop : at.scrollHeight - at.clientHeight - at.scrollTop;
    const scrolls = at === document.scrollingElement || /auto|scroll/.test(overflowY);
    if (scrolls && room >= Math.abs(by)) return true;
    if (/fixed|sticky/.test(position)) break;
  }
  return false;
}

function overlap(one: DOMRect, other: DOMRect): boolean {
  return (
    one.left < other.right &&
    other.left < one.right &&
    one.top < other.bottom &&
    other.top < one.bottom
  );
}

/** Measures the lines of text themselves, since a paragraph's box is wider than its last line. */
function hasTextIn(element: Element, box: DOMRect): boolean {
  const range = document.createRange();
  return [...element.childNodes].some((node) => {
    if (!(node instanceof Text) || !node.data.trim()) return false;
    range.selectNode(node);
    return [...range.getClientRects()].some((line) => overlap(line, box));
  });
}

function costOf(box: DOMRect, note: Element, isTop: boolean): number {
  const beneath = new Set<Element | undefined>();
  for (let x = box.left + 2; x < box.right; x += STEP_PX) {
    for (const y of [box.top + 2, box.top + box.height / 2, box.bottom - 2]) {
      beneath.add(elementAt(x, y, note));
    }
  }
  let cost = 0;
  for (const element of beneath) {
    const control = element?.closest(CONTROLS);
    if (control && control === focusedIn(document)) cost += FOCUS_COST;
    else if (!element || scrollsClear(element, isTop ? -box.bottom : innerHeight - box.top))
      continue;
    else cost += control ? CONTROL_COST : Number(hasTextIn(element, box));
  }
  return cost;
}

/** Moves the note from its own corner only for one that is better. */
export function placeNote(note: HTMLElement): void {
  note.style.translate = '';
  const home = note.getBoundingClientRect();
  const docked = parseFloat(getComputedStyle(note).getPropertyValue('--pling-inset-right')) || 0;
  const width = document.documentElement.clientWidth - docked;
  let best = { cost: Infinity, corner: '', x: 0, y: 0 };
  for (const corner of home.width ? CORNERS : []) {
    const x = corner.includes('right') ? width - home.right - home.left : 0;
    const y = corner.includes('top') ? Math.min(home.left, 16) - home.top : 0;
    const box = new DOMRect(home.x + x, home.y + y, home.width, home.height);
    const cost = costOf(box, note, corner.includes('top'));
    if (cost < best.cost) best = { cost, corner, x, y };
    if (!cost) break;
  }
  note.dataset.corner = best.corner;
  if (best.corner) note.style.translate = `${best.x}px ${best.y}px`;
}
