/** The message, by which whoever follows the page's own channels can tell this one apart. */
export const NEXT_TASK = 'pling:next-task';

let channel: MessageChannel | undefined;
const waiting: (() => void)[] = [];

/** Resolves in a later task. Unlike timers and animation frames, hidden tabs do not slow this. */
export function nextTask(): Promise<void> {
  const { port1, port2 } = (channel ??= new MessageChannel());
  port1.onmessage = () => {
    waiting.shift()?.();
    // A port with a listener would keep a Node process alive.
    if (!waiting.length) port1.onmessage = null;
  };
  port2.postMessage(NEXT_TASK);
  return new Promise((resolve) => waiting.push(resolve));
}
