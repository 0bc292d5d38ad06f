import type { Witness } from '../../core/heard.js';
import { CONTROLS, findAll, isShown, matches } from '../dom.js';
import { DIALOG } from '../reach/modals.js';
import { appearances } from './appearances.js';
import type { Scene } from './scene.js';

export const BUTTON = 'button,[role=button i],input:is([type=button i],[type=submit i])';

export interface DialogWitness extends Witness {
  /** A dialog that the step opened, and that asks the person something. */
  question(): Element | undefined;
}

/** Hears the app's own dialogs. One with a declared form in it is the action's result. */
export function dialogWitness(scene: Scene): DialogWitness {
  // A closed one too, since a page may add it first and open it later.
  const appeared = appearances(scene, (element) => matches(element, `dialog,${DIALOG}`));
  const dialogs = new Set<Element>();
  const within = (dialog: Element, selector: string): Element[] =>
    findAll(dialog, (element) => matches(element, selector));

  const isForm = (dialog: Element): boolean =>
    !matches(dialog, '[role=alertdialog i]') &&
    within(dialog, '[data-pling-action]').length > 0 &&
    within(dialog, `:is(${CONTROLS}):not([type=hidden i]),[data-pling-name]`).length > 0;

  function question(): Element | undefined {
    for (const dialog of appeared()) dialogs.add(dialog);
    return [...dialogs].find((dialog) => isShown(dialog) && !isForm(dialog));
  }

  return {
    question,
    heard() {
      const dialog = question();
      return dialog
        ? [{ witness: 'dialog', buttons: within(dialog, BUTTON).filter(isShown).length }]
        : [];
    },
  };
}
