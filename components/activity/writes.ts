import { clipShown, clipText } from '../../src/core/clip.js';
import type { Declarations } from '../../src/core/declarations.js';
import type { Execution, Receipt } from '../../src/core/receipt.js';
import { fingerprint } from '../../src/outcomes/record.js';
import { classify } from '../../src/protocol/classify.js';
import type { Write } from '../../src/surface/options.js';
import type { SurfaceElement } from '../surface/host.js';
import { causeOf } from './cause.js';
import { changesOf, formChanges, TEXT_CHARS } from './changes.js';
import type { Entry } from './entry.js';
import { servedDigest, takeFootprint } from './footprint.js';
import { log } from './log.js';
import { appOf } from './user.js';

// Turns a surface's writes into entries of the log.

const digestOf = (outcomeId: string): string => fingerprint(outcomeId, 'null');

function targetsOf({ record, records, offer }: Write): string[] {
  const named = offer?.args?.record;
  const ids = records ?? [
    record ?? (/string|number/.test(typeof named) ? `${named as string}` : ''),
  ];
  return ids.filter(Boolean);
}

function outcomeOf(execution: Execution): Pick<Entry, 'outcome' | 'message'> {
  const { status, code } = classify({ ok: true, result: execution });
  const outcome = status as Entry['outcome'];
  if (!('error' in execution) || outcome === 'unknown') return { outcome };
  if (code === 'APPROVAL_EXPIRED') return { outcome: 'expired' };
  if (execution.approval && /^(PERMISSION_DENIED|PERSON_EDITING)$/.test(code!)) {
    return { outcome: 'denied' };
  }
  return { outcome, message: causeOf(execution.error) };
}

function endingOf(execution: Execution, entry: Entry): Partial<Entry> {
  const { outcome, message } = outcomeOf(execution);
  // An unknown outcome may yet be corrected, and needs the form's values then.
  const form = outcome === 'unknown' ? entry.form : [];
  return { outcome, message, form, ...changesOf(execution, entry) };
}

/** The footprint on the page is taken at once, before the next write has its turn. */
async function offerUndo(
  id: string,
  page: Declarations,
  write: Write,
  { result, evidence }: Execution & { result: Receipt },
): Promise<void> {
  const rows = evidence?.rows.map((row) => [row.list, row.id] as const) ?? [];
  const targets = targetsOf(write);
  let footprint = takeFootprint(page, rows, targets, result.changed?.state?.changed ?? []);
  if (!footprint.rows.length && targets.length && page.serverLists().length) {
    footprint = { ...footprint, served: await servedDigest(page, targets) };
    // With no digest, a later change to the record would go unnoticed, so offer no Undo.
    if (!footprint.served) return;
  }
  log.update(id, { undo: { result: write.data, footprint } });
}

/** The id of each write's entry, and the write's offer when that entry was made. */
const begun = new WeakMap<Write, { readonly id: string; readonly offer: Write['offer'] }>();

function begin(surface: SurfaceElement, write: Write): void {
  const { session, capability, offer, ids } = write;
  const id = log.add({
    app: appOf(surface),
    user: log.follow(surface) ?? undefined,
    call: digestOf(ids[0]!),
    agent: session && clipText(session.agentName || session.agentId, TEXT_CHARS),
    capability,
    description: clipShown(offer?.preview ?? offer?.description ?? capability, 500),
    targets: targetsOf(write).map((target) => clipText(target, TEXT_CHARS)),
    outcome: 'running',
    records: [],
    more: 0,
    values: [],
    form: formChanges(offer),
  });
  begun.set(write, { id, offer });
}

/** Notes that a write has started or, with its `execution`, how it ended. */
export function logWrite(
  surface: SurfaceElement,
  page: Declarations,
  write: Write,
  execution?: Execution,
): string | undefined {
  if (write.erased) return undefined;
  if (!begun.has(write)) begin(surface, write);
  const { id, offer } = begun.get(write)!;
  const entry = execution && log.find(id);
  if (!entry) return id;
  // The offer differs if filling changed more values, and the person was asked again.
  const form = offer === write.offer ? entry.form : formChanges(write.offer);
  log.update(id, endingOf(execution, { ...entry, form }));
  if ('result' in execution && page.binding(write.capability)?.undo) {
    // A list that cannot be read leaves the entry with no Undo.
    offerUndo(id, page, write, execution).catch(() => {});
  }
  return id;
}

/** Notes how a write ended that began on the previous page and loaded this one. */
export function logArrival(outcomeId: string, execution: Execution): string | undefined {
  const entry = log.all().find(({ call }) => call === digestOf(outcomeId));
  if (entry) log.update(entry.id, endingOf(execution, entry));
  return entry?.id;
}
