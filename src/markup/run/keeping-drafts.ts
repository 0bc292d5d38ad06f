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
  operation.onStop(() => refocus(true));
  try {
    await gestures();
  } catch (error) {
    // A page that saves as it changes would save the old values too.
    if (!operation.saves().length) await undo();
    throw error;
  }
  // A framework clears its form in its next render, and only then can a draft go back.
  if (drafts?.any) {
    await nextTask();
    operation.disowned(() => drafts.restore());
  }
  refocus();
  operation.tidies.push(async ({ status }) => {
    if (status === 'failed' && !operation.saves().some(({ early }) => early)) await undo();
    else if (drafts?.any) operation.disowned(() => drafts.restore(true));
    refocus(true);
  });
}
