import { clipText } from '../../src/core/clip.js';
import type { ActionError } from '../../src/core/receipt.js';

/** The advice for the agent that ends a failure's message. The person is shown only the cause. */
const ADVICE = / (The action had started|It may have taken effect): check the page.*$/s;

/** Why something that started has failed, if that would mean anything to the person. */
export function causeOf({ code, message, started, changed }: ActionError): string | undefined {
  const shown = changed?.feedback?.added.find(({ severity }) => severity === 'error')?.message;
  if (shown) return shown;
  return started && code !== 'EXECUTION_FAILED'
    ? clipText(message.replace(ADVICE, ''), 300)
    : undefined;
}
