import type { Delta } from '../evidence.js';
import type { ChangeKind, HeardChange } from '../heard.js';
import { sameValue } from '../json.js';
import { changedKeys } from '../script-list.js';
import type { RowChange } from '../change.js';
import type { GestureWatch } from '../step.js';

/** One difference between the page now and before the call. */
interface Change {
  readonly kind: ChangeKind;
  /** Tells it from the others, for as long as it stands. */
  readonly key: string;
  readonly value?: unknown;
  readonly row?: RowChange;
  readonly stateKey?: string;
}

export const rowKey = ({ list, id }: RowChange): string => `row ${list}\0${id}`;

function changesIn({ before, after, rows, reordered }: Delta): Change[] {
  const changes: Change[] = rows.map((row) => ({
    kind: !row.before ? 'added' : row.after ? 'updated' : 'removed',
    key: rowKey(row),
    value: row.after,
    row,
  }));
  const add = (kind: ChangeKind, name: string, value?: unknown, stateKey?: string): unknown =>
    changes.push({ kind, key: `${kind} ${name}`, value, stateKey });
  if (reordered || (!rows.length && before.total !== after.total)) add('reordered', '');
  if (before.path !== after.path) add('path', '', after.path);
  for (const key of changedKeys(before.state, after.state)) {
    add('state', key, after.state[key], key);
  }
  for (const id of after.actions) if (!before.actions.includes(id)) add('offered', id);
  for (const id of before.actions) if (!after.actions.includes(id)) add('withdrawn', id);
  return changes;
}

const kindsOf = (changes: readonly Change[]): ChangeKind[] => [
  ...new Set(changes.map(({ kind }) => kind)),
];

/** For a handler, or a page that the call loaded, whatever changed is the call's. */
export function heardWhole(delta: Delta, ...more: ChangeKind[]): HeardChange[] {
  const kinds = [...kindsOf(changesIn(delta)), ...more];
  return kinds.length ? [{ witness: 'change', own: kinds, all: kinds }] : [];
}

/** Tells the changes that a gesture's work made from those of a feed, the person or our typing. */
export class ChangeWitness {
  readonly #gesture: GestureWatch;
  readonly #own = new Set<string>();
  #changes: Map<string, Change>;
  #shownRecord = false;

  /** `standing` is what earlier steps of the call changed. */
  constructor(gesture: GestureWatch, standing: Delta | undefined) {
    this.#gesture = gesture;
    this.#changes = new Map((standing ? changesIn(standing) : []).map((one) => [one.key, one]));
  }

  /** Whatever differs since the last look was made by the code that is running now. */
  look(delta: Delta, owned: boolean): void {
    const last = this.#changes;
    this.#changes = new Map(changesIn(delta).map((one) => [one.key, one]));
    for (const key of this.#own) if (!this.#changes.has(key)) this.#own.delete(key);
    if (!owned) return;
    for (const { key, value, row } of this.#changes.values()) {
      const isNew = !last.has(key) || !sameValue(last.get(key)!.value, value);
      if (isNew && (row || !this.#gesture.filling)) this.#own.add(key);
    }
    if (this.#gesture.saveEnded) return;
    const records = this.#counted().filter(({ row }) => row);
    // Several rows that leave together mean that the list is reloading, so they do not count.
    this.#shownRecord ||= records.length === 1 || records.some(({ kind }) => kind !== 'removed');
  }

  /** The keys of the changes that the step's work made. */
  get own(): ReadonlySet<string> {
    return this.#own;
  }

  heard(): HeardChange[] {
    const own = this.#counted();
    const all = [...this.#changes.values()].filter(
      ({ row }) => !row || this.#gesture.roleOf(row) !== 'other',
    );
    // A route change may have taken the record out of sight, with its change standing.
    const takenBack = this.#shownRecord && !own.some(({ row, kind }) => row || kind === 'path');
    return all.length || takenBack
      ? [{ witness: 'change', own: kindsOf(own), all: kindsOf(all), takenBack }]
      : [];
  }

  #counted(): Change[] {
    const gesture = this.#gesture;
    return [...this.#own]
      .map((key) => this.#changes.get(key)!)
      .filter(({ row, stateKey }) =>
        row ? gesture.roleOf(row) === 'own' : !(stateKey && gesture.isTyped(stateKey)),
      );
  }
}
