import type { PageIndex } from '../declarations/page-index.js';
import { toRecord, type Row } from '../declarations/records.js';
import { ticksOf } from '../declarations/ticks.js';
import { attribute, closest, elementsOf, matches } from '../dom.js';
import { alike } from '../drivers/controls.js';
import { RECORD_ID } from '../drivers/widgets/parts.js';
import { contentOf } from '../person.js';
import { LAYER } from '../reach/modals.js';
import { formAround, formOf } from '../schema/holder.js';

const TYPED = 'textarea,input:not([type=hidden i],[type=checkbox i],[type=radio i])';

const controlsAt = (element: Element): Element[] => {
  const form = formOf(element) ?? formAround(element);
  return form ? elementsOf(form) : [];
};

const nameOf = (control: Element): string => attribute(control, 'name') ?? '';

/**
 * Gives a test of whether a step's element, though it has appeared, would act on another row. Rows
 * often share one form, which shows the last one's values until the next one's have loaded.
 * `before` are that step's elements before the one that leads to it.
 */
export function otherRecordTest(
  page: PageIndex,
  row: Row,
  before: readonly Element[],
): (element: Element) => boolean {
  const held = new Map(before.flatMap(controlsAt).map((one) => [one, contentOf(one)]));
  const fieldsOf = (one: Row): Record<string, unknown> => toRecord(one, () => true).fields;
  const own = fieldsOf(row);
  const { rows } = row.list;

  function isLeftOver(control: Element): boolean {
    const [name, text] = [nameOf(control), contentOf(control)];
    const differs = text && Object.hasOwn(own, name) && !alike(own[name], text);
    if (!differs || held.get(control) !== text || !matches(control, TYPED)) return false;
    return [...rows.values()].some(([other]) => alike(fieldsOf(other!)[name], text));
  }

  /** A toolbar acts on all that is ticked. */
  function takesOtherTicks(element: Element): boolean {
    if (formOf(element) ?? closest(element, (at) => matches(at, LAYER))) return false;
    const { ticked = [] } = ticksOf(page);
    return ticked.length > 1 && ticked.includes(row.id);
  }

  return (element) => {
    if (page.scopeOf(element)?.row) return false;
    const controls = controlsAt(element);
    const ids = controls
      .filter((one) => matches(one, '[type=hidden i]') && RECORD_ID.test(nameOf(one)))
      .map(contentOf);
    if (ids.includes(row.id)) return false;
    return ids.some((id) => rows.has(id)) || controls.some(isLeftOver) || takesOtherTicks(element);
  };
}
