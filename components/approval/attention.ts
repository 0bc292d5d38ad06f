import type { Dispose } from '../../src/core/action.js';

const TYPING_PAUSE_MS = 700;

/** Calls `then` once the person is not typing: a modal would swallow the rest of their sentence. */
export function whenNotTyping(then: () => void): Dispose {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function stop(): void {
    clearTimeout(timer);
    removeEventListener('keydown', wait, true);
    removeEventListener('input', wait, true);
  }

  function wait(event?: Event): void {
    // An agent that fills a form meanwhile is not the person.
    if (event?.isTrusted === false) return;
    clearTimeout(timer);
    timer = setTimeout(() => {
      stop();
      then();
    }, TYPING_PAUSE_MS);
  }

  if (!document.hidden && focused?.matches(':read-write')) {
    addEventListener('keydown', wait, true);
    addEventListener('input', wait, true);
    wait();
  } else {
    then();
  }
  return stop;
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
