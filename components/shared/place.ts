import { focusedIn } from '../../src/markup/dom.js';

/** Where the person was on the page before a modal dialog opened. */
export interface Place {
  readonly editable: boolean;
  /** Brings back the popovers that the dialog closed, the focus and the caret. */
  restore(): void;
}

const mute = (event: Event): void => event.stopPropagation();

/** Calls `showModal`, which closes every automatic popover and takes the focus. */
export function keepPlace(showModal: () => void): Place {
  const focused = (focusedIn(document) ?? document.body) as HTMLInputElement;
  const { selectionStart, selectionEnd, selectionDirection } = focused;
  const { anchorNode, anchorOffset, focusNode, focusOffset } = getSelection()!;
  const closed: HTMLElement[] = [];

  /** Hides the toggle events from the page, since many pages clear a popover's form on them. */
  function quietly(popovers: Element[], toggle: () => void): void {
    for (const popover of popovers) popover.addEventListener('beforetoggle', hear, true);
    toggle();
    for (const popover of popovers) popover.removeEventListener('beforetoggle', hear, true);
  }

  function hear(event: Event): void {
    const popover = event.target as HTMLElement;
    if (popover !== event.currentTarget) return;
    mute(event);
    popover.addEventListener('toggle', mute, { capture: true, once: true });
    // The innermost closes first.
    closed.unshift(popover);
  }

  const open = openPopovers(document);
  quietly(open, showModal);
  // WebKit closes them with no event, and so does not tell their order.
  const untold = open.filter((one) => !one.matches(':popover-open') && !closed.includes(one));
  closed.push(...outermostFirst(untold));
  return {
    editable: focused.matches(':read-write'),
    restore() {
      const popovers = closed.filter((popover) => popover.isConnected && popover.popover);
      quietly(popovers, () =>
        popovers.forEach((popover, index) =>
          // Its source anchors it, and keeps the popover around that source open.
          popover.showPopover({ source: openerOf(popover) ?? popovers[index - 1] }),
        ),
      );
      focused.focus({ preventScroll: true });
      if (typeof selectionStart === 'number') {
        focused.setSelectionRange(selectionStart, selectionEnd, selectionDirection!);
      } else if (focused.isContentEditable && focused.contains(anchorNode)) {
        getSelection()!.setBaseAndExtent(anchorNode!, anchorOffset, focusNode!, focusOffset);
      }
    },
  };
}

function outermostFirst(popovers: HTMLElement[]): HTMLElement[] {
  const isNested = (inner: HTMLElement): boolean =>
    popovers.some((outer) => outer !== inner && outer.contains(openerOf(inner) ?? inner));
  const first = popovers.find((one) => !isNested(one));
  return first ? [first, ...outermostFirst(popovers.filter((one) => one !== first))] : popovers;
}

function openPopovers(root: ParentNode): HTMLElement[] {
  const open: HTMLElement[] = [];
  const ahead = [...root.querySelectorAll('*')].reverse();
  for (let element; (element = ahead.pop());) {
    if (element.matches(':popover-open')) open.push(element as HTMLElement);
    const inside = [...(element.shadowRoot?.querySelectorAll('*') ?? [])];
    for (const inner of inside.reverse()) ahead.push(inner);
  }
  return open;
}

/** The button that opens it. Nothing tells which of several was pressed. */
function openerOf(popover: HTMLElement): HTMLElement | undefined {
  const openers = [...(popover.getRootNode() as ParentNode).querySelectorAll('button')].filter(
    (button) =>
      (button.popoverTargetElement ?? button.commandForElement) === popover &&
      !popover.contains(button),
  );
  return openers[1] ? undefined : openers[0];
}
