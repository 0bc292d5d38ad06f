import type { RowChange } from '../../core/change.js';
import { changedKeys } from '../../core/script-list.js';
import type { Row } from '../declarations/records.js';
import type { Control } from '../drivers/driver.js';
import type { Field } from '../drivers/fields.js';
import { formOf } from '../schema/holder.js';
import type { Scene } from '../witnesses/scene.js';
import type { TimerWitness } from '../witnesses/timers.js';

/** Tells the changes that are only what a step put in a control, which prove no outcome. */
export class TypedValues {
  /** The fields that the step has put a value in, by name. */
  readonly fields = new Map<string, Field>();
  readonly #scene: Scene;
  readonly #row: Row | undefined;
  readonly #timers: TimerWitness;

  constructor(scene: Scene, row: Row | undefined, timers: TimerWitness) {
    this.#scene = scene;
    this.#row = row;
    this.#timers = timers;
  }

  roleOf({ list, id, before, after }: RowChange): 'own' | 'typed' | 'other' {
    const { page, terms } = this.#scene;
    const target = this.#row;
    const bringsRows = !before && (terms.read || terms.expect === 'added');
    if (target?.list.name === list && target.id !== id && !bringsRows) return 'other';
    if (!before || !after || !this.fields.size) return 'own';
    const row = [...page.lists.values()].find((one) => one.name === list && one.rows.has(id));
    const cells = row?.rows.get(id)![0]!.cells ?? [];
    const typed = (key: string): boolean =>
      cells.some(({ name, element }) => name === key && this.#wasFilled(element));
    return changedKeys(before, after).every(typed) ? 'typed' : 'own';
  }

  isState(key: string): boolean {
    return this.#scene.page.states.get(key)?.some((element) => this.#wasFilled(element)) ?? false;
  }

  #wasFilled(element: Element): boolean {
    return [...this.fields.values()].some(
      (field) => field.controls.includes(element as Control) && !this.#standsAlone(field),
    );
  }

  /**
   * A toggle or a choice that no form has yet to send is itself the app's state, and an app with
   * no server may have nothing else to show.
   */
  #standsAlone({ driver, controls }: Field): boolean {
    return (
      !driver.typed && !controls[0]!.form && !formOf(this.#scene.element) && !this.#timers.leftOne
    );
  }
}
