/** What stays in view of the last screenful, so that no line is seen only cut in two. */
const OVERLAP_PX = 40;

/**
 * Gives a function to call at each scroll, which says whether part of the dialog's `section` has
 * yet to be in view. It cuts short a jump that would skip some.
 */
export function followReading(dialog: HTMLElement): () => boolean {
  let seen = 0;
  let height = 0;
  let unread = true;
  return () => {
    if (!unread) return false;
    const body = dialog.querySelector('section')!;
    // In a low window the whole dialog scrolls.
    const scroller = body.scrollHeight > body.clientHeight ? body : dialog;
    // Text that has wrapped anew is no longer where it was seen.
    if (height !== body.scrollHeight) seen = 0;
    height = body.scrollHeight;
    if (scroller.scrollTop > seen) scroller.scrollTop = seen - OVERLAP_PX;
    seen = Math.max(seen, scroller.scrollTop + scroller.clientHeight);
    // Nothing has been seen of a dialog that is not drawn.
    return (unread = !height || bottomOf(body.lastElementChild!) > bottomOf(scroller) + 1);
  };
}

const bottomOf = (element: Element): number => element.getBoundingClientRect().bottom;
