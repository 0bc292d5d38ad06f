import type { Dispose } from '../../src/core/action.js';
import { personAt } from '../../src/markup/person.js';

/** Calls `then` once the person is not typing: a modal would swallow the rest of their sentence. */
export function whenNotTyping(then: () => void, signal: AbortSignal): void {
  if (signal.aborted) return;
  const { typingMs } = personAt(window);
  if (typingMs) setTimeout(whenNotTyping, typingMs, then, signal);
  else then();
}

/** Puts `notice` in the tab's title whenever the tab is hidden. */
export function markHiddenTab(notice: string): Dispose {
  let original = '';
  let marked: string | undefined;

  function unmark(): void {
    // A title that the page has set since is the page's to keep.
    if (document.title === marked) document.title = original;
    marked = undefined;
  }

  function follow(): void {
    unmark();
    if (!document.hidden) return;
    original = document.title;
    document.title = `● ${notice} · ${original}`;
    marked = document.title;
  }

  follow();
  document.addEventListener('visibilitychange', follow);
  return () => {
    document.removeEventListener('visibilitychange', follow);
    unmark();
  };
}
