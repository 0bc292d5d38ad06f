import { nextTask } from '../../core/next-task.js';
import { keepFocus, type Drafts } from './drafts.js';
import type { Operation } from './operation.js';

/** Makes a step's gestures, and leaves the person's drafts and focus as they were. */
export async function keepingDrafts(
  operation: Operation,
  drafts: Drafts | undefined,
  gestures: () => unknown,
): Promise<void> {
  const refocus = keepFocus(operation.page.root);
  const undo = (): Promise<void> | undefined =>
    drafts && operation.disowned(() => drafts.undo().catch(() => {}));
  try {
    await gestures();
  } catch (error) {
    // A page that saves as it changes would send the old values after a save that may stand.
    if (!operation.isInDoubt) await undo();
    refocus(true);
    throw error;
  }
  // A framework clears its form in its next render, and only then can a draft go back.
  if (drafts?.any) {
    await nextTask();
    operation.disowned(() => drafts.restore());
  }
  refocus();
  operation.tidy = async ({ status }) => {
    if (status === 'failed' && !operation.savesAsFilled) await undo();
    else if (drafts?.any) operation.disowned(() => drafts.restore(true));
    refocus(true);
  };
}
