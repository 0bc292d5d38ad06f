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
  port2.postMessage(0);
  return new Promise((resolve) => waiting.push(resolve));
}
