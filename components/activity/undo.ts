import { unheard } from '../../src/markup/witnesses/causes.js';
import type { SurfaceElement } from '../surface/host.js';
import type { Runtime } from '../surface/runtime.js';
import { causeOf } from './cause.js';
import type { Entry } from './entry.js';
import { isAsLeft, servedDigest } from './footprint.js';
import { log } from './log.js';

export type Undoer = SurfaceElement & { load(): Promise<Runtime> };
export type UndoRefusal = 'changedSince' | 'unavailable';

/** How long another tab may take to read from storage that an Undo has begun. */
const SPREAD_MS = 1000;

/** A later write may have changed what the page does not show of a record. */
function isOverwritten(entry: Entry, entries: readonly Entry[]): boolean {
  return entries.some(
    ({ id, outcome, undoing, targets, records }) =>
      id > entry.id &&
      (outcome === 'done' || outcome === 'unknown') &&
      undoing !== 'done' &&
      targets.some(
        (target) => entry.targets.includes(target) && !records.some((one) => one.id === target),
      ),
  );
}

/** Whether this tab is the first to undo the entry. An insecure page has no locks, and only storage. */
function claim(id: string): Promise<boolean> {
  return new Promise((resolve) => {
    const hold = (lock: Lock | null): Promise<void> => {
      resolve(!!lock);
      return new Promise((release) => unheard(() => setTimeout(release, SPREAD_MS)));
    };
    const asking = (navigator as Partial<Navigator>).locks?.request(
      `pling.undo:${id}`,
      { ifAvailable: true },
      hold,
    );
    (asking ?? Promise.reject()).catch(() => resolve(true));
  });
}

/** Takes an entry's call back, at most once. If the Undo did not start, gives the reason. */
export async function undoEntry(
  surface: Undoer,
  { id, capability, targets, undo }: Entry,
): Promise<UndoRefusal | undefined> {
  const runtime = await surface.load().catch(() => undefined);
  let refusal: UndoRefusal = 'unavailable';

  async function mayRun(): Promise<boolean> {
    const served = undo?.footprint.served && (await servedDigest(runtime!.page, targets));
    if (undo?.footprint.served && !served) return false;
    // Read again: another tab may have undone it, or its user have left.
    const entries = log.of(surface);
    const entry = entries.find((one) => one.id === id);
    if (!entry?.undo) return false;
    const { footprint } = entry.undo;
    if (
      isOverwritten(entry, entries) ||
      served !== footprint.served ||
      !isAsLeft(runtime!.page, footprint)
    ) {
      refusal = 'changedSince';
      return false;
    }
    if (!(await claim(id))) return false;
    // Stored before it runs, so that neither a reload nor another tab can run it again.
    log.update(id, { undo: undefined, undoing: 'begun' });
    log.flush();
    return true;
  }

  const execution = await runtime?.undo(capability, undo?.result, mayRun);
  if (!execution) return refusal;
  log.update(
    id,
    'result' in execution
      ? { undoing: 'done' }
      : { undoing: 'failed', message: causeOf(execution.error) },
  );
  log.flush();
  return undefined;
}
