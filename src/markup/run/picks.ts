import type { Dispose } from '../../core/action.js';
import type { PageIndex } from '../declarations/page-index.js';
import { capture, closest, isOperated, isWithin, matches, pathOf, viewOf } from '../dom.js';
import { readControl } from '../drivers/fields.js';
import { framesOf } from '../drivers/widgets/parts.js';
import { personAt, type Edit } from '../person.js';
import { readForm } from '../schema/form.js';
import { formOf } from '../schema/holder.js';
import { unheard } from '../witnesses/causes.js';

// A widget sends no `input` event, so what the person enters in one is read around their gestures.

/** A widget may show a choice only once its list has faded. */
const RENDER_MS = [0, 300];

/** The person's entries in widgets, for each form. */
const picks = new WeakMap<Element, Map<Element, Edit>>();
const forms = new WeakMap<Element, Element>();

const stateOf = (control: Element): string => JSON.stringify(readControl(control));

export const picksIn = (form: Element): Map<Element, Edit> =>
  picks.get(form) ?? new Map<Element, Edit>();

/** The person's entry, while the widget still holds it. */
export function heldPick(control: Element): Edit | undefined {
  const form = forms.get(control);
  const pick = form && picksIn(form).get(control);
  return pick && pick.value !== pick.before && pick.value === stateOf(control) ? pick : undefined;
}

export function followPicks(page: PageIndex): Dispose {
  const view = viewOf(page.root);
  let current: { readonly control: Element; readonly pick: Edit } | undefined;

  function begin(target: Element): typeof current {
    const holder = closest(target, isOperated);
    if (!holder || !page.scopeOf(holder) || !formOf(holder)) return undefined;
    // The person's gesture must not wait for a long list to be indexed.
    void page.catchUp();
    const { element, fields } = readForm(holder, page);
    const control = [...fields.values()]
      .flatMap(({ driver, controls }) => (driver.widget ? controls : []))
      .find((one) => isWithin(target, framesOf(one).at(-1)!));
    if (!control) return undefined;
    const known = heldPick(control);
    const pick =
      known && !known.submitted ? known : { value: stateOf(control), before: stateOf(control) };
    const all = [...picksIn(element)].filter(([one]) => one.isConnected);
    picks.set(element, new Map([...all, [control, pick]]));
    forms.set(control, element);
    return { control, pick };
  }

  return capture(view, 'pointerdown keydown pointerup click keyup', (event) => {
    const [target] = pathOf(event);
    if (!target || !personAt(view).did(event)) return;
    // A popup is drawn in a portal, or has a role.
    const isPopup =
      !isWithin(target, page.root) ||
      closest(target, (at) => matches(at, '[role=listbox],[role=grid],[role=menu]'));
    if (event.type.endsWith('down')) {
      // What has changed it since their last gesture was not theirs.
      const goesOn = isPopup && current && current.pick.value === stateOf(current.control);
      current = begin(target) ?? (goesOn ? current : undefined);
    }
    const open = current;
    for (const ms of open ? RENDER_MS : []) {
      unheard(() =>
        setTimeout(() => open === current && (open!.pick.value = stateOf(open!.control)), ms),
      );
    }
  });
}
