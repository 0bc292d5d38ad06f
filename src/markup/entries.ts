import { withhold } from '../core/withheld.js';
import { matches, viewOf } from './dom.js';
import { contentOf, personAt } from './person.js';

const CHOICES = 'select,[type=checkbox i],[type=radio i],[type=range i]';

/** What the person has left in each control during a handoff. */
const left = new WeakMap<Element, string>();

/** Whether a control holds what the person entered in a handoff, or has typed on to that since. */
export const holdsEntry = (control: Element): boolean =>
  left.has(control) &&
  [left.get(control), personAt(viewOf(control)).edits.get(control)?.value].includes(
    contentOf(control),
  );

/** Keeps what the person enters during one handoff from agents. */
export class Entries {
  /** The text that is being typed in each place. The next key replaces it. */
  readonly #drafts = new Map<unknown, () => void>();
  readonly #latest = new Map<unknown, string>();

  note(controls: readonly Element[]): void {
    for (const control of controls) left.set(control, contentOf(control));
    const typed = controls.filter((control) => !matches(control, CHOICES));
    for (const control of typed) {
      const { files } = control as HTMLInputElement;
      for (const { name } of files ?? []) this.#draft(name, name);
      if (!files) this.#draft(control, contentOf(control));
    }
    // A code may be spread over one box for each character.
    const characters = typed.map(contentOf).filter(({ length }) => length === 1);
    this.#draft(this, characters.join(''));
  }

  /** What has been noted may have been sent, so it stays withheld when they type something else. */
  keep(): void {
    this.#drafts.clear();
  }

  #draft(place: unknown, text: string): void {
    const last = this.#latest.get(place) ?? '';
    if (text === last) return;
    // Text that goes all at once was a whole try, as when the page empties its field.
    if (text.length < last.length - 1) this.#drafts.delete(place);
    this.#latest.set(place, text);
    const release = withhold(text);
    if (!release) return;
    this.#drafts.get(place)?.();
    this.#drafts.set(place, release);
  }
}
