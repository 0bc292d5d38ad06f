import type { Declarations } from '../../src/core/declarations.js';
import type { Arrival } from '../../src/core/departure.js';
import { isObject } from '../../src/core/json.js';
import { nextTask } from '../../src/core/next-task.js';
import {
  allWithheld,
  forgetWithheld,
  restoreWithheld,
  type Withheld,
} from '../../src/core/withheld.js';
import { readArrival } from '../../src/markup/witnesses/page-load.js';
import { createStoredOutcomes } from '../../src/outcomes/indexed-db-store.js';
import { CallBook, type Crossing } from '../../src/surface/call-book.js';
import type { Shelf, UnansweredWrite } from '../../src/surface/unanswered.js';
import { readStored, removeStored, writeStored } from '../../src/transports/web-storage.js';
import { log } from '../activity/log.js';

// What a document keeps of its calls, and hands to the next one when it goes.

const UNANSWERED = 'pling.unanswered';
/** Holds the time of a sign-out until erasing is complete, so that the next page can finish it. */
const ERASING = 'pling.erasing';
const CROSSING = 'pling.crossing:';
/** How long a new page may take to be parsed. After that, the call that loaded it is unknown. */
const PARSE_MS = 10_000;

/** A damaged entry reads as absent. */
function readJson(area: 'localStorage' | 'sessionStorage', key: string): unknown {
  try {
    return JSON.parse(readStored(area, key) ?? 'null');
  } catch {
    return undefined;
  }
}

const isWrite = (item: unknown): item is UnansweredWrite =>
  isObject(item) && Array.isArray(item.ids);

/** In localStorage, since the retry may find the app in another tab. */
const shelf: Shelf = {
  read: () => [readJson('localStorage', UNANSWERED)].flat().filter(isWrite),
  write: (writes) =>
    writeStored('localStorage', UNANSWERED, writes.length ? JSON.stringify(writes) : undefined),
};

let book: CallBook | undefined;
/** The user of the call that loaded this page. */
let arrivedFor: string | undefined;

export function documentBook(): CallBook {
  if (book) return book;
  // Without IndexedDB (jsdom) there are no reloads to outlive either.
  book = new CallBook('indexedDB' in window ? createStoredOutcomes() : undefined, shelf);
  // Capturing, and added before any way in opens, so that it comes before they withdraw calls.
  addEventListener('pagehide', depart, true);
  const until = readStored('localStorage', ERASING);
  if (until) noteErased(until, book.record.erase(Number(until)));
  return book;
}

/** Leaves only keys and statuses of the calls that this origin has stored. */
export function eraseCalls(): void {
  const erasing = documentBook().erase();
  const until = String(Date.now());
  writeStored('localStorage', ERASING, until);
  noteErased(until, erasing);
  removeStored('sessionStorage', CROSSING);
  forgetWithheld();
  log.erase();
}

/** Another user may have signed in while a call loaded this page, which its outcome would quote. */
export function eraseUnlessArrivedFor(userId: string): void {
  if ((arrivedFor ?? userId) !== userId) eraseCalls();
  arrivedFor = undefined;
}

function noteErased(until: string, erasing: Promise<void>): void {
  const isLatest = (): boolean => readStored('localStorage', ERASING) === until;
  erasing.then(
    () => isLatest() && writeStored('localStorage', ERASING, undefined),
    // The next page tries again.
    () => {},
  );
}

function depart(): void {
  const crossing = book!.depart();
  if (!crossing) return;
  // The digests of what the person entered in a handoff. A short code can be worked out from its
  // digest, so they are stored only until the next page has read them.
  const withheld = crossing.departure.position?.handoff && allWithheld();
  const text = JSON.stringify({ ...crossing, leftAt: Date.now(), withheld });
  writeStored('sessionStorage', CROSSING + (crossing.app ?? ''), text);
}

function parsed(): Promise<boolean> {
  return new Promise((resolve) => {
    if (document.readyState !== 'loading') return resolve(true);
    document.addEventListener('DOMContentLoaded', () => resolve(true));
    setTimeout(resolve, PARSE_MS, false);
  });
}

/** Finishes the call that loaded this page, if one did. */
export function finishCrossing(
  app = '',
  page: Declarations,
  isClosed: () => boolean,
  onEnd: Parameters<CallBook['arrive']>[3],
): void {
  const stored = readJson('sessionStorage', CROSSING + app);
  if (!stored) return;
  writeStored('sessionStorage', CROSSING + app, undefined);
  const crossing = stored as Crossing & { leftAt: number; withheld?: Withheld };
  arrivedFor = crossing.userId;
  // If it is damaged this rejects, and its call reads as unknown.
  const arrival = async (): Promise<Arrival> => {
    if (crossing.withheld) restoreWithheld(crossing.withheld);
    const load = crossing.departure.heard.find((fact) => fact.witness === 'page load')!;
    if (!(await parsed())) return { end: 'missed' };
    await nextTask();
    await page.catchUp();
    return { ...readArrival(window, load, crossing.leftAt), isClosed: isClosed() };
  };
  documentBook().arrive(page, crossing, arrival(), onEnd);
}
