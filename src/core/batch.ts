import { coreError } from './call-error.js';
import { termsOf, toOffer } from './consent.js';
import { whyUnavailable, type Declarations } from './declarations.js';
import type { JsonObject } from './json.js';
import { unavailable } from './out-of-use.js';
import type { Allows } from './session.js';
import type { Binding, Prepared } from './source.js';
import { readied, type LaterStep, type PlannedStep, type PlanningContext } from './step.js';
import { strictestOfAll } from './strictness.js';
import { visibleLists } from './view.js';

export const MAX_BATCH = 100;

const POLL_MS = 30;

function whyNot(page: Declarations, id: string, record: string): string | undefined {
  page.sync();
  const binding = page.binding(id);
  return binding ? whyUnavailable(binding, record) : 'its record is gone';
}

/** Waits for a row behind a dialog that fades or a list that loads, and gives its action then. */
async function whenAvailable(
  page: Declarations,
  id: string,
  record: string,
  waitMs: number,
  context: PlanningContext,
): Promise<Binding> {
  const person = page.binding(id)?.watchPerson?.(record);
  try {
    await person?.whenPaused(() => context.signal);
  } finally {
    person?.stop();
  }
  for (const until = Date.now() + waitMs; ;) {
    await context.vouch();
    context.check();
    const reason = whyNot(page, id, record);
    if (reason === undefined) return page.binding(id)!;
    if (Date.now() > until) throw unavailable({ id: `${id}:${record}`, reason });
    await new Promise<void>((resolve) => setTimeout(resolve, POLL_MS));
  }
}

/** One row's steps. Earlier rows may have moved it or drawn it anew, so it is prepared again. */
function rowSteps(
  count: number,
  canGoOn: (() => boolean) | undefined,
  prepareAgain: (context: PlanningContext) => Promise<Prepared>,
): LaterStep[] {
  let steps: readonly PlannedStep[] = [];
  return Array.from({ length: count }, (_, at) => ({
    async ready(context) {
      if (!at) steps = (await prepareAgain(context)).steps;
      return readied(steps[at]!, context);
    },
    end: (status) => (steps[at] as LaterStep | undefined)?.end?.(status, canGoOn),
  }));
}

/** Works out a row action for each of several rows, as one proposal and one list of steps. */
export function prepareBatch(
  page: Declarations,
  binding: Binding,
  input: JsonObject,
  records: readonly string[],
  allows: Allows,
  waitMs: number,
): Prepared {
  const rows = records.map((record) => {
    const prepared = binding.prepare(input, record, allows);
    return { record, count: prepared.steps.length, offer: toOffer(binding, prepared) };
  });
  const offers = rows.map(({ offer }) => offer);
  const edits = [...new Set(offers.flatMap((offer) => offer.edits ?? []))];

  // Each row's fields are compared even with no prompt: where ids are positions, an id comes to
  // name another row as earlier rows leave.
  const shownOf = (record: string): string =>
    JSON.stringify(visibleLists(page, allows).flatMap((list) => list.get(record, allows) ?? []));

  const steps = rows.flatMap(({ record, count, offer }, at) => {
    const approved = termsOf(offer) + shownOf(record);
    const next = records[at + 1];
    const canGoOn = next ? () => whyNot(page, binding.id, next) === undefined : undefined;
    return rowSteps(count, canGoOn, async (context) => {
      const now = await whenAvailable(page, binding.id, record, waitMs, context);
      const prepared = now.prepare(input, record, allows);
      const terms = termsOf({ ...toOffer(now, prepared), description: offer.description });
      if (terms + shownOf(record) === approved && context.extendTo(prepared)) return prepared;
      throw coreError('APPROVAL_STALE', 'This row changed while it waited, so it was left alone.');
    });
  });

  return {
    ...strictestOfAll(offers),
    args: input,
    // Labels and captions are the same for every row. Old values are not, so they are left out.
    word: () =>
      new Map(
        [...(offers[0]!.word?.() ?? [])].map(([name, { label, choice }]) => [
          name,
          { label, choice },
        ]),
      ),
    targets: rows.map(({ record, offer: { target, args } }) => {
      // What a row's own form would send besides is shown with that row.
      const kept = Object.entries(args).filter(([name]) => !Object.hasOwn(input, name));
      return { ...target, id: record, fields: { ...target?.fields, ...Object.fromEntries(kept) } };
    }),
    edits: edits.length ? edits : undefined,
    hidden: Object.fromEntries(rows.map(({ record, offer }) => [record, offer.hidden])),
    place: offers.map(({ place }) => place),
    steps,
  };
}
