import type { Declarations } from './declarations.js';
import { toDifference, type Difference } from './evidence.js';
import type { Heard, HeardLoad } from './heard.js';
import { comparePictures, concealed, takePicture, type Picture } from './picture.js';
import type { Position } from './position.js';
import type { Receipt } from './receipt.js';
import type { Allows } from './session.js';
import { judge, type Terms, type Verdict } from './verdict.js';
import { withWindowRows } from './window-rows.js';
import { heardWhole } from './witnesses/changes.js';

/** What a call takes along when it loads a page, so that the new page can finish it. Plain JSON. */
export interface Departure {
  readonly action: Receipt['action'];
  readonly record?: string;
  readonly terms: Terms;
  readonly heard: readonly Heard[];
  readonly picture: Picture;
  readonly position?: Position;
}

/** How a page came to be loaded, as it can tell of itself. */
export type Arrival = Pick<HeardLoad, 'end' | 'status' | 'redirected'> & {
  readonly asksForPassword?: boolean;
  /** Its surface exposes nothing, so nothing that it says may be passed on. */
  readonly isClosed?: boolean;
};

/** A scope cannot be stored, so across a load only what every session may see is compared. */
export const unrestricted: Allows = () => false;

/** What still holds of a fact once its page has gone. */
function afterLeaving(fact: Heard, load: Partial<HeardLoad>): Heard | [] {
  switch (fact.witness) {
    case 'page load':
      return { ...fact, ...load };
    case 'request':
      if (fact.role !== 'decides') return [];
      return fact.end === 'open' ? { ...fact, end: 'lost' } : fact;
    case 'app':
    case 'beacon':
    case 'error':
    case 'handoff':
    case 'native dialog':
    case 'undo':
      return fact;
    case 'feedback':
      return fact.field ? [] : { ...fact, passing: true };
    default:
      return [];
  }
}

/** Judges a call on the page that it loaded. */
export function judgeArrival(
  page: Declarations,
  { action, record, terms, heard: before, picture }: Departure,
  { asksForPassword, isClosed, ...arrival }: Arrival,
): { heard: Heard[]; verdict: Verdict; difference?: Difference } {
  if (arrival.end !== 'arrived') {
    const heard = before.flatMap((fact) => afterLeaving(fact, arrival));
    return { heard, verdict: judge(heard, terms) };
  }
  const now = takePicture(page, unrestricted);
  const seen = comparePictures(picture, now);
  // A page that refuses a form may leave its list out, or draw the old values again.
  const showsSave = seen.rows.some(
    ({ list, id, before: was, after: is }) =>
      [picture, now].every(({ lists }) => lists.includes(list)) && (!was || (!is && id === record)),
  );
  const posted = before.some((fact) => fact.witness === 'page load' && fact.role === 'decides');
  let shows: HeardLoad['shows'];
  if (page.resolve(action.id)) {
    if (!arrival.redirected && !showsSave) shows = 'the same form';
  } else if (asksForPassword && (posted || arrival.redirected)) shows = 'a sign-in form';

  const delta = isClosed ? concealed(seen) : seen;
  const heard = [
    ...before.flatMap((fact) => afterLeaving(fact, { ...arrival, shows })),
    ...delta.after.feedback.map(({ severity, message, field }): Heard => {
      const passing = picture.snapshot.feedback.some((old) => old.message === message);
      return { witness: 'feedback', severity, message, field, passing };
    }),
    ...heardWhole(delta),
  ];
  const told = terms.read
    ? withWindowRows(delta, page, unrestricted, { isSearch: terms.fills })
    : delta;
  return { heard, verdict: judge(heard, terms), difference: toDifference(told) };
}
