import type { Availability } from '../core/action.js';
import { coreError } from '../core/call-error.js';
import type { Diagnostic } from '../core/diagnostic.js';
import type { Binding } from '../core/source.js';
import type { Step } from '../core/step.js';
import type { Verdict } from '../core/verdict.js';
import { outOfReach, type Advice } from './declarations/advice.js';
import {
  KEYWORDS,
  keywordsOf,
  policyOf,
  sampleOf,
  strictest,
  type Declaration,
  type Family,
  type Policy,
} from './declarations/family.js';
import { first } from './declarations/multimap.js';
import type { PageIndex } from './declarations/page-index.js';
import { parseRequestPatterns, type RequestPattern } from './declarations/request-patterns.js';
import { declared, isShown, matches, tagOf } from './dom.js';
import { isFixed, loneDriverOf } from './drivers/widgets/widgets.js';
import { obstacle } from './reach/reach.js';
import { Operation } from './run/operation.js';
import { watchPerson } from './run/person-watch.js';
import { formUsedBy, plan } from './run/plan.js';
import type { Place } from './run/subject.js';
import { actionSchema } from './schema/action-schema.js';
import { describeElement } from './schema/description.js';
import { readForm, type Form } from './schema/form.js';
import { formOf } from './schema/holder.js';
import { currentValues } from './schema/values.js';
import { squeeze } from './text.js';

/** How many rows are compared to find the schema that a row action's rows share. */
const SCHEMA_SAMPLE = 3;
const SHOWS_VALUES = '[data-pling-values]:not([data-pling-values=false i])';

/** The declaration to operate, or why there is none. */
function locate(family: Family | undefined, record = ''): Declaration | string {
  const all = family?.places.get(record) ?? [];
  let reason: string | undefined;
  const usable = all.filter(({ element }) => {
    const found =
      obstacle(element) ??
      (tagOf(element) !== 'form' && isFixed(element) ? 'read-only' : undefined);
    reason ??= found;
    return !found;
  });
  if (usable.some(({ row }) => row !== usable[0]!.row)) return 'several rows have this id';
  return usable[0] ?? (reason ? `its control is ${reason}` : 'it has left the page');
}

/** What the surface lends to its bindings. */
export interface BindingHost {
  /** The requests that decide nothing. */
  ignored(): readonly RequestPattern[];
  onVerdict(id: string, verdict: Verdict): void;
  report(diagnostic: Diagnostic): void;
}

/** `live` gives the family under this id while it is fit to run. */
export function createBinding(
  id: string,
  page: PageIndex,
  live: () => Family | undefined,
  host: BindingHost,
): Binding {
  // A binding may be read once more after its markup has gone.
  let family = live()!;
  const now = (): Family => (family = live() ?? family);
  const formAt = (element: Element | undefined): Form | undefined =>
    element && formOf(element) && readForm(element, page);
  /** What any call to it may come to, by whichever of its form's buttons. */
  const policy = (): Policy =>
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
  const expect = (): (typeof KEYWORDS.expect)[number] | undefined => {
    const [word, ...others] = keywordsOf(now(), 'expect');
    return KEYWORDS.expect.find(
      (known) => known === word && others.every((other) => other === word),
    );
  };

  return {
    id,
    derived: true,
    rows: inRows ? rows : undefined,
    get effect() {
      return policy().effect;
    },
    get confirm() {
      return policy().confirm;
    },
    get expect() {
      return expect();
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
      return described.text;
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
      return !!element && !!(formOf(element) ?? loneDriverOf(element));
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
      const find = (): Declaration => {
        page.sync();
        const found = locate(live(), record);
        if (typeof found === 'string')
          throw coreError('ACTION_UNAVAILABLE', `${id} is unavailable: ${found}.`);
        return found;
      };
      const { element, row } = find();
      const planned = plan(element, row, input, policyOf(now()), { page, allows });
      const { proposal, fills, submits } = planned;
      const request = declared(element, 'request');
      const read = proposal.effect === 'read';
      const terms = { read, fills, submits, expect: expect(), request: request !== undefined };
      const run: Step['run'] = (context) => {
        // Half of a malformed list would be a guess at which requests decide.
        const { patterns, fault } = parseRequestPatterns(request ?? '');
        const operation = new Operation({
          page,
          element,
          row,
          terms,
          context,
          declared: fault ? [] : patterns,
          ignored: host.ignored(),
          find: () => find().element,
          peek: () => peek(record),
          report,
          onVerdict(verdict, dialog) {
            question = verdict.status === 'unknown' ? dialog : undefined;
            host.onVerdict(id, verdict);
          },
        });
        return planned.run(operation);
      };
      return { ...proposal, steps: [{ terms, run }] };
    },
  };
}
