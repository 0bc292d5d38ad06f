import type { Availability } from '../core/action.js';
import { splitNames } from '../core/names.js';
import type { Binding } from '../core/source.js';
import type { Caution } from '../core/strictness.js';
import { masked } from '../core/withheld.js';
import { outOfReach, type Advice } from './declarations/advice.js';
import {
  expectOf,
  policyOf,
  sampleOf,
  strictest,
  type Declaration,
  type Family,
} from './declarations/family.js';
import { first } from './declarations/multimap.js';
import type { PageIndex } from './declarations/page-index.js';
import { declared, isShown, matches } from './dom.js';
import { loneDriverOf } from './drivers/widgets/widgets.js';
import { watchPerson } from './run/person-watch.js';
import { formUsedBy, plan } from './run/plan.js';
import type { Place } from './run/subject.js';
import { actionSchema } from './schema/action-schema.js';
import { describeElement } from './schema/description.js';
import { readForm, type Form } from './schema/form.js';
import { DEFAULT_HANDOFF, formOf, handoffOf } from './schema/holder.js';
import { currentValues } from './schema/values.js';
import { locate, requireLocated, toStep, type BindingHost, type Site } from './site.js';
import { squeeze } from './text.js';

/** How many rows are compared to find the schema that a row action's rows share. */
const SCHEMA_SAMPLE = 3;
const SHOWS_VALUES = '[data-pling-values]:not([data-pling-values=false i])';

export interface MarkupBinding extends Binding {
  /** Where a call for this record would begin. Throws if it cannot. */
  siteOf(record: string | undefined): Site;
}

/** `live` gives the family under this id while it is fit to run. */
export function createBinding(
  id: string,
  page: PageIndex,
  live: () => Family | undefined,
  host: BindingHost,
): MarkupBinding {
  // A binding may be read once more after its markup has gone.
  let family = live()!;
  const now = (): Family => (family = live() ?? family);
  const formAt = (element: Element | undefined): Form | undefined =>
    element && formOf(element) && readForm(element, page);
  /**
   * The strictest effect and confirm that a call could have, whichever submit button it presses.
   */
  const policy = (): Caution =>
    strictest(policyOf(now()), (live() && formAt(sampleOf(now()).element)?.buttons) ?? []);
  const report = ([code, problem, fix]: Advice): void =>
    host.report({ code, message: `"${id}" ${problem}.`, fix, capability: id, element: peek() });
  /** Its element now, usable or not. */
  function peek(record = ''): Element | undefined {
    page.sync();
    const all = live()?.places.get(record) ?? [];
    const found = all.length > 1 && locate(live(), record);
    return (typeof found === 'object' ? found : all[0])?.element;
  }
  const rows = {
    get total(): number {
      return live()?.places.size ?? 0;
    },
    has: (record: string): boolean => !!record && !!live()?.places.has(record),
  };
  const inRows = !family.places.has('');
  let described = { version: -1, text: id };
  const schemas = { shared: actionSchema(page), row: actionSchema(page) };
  /** A dialog that the last call opened. Another call would stack a second on it. */
  let question: Element | undefined;

  function siteOf(record: string | undefined): Site {
    const find = (): Declaration => (page.sync(), requireLocated(id, locate(live(), record)));
    const { element, row } = find();
    return {
      page,
      element,
      row,
      ignored: host.ignored(),
      showHandoff: host.showHandoff,
      find: () => find().element,
      peek: () => peek(record),
      report,
      onVerdict(verdict, dialog) {
        question = verdict.status === 'unknown' ? dialog : undefined;
        host.onVerdict(id, verdict);
      },
    };
  }

  return {
    id,
    derived: true,
    siteOf,
    rows: inRows ? rows : undefined,
    get effect() {
      return policy().effect;
    },
    get confirm() {
      return policy().confirm;
    },
    get expect() {
      return expectOf(now());
    },
    get offers() {
      return splitNames(live() && declared(sampleOf(now()).element, 'offers'));
    },
    get handoff() {
      const places = first(live()?.places.values() ?? [], SCHEMA_SAMPLE);
      const [words, ...others] = places.map((place) => handoffOf(place[0]!.element));
      // Words that differ from row to row hold the rows' own text.
      return others.every((other) => other === words) ? words : DEFAULT_HANDOFF;
    },
    get description() {
      if (described.version !== page.version && live()) {
        const { element, description } = sampleOf(now());
        // Descriptions that differ from row to row hold the rows' own text.
        const text = inRows
          ? family.descriptions.size === 1 && description
          : describeElement(element, page);
        described = { version: page.version, text: squeeze(text || id.replace(/[._-]+/g, ' ')) };
      }
      return masked(described.text);
    },
    schema(record, allows = () => false) {
      const places = record
        ? [now().places.get(record) ?? []]
        : first(now().places.values(), SCHEMA_SAMPLE);
      const elements = places.flatMap((place) => place[0]?.element ?? []);
      return schemas[record ? 'row' : 'shared'](elements, allows);
    },
    hasControls(record) {
      const element = peek(record);
      return !!element && !!(formOf(element) ?? (!handoffOf(element) && loneDriverOf(element)));
    },
    values(allows) {
      const element = peek();
      const form = element && matches(element, SHOWS_VALUES) && formAt(element);
      return form ? currentValues(form, { page, allows }) : undefined;
    },
    watchPerson(record) {
      const found = locate(live(), record);
      if (typeof found === 'string' && /stylesheet|modal/.test(found)) report(outOfReach(found));
      const find = (element = peek()): Place | undefined => {
        const form = element && formUsedBy(element, page);
        return form ?? (element && { element, controls: loneDriverOf(element) ? [element] : [] });
      };
      return watchPerson(page, inRows ? undefined : find);
    },
    availability(record): Availability {
      if (question && !isShown(question)) question = undefined;
      if (question) return { available: false, reason: 'a dialog that it opened is still open' };
      const found = inRows && !record && live() ? sampleOf(now()) : locate(live(), record);
      return typeof found === 'string' ? { available: false, reason: found } : true;
    },
    prepare(input, record, allows) {
      const site = siteOf(record);
      const planned = plan(site.element, site.row, input, policyOf(now()), { page, allows });
      return { ...planned.proposal, steps: [toStep(site, planned, { expect: expectOf(now()) })] };
    },
  };
}
