import type { ExpectedChange } from './action.js';
import type { CoreCode } from './call-error.js';
import type { ChangeKind, Heard, HeardChange, HeardLoad, HeardRequest } from './heard.js';
import type { Basis } from './receipt.js';
import { sentence } from './testimony.js';

/** What the author declared of a step. */
export interface Terms {
  /** A handler in script, whose own promise is its outcome. Else the step is a gesture. */
  readonly handler?: boolean;
  readonly read?: boolean;
  /** It puts values in controls, and does not only click. */
  readonly fills?: boolean;
  /** It ends by pressing a submit button, so what is sent before that is not the save. */
  readonly submits?: boolean;
  readonly expect?: ExpectedChange | 'none';
  /** The step is a save to a server, so no change of the page proves it. */
  readonly request?: boolean;
  /** Another step follows, which this one must bring into view. */
  readonly leads?: boolean;
  /** The person finishes it, and is asked to in these words. */
  readonly handoff?: string;
}

export type Verdict = (
  | {
      readonly status: 'done';
      readonly basis: Basis;
      readonly warning?: string;
      /** What the agent must be told besides, such as a download. */
      readonly notes?: readonly Heard[];
    }
  | { readonly status: 'failed' | 'unknown'; readonly code: string; readonly message: string }
) & {
  readonly restsOn: readonly Heard[];
  /** Present while more may still be heard. It names the wait after which this verdict stands. */
  readonly patience?: Patience;
};

export type Patience = 'quiet' | 'expected' | 'late';

type Http = HeardRequest | HeardLoad;
type Fate = 'open' | 'accepted' | 'refused' | 'lost';
type Of<Name> = Extract<Heard, { witness: Name }>;

/** What was heard, sorted for the rules. */
interface Case extends Terms {
  readonly heard: readonly Heard[];
  readonly of: <Name extends Heard['witness']>(witness: Name) => Of<Name>[];
  readonly change: HeardChange;
  readonly writes: readonly Http[];
  readonly reads: readonly Http[];
  /** The server or the app has said that it worked. */
  readonly vouched: readonly Heard[];
  /** The page's own success feedback. */
  readonly praise: readonly Heard[];
  /** The step that follows has appeared. */
  readonly hasLed: boolean;
}

const RECORDS: readonly ChangeKind[] = ['added', 'removed', 'updated'];
const DATA: readonly ChangeKind[] = [...RECORDS, 'reordered', 'state', 'path'];
const NO_CHANGE: HeardChange = { witness: 'change', own: [], all: [] };

export const THREW = "The page's code threw an error, which its author can read on the page.";

const some = (kinds: readonly ChangeKind[], wanted: readonly ChangeKind[]): boolean =>
  kinds.some((kind) => wanted.includes(kind));

const meets = (kinds: readonly ChangeKind[], expect: ExpectedChange): boolean =>
  some(kinds, expect === 'changed' ? DATA : [expect]);

function fateOf(fact: Http): Fate {
  const { end, status = 0 } = fact;
  if (end === 'open' || end === 'stayed') return 'open';
  if (end !== 'answered' && end !== 'arrived') return 'lost';
  // After a redirect the status is the next page's, and not the save's.
  if (fact.redirected && fact.role === 'decides' && status >= 400) return 'lost';
  // A gateway's 502 to 504 says nothing of what the server behind it did.
  if (status >= 400) return status <= 500 ? 'refused' : 'lost';
  return status || fact.redirected || fact.role === 'read' ? 'accepted' : 'lost';
}

export const isSave = (fact: Heard): fact is Http => 'role' in fact && fact.role === 'decides';

const isEarly = (fact: Heard): boolean => 'early' in fact && !!fact.early;

const having = (facts: readonly Http[], fate: Fate): Http[] =>
  facts.filter((fact) => fateOf(fact) === fate);

function failed(code: CoreCode, restsOn: readonly Heard[], message?: string): Verdict {
  return { status: 'failed', code, message: message ?? `${sentence(restsOn)}.`, restsOn };
}

function unknown(code: CoreCode, restsOn: readonly Heard[], patience?: Patience): Verdict {
  const seen = restsOn.length ? sentence(restsOn) : 'The page showed no outcome';
  return { status: 'unknown', code, message: `${seen}.`, restsOn, patience };
}

/**
 * A sign of failure fails the step, unless the server or the app reported success: then it is
 * unknown.
 */
function unlessVouched({ vouched }: Case, code: CoreCode, fact: Heard, message?: string): Verdict {
  return vouched.length ? unknown(code, [...vouched, fact]) : failed(code, [fact], message);
}

function stillOpen({ of, writes }: Case): Verdict | undefined {
  const open = [...having(writes, 'open'), ...of('app').filter(({ end }) => end === 'open')];
  return open.length ? unknown('NO_OUTCOME', open) : undefined;
}

/** An app that has given up says so, or takes its change back. */
function mayRetry({ of, writes, change }: Case): Verdict | undefined {
  const gaveUp = of('feedback').length || change.takenBack || of('app').length;
  const waits = of('retry').length && !gaveUp && having(writes, 'accepted').length < writes.length;
  return waits ? unknown('REQUEST_FAILED', [...writes, ...of('retry')], 'late') : undefined;
}

function lostOrSplit({ writes }: Case): Verdict | undefined {
  const fates = new Set(writes.map(fateOf));
  return fates.has('lost') || fates.size > 1 ? unknown('REQUEST_FAILED', writes) : undefined;
}

/**
 * This rule precedes `pageObjects`, since a request that we stopped makes the page complain too.
 */
function sentOtherValue(facts: Case): Verdict | undefined {
  const fact = facts.of('control').find(({ is }) => is === 'altered' || is === 'stopped');
  if (fact?.is !== 'stopped') return fact && unknown('VALUE_REJECTED', [fact]);
  return unlessVouched(facts, 'VALUE_REJECTED', fact, `${fact.message} It was stopped.`);
}

function appRefused({ of }: Case): Verdict | undefined {
  const fact = of('app').find(({ error }) => error);
  return fact && { status: 'failed', ...fact.error!, restsOn: [fact] };
}

function serverRefused({ writes }: Case): Verdict | undefined {
  return having(writes, 'refused').length ? failed('REQUEST_FAILED', writes) : undefined;
}

function threw(facts: Case): Verdict | undefined {
  const fact = facts.of('app').find(({ end }) => end === 'rejected') ?? facts.of('error')[0];
  return fact && unlessVouched(facts, 'EXECUTION_FAILED', fact, THREW);
}

function pageObjects(facts: Case): Verdict | undefined {
  const { of, change, handler, fills, reads, vouched, hasLed } = facts;
  // A dialog may well warn of what it is about to do.
  if (hasLed && !fills) return undefined;
  if (handler && (some(change.own, DATA) || of('expectation')[0]?.met)) return undefined;
  // A form that was reset after its save, or has just opened, may flag its empty fields.
  const movedOn =
    hasLed || some(change.own, [...RECORDS, 'path']) || (!fills && change.own.includes('offered'));
  const errors = of('feedback').filter(
    ({ severity, blank }) => severity === 'error' && !(blank && movedOn),
  );
  // Beside an accepted save, an error may be about a reset form, or a list that failed to reload.
  const readFailed = reads.some((one) => fateOf(one) !== 'accepted');
  const isClear = ({ field, blank, passing }: Of<'feedback'>): boolean =>
    handler || !vouched.length || !(field ? blank : passing || readFailed);
  const error = errors.find((one) => one.field && isClear(one)) ?? errors.find(isClear);
  if (error?.field) {
    return failed('VALUE_REJECTED', [error], `The page refused ${error.field}: ${error.message}`);
  }
  if (error) return failed('PAGE_REFUSED', [error], `The page refused: ${error.message}`);
  if (errors[0]) return unknown('NO_OUTCOME', [...vouched, errors[0]]);
  // Feedback whose kind was misspelt may be an error.
  const unclear = of('feedback').filter(({ severity }) => severity === 'warning');
  return unclear.length && !handler ? unknown('NO_OUTCOME', unclear) : undefined;
}

function declined(facts: Case): Verdict | undefined {
  const fact = facts.of('native dialog').find((dialog) => dialog.declined);
  return fact && unlessVouched(facts, 'PERMISSION_DENIED', fact);
}

function leadsOn(facts: Case): Verdict | undefined {
  const { of, leads, hasLed, vouched, praise, change, reads } = facts;
  if (!leads) return undefined;
  const next = of('next step');
  if (hasLed) {
    // What it opened may still hold the last record, in place of the one that did not load.
    const isUnloaded = reads.length && !vouched.length && !having(reads, 'accepted').length;
    if (isUnloaded) return failed('REQUEST_FAILED', reads);
    const done: Verdict = { status: 'done', basis: 'page', restsOn: next };
    return (vouched.length ? undefined : saveIsToCome(facts)) ?? done;
  }
  // An app may skip its own question, and act at once.
  const changesRecords = some(change.own, RECORDS) && !change.own.includes('path');
  const effects = [
    ...vouched,
    ...praise,
    ...of('undo'),
    ...of('beacon'),
    ...of('work').filter(({ kind }) => kind !== 'hidden tab'),
    ...(changesRecords ? [change] : []),
  ];
  const restsOn = [...next, ...effects, ...of('page load')];
  const isFinal = next.some(({ is }) => is === 'interrupted' || is === 'displaced');
  return {
    status: effects.length ? 'unknown' : 'failed',
    code: 'STEP_FAILED',
    message: next.length ? `${sentence(restsOn)}.` : 'The page was left before this step.',
    restsOn,
    patience: isFinal ? undefined : 'expected',
  };
}

function takenBack(facts: Case): Verdict | undefined {
  const { change, read } = facts;
  return change.takenBack && !read ? unlessVouched(facts, 'PAGE_REFUSED', change) : undefined;
}

function handlerEnded({ of, handler, expect, change, vouched }: Case): Verdict | undefined {
  if (!handler) return undefined;
  const [check] = of('expectation');
  const done: Verdict = { status: 'done', basis: 'app', restsOn: vouched };
  if (!check && (!expect || expect === 'none')) {
    const shown = expect || some(change.own, [...DATA, 'offered']) || of('feedback').length;
    const patience = change.own.includes('disabled') ? 'expected' : 'quiet';
    return shown ? done : { ...done, patience };
  }
  if (check ? check.met : meets(change.own, expect as ExpectedChange)) return done;
  const unmet: Heard = check ?? { witness: 'expectation', met: false };
  const [slow] = of('work');
  const verdict = slow
    ? unknown(slow.kind === 'busy' ? 'NO_OUTCOME' : 'EXPECTATION_FAILED', [unmet, slow])
    : failed('EXPECTATION_FAILED', [unmet], check ? undefined : `Nothing was ${expect} in time.`);
  return { ...verdict, patience: 'expected' };
}

function asksThePerson({ of, change, read, expect, vouched }: Case): Verdict | undefined {
  if (read || expect === 'none' || some(change.own, [...RECORDS, 'path'])) return undefined;
  // After a save, a dialog with one button only tells of it.
  const dialog = of('dialog').find(({ buttons }) => !vouched.length || buttons > 1);
  return dialog && unknown('NO_OUTCOME', [...vouched, dialog]);
}

/** Servers also answer 200 with a form that they refused, and redirect a stale session. */
function doubtfulPage({ of, read, praise }: Case): Verdict | undefined {
  const load = of('page load').find(({ shows, role }) =>
    shows === 'a sign-in form' ? !read : shows && role === 'decides',
  );
  return load && !praise.length ? unknown('NO_OUTCOME', [load]) : undefined;
}

/** A form whose script has not loaded yet only reloads its page. A search changes the list too. */
function onlyReloaded({ of, read, praise, vouched, change }: Case): Verdict | undefined {
  if (read || praise.length || vouched.length || some(change.own, RECORDS)) return undefined;
  const load = of('page load').find(({ shows, unhandled }) => shows && unhandled);
  if (!load) return undefined;
  const message = `No script handled the form. ${sentence([load])}.`;
  return { status: 'unknown', code: 'NO_OUTCOME', message, restsOn: [load] };
}

function waitsBehindUndo({ of, read, expect, vouched }: Case): Verdict | undefined {
  const undo = of('undo').find(({ end }) => end !== 'gone');
  // What was sent during the typing is not the save that the notice holds back.
  if (!undo || !vouched.every(isEarly) || read || expect === 'none') return undefined;
  return unknown('NO_OUTCOME', [undo], undo.end === 'open' ? 'late' : 'quiet');
}

function onlyDrafted({ vouched, submits, request, change, praise }: Case): Verdict | undefined {
  if (!submits || request || !vouched.length || !vouched.every(isEarly)) return undefined;
  if (praise.length || some(change.own, [...RECORDS, 'path'])) return undefined;
  const message = `${sentence(vouched)} while the form was filled, but submitting it showed no outcome.`;
  return { status: 'unknown', code: 'NO_OUTCOME', message, restsOn: vouched, patience: 'quiet' };
}

function vouchedFor({ of, vouched, change, expect, praise }: Case): Verdict | undefined {
  if (!vouched.length) return undefined;
  const faulty = of('control').find(({ is }) => is === 'unset');
  if (faulty) return unknown('NO_OUTCOME', [...vouched, faulty], 'quiet');
  // A framework does not draw an error again, so a second refusal with status 200 changes nothing.
  const standing = of('control').find(({ is }) => is === 'invalid' || is === 'faulted');
  const showsSave = of('app').length || praise.length || some(change.all, DATA);
  if (standing && !showsSave) return unknown('NO_OUTCOME', [...vouched, standing], 'quiet');
  const basis = of('app').length ? 'app' : 'server';
  const done: Verdict = { status: 'done', basis, restsOn: vouched };
  if (!expect || expect === 'none' || meets(change.all, expect) || of('page load').length) {
    return done;
  }
  // An alert in place of the expected change may be a refusal that came with status 200.
  const alerts = of('feedback').filter(({ severity }) => severity === 'info');
  return alerts.length && !some(change.own, DATA)
    ? unknown('NO_OUTCOME', [...vouched, { witness: 'expectation', met: false }], 'expected')
    : { ...done, warning: `It was accepted, but nothing was ${expect}.`, patience: 'expected' };
}

function saveIsToCome({ of, request, heard }: Case): Verdict | undefined {
  // A control that had its value already was not touched.
  if (!request || of('control').some(({ is }) => is === 'held' || is === 'unsaved'))
    return undefined;
  const message = 'The request that saves this was not sent in time.';
  return { status: 'unknown', code: 'NO_OUTCOME', message, restsOn: heard, patience: 'late' };
}

function leftUnfinished({ of, reads, read }: Case): Verdict | undefined {
  const blocked = of('tab').find(({ end }) => end === 'blocked');
  if (blocked) return failed('PAGE_REFUSED', [blocked]);
  const open = [
    ...having(reads, 'open'),
    ...of('work').filter(({ kind }) => kind !== 'hidden tab'),
    ...of('tab').filter(({ end }) => end !== 'opened'),
  ];
  if (open.length) return unknown('NO_OUTCOME', open);
  // One read that fails among others is a missing avatar, and not the step's failure.
  const loads = reads.filter(({ witness }) => witness === 'page load');
  const main = (loads.length ? loads : reads).filter(({ end }) => end !== 'elsewhere');
  if (!main.length || having(main, 'accepted').length) return undefined;
  const refused = having(main, 'refused').length === main.length && (read || loads.length);
  return refused ? failed('REQUEST_FAILED', main) : unknown('REQUEST_FAILED', main);
}

function pageShowsIt({ of, change, expect, read, reads, praise }: Case): Verdict | undefined {
  const control = (is: string): Of<'control'> | undefined =>
    of('control').find((fact) => fact.is === is);
  const unset = control('unset');
  if (unset) return { ...failed('VALUE_REJECTED', [unset], unset.message), patience: 'quiet' };

  const unsaved = control('unsaved');
  if (unsaved) return unknown('NO_OUTCOME', [unsaved]);

  // A save behind Undo may leave a moment after its notice has.
  const patience = of('undo').length ? 'quiet' : undefined;
  const done = (restsOn: readonly Heard[], wait: Patience | undefined = patience): Verdict => ({
    status: 'done',
    basis: 'page',
    restsOn,
    patience: wait,
  });
  const away = [...of('page load'), ...of('download'), ...of('tab')];
  if (away.length || expect === 'none') return done(away);
  if (expect ? meets(change.own, expect) : some(change.own, [...DATA, 'offered'])) {
    // A route's view may be still to come, behind a transition or a module that is loading.
    const isBare =
      change.own.includes('path') && !some(change.own, ['added', 'offered']) && !reads.length;
    if (!isBare) return done([change]);
    return done([change], some(change.own, ['removed', 'withdrawn']) ? 'expected' : 'quiet');
  }
  if (praise.length && !expect) return done(praise);

  const invalid = control('invalid');
  const wait = expect || control('disabled') ? 'expected' : 'quiet';
  if (invalid) return { ...failed('VALUE_REJECTED', [invalid], invalid.message), patience: wait };
  const held = control('held');
  if (held) return done([held]);
  if (read && reads.length) return { status: 'done', basis: 'server', restsOn: reads };
  const closed = !expect && change.own.includes('withdrawn') && !control('disabled');
  return closed ? done([change], 'quiet') : undefined;
}

/** What happened beside the page, which no evidence shows. */
function notesOf({ of, reads }: Case): Heard[] {
  const unfinished = reads.filter((read) => fateOf(read) !== 'accepted');
  const held = of('control').filter(({ is }) => is === 'held');
  return [...of('download'), ...of('tab'), ...of('handoff'), ...unfinished, ...held];
}

/** Beside work that cannot be traced, a change may await its save, and a request be a poll's. */
function unlessUnheard({ of, read, request, expect }: Case, verdict: Verdict): Verdict {
  const doubt = of('earlier script');
  const { status, restsOn } = verdict;
  if (!doubt.length || read || request || expect === 'none' || status === 'unknown') return verdict;
  const isPresumed = ({ witness }: Heard): boolean =>
    witness === 'change' || witness === 'request' || (witness === 'feedback' && status === 'done');
  return restsOn.every(isPresumed)
    ? unknown('NO_OUTCOME', [...restsOn, ...doubt], verdict.patience)
    : verdict;
}

/** In order: doubt about the server comes before what the page says, and failure before success. */
const RULES = [
  stillOpen,
  mayRetry,
  lostOrSplit,
  sentOtherValue,
  appRefused,
  serverRefused,
  pageObjects,
  threw,
  declined,
  leadsOn,
  takenBack,
  handlerEnded,
  asksThePerson,
  doubtfulPage,
  onlyReloaded,
  waitsBehindUndo,
  onlyDrafted,
  vouchedFor,
  saveIsToCome,
  leftUnfinished,
  pageShowsIt,
];

/** Whether a save has left that the server did not refuse. */
export function mayHaveSaved(heard: readonly Heard[]): boolean {
  return heard.some((fact) =>
    fact.witness === 'handoff'
      ? fact.is === 'bypassed'
      : isSave(fact) && fateOf(fact) !== 'refused',
  );
}

/** The verdict on one step, were nothing more to be heard. */
export function judge(heard: readonly Heard[], terms: Terms): Verdict {
  const byWitness = new Map<Heard['witness'], Heard[]>();
  for (const fact of heard) {
    if (!byWitness.get(fact.witness)?.push(fact)) byWitness.set(fact.witness, [fact]);
  }
  const of = <Name extends Heard['witness']>(witness: Name): Of<Name>[] =>
    (byWitness.get(witness) ?? []) as Of<Name>[];
  const http = [...of('request'), ...of('page load')];
  const writes = http.filter(isSave);
  const facts: Case = {
    ...terms,
    heard,
    of,
    change: of('change')[0] ?? NO_CHANGE,
    writes,
    reads: http.filter(({ role }) => role === 'read'),
    vouched: [...of('app').filter(({ end }) => end === 'resolved'), ...having(writes, 'accepted')],
    praise: of('feedback').filter(({ severity }) => severity === 'success'),
    hasLed: of('next step').some(({ is }) => is === 'shown'),
  };
  for (const rule of RULES) {
    const ruled = rule(facts);
    const verdict = ruled && unlessUnheard(facts, ruled);
    if (verdict) return verdict.status === 'done' ? { ...verdict, notes: notesOf(facts) } : verdict;
  }
  const slow = terms.expect || of('control').length;
  return unknown('NO_OUTCOME', heard, slow ? 'expected' : 'quiet');
}
