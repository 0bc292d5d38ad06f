/** Runs one of the host's hooks. It rejects when the hook throws or takes too long. */
export async function askHook<Answer>(
  timeoutMs: number,
  hook: () => Answer | PromiseLike<Answer>,
): Promise<Answer> {
  let timer: NodeJS.Timeout | undefined;
  try {
    return await Promise.race([
      hook(),
      new Promise<never>((_resolve, reject) => {
        timer = setTimeout(() => reject(new Error(`No answer in ${timeoutMs} ms.`)), timeoutMs);
      }),
    ]);
  } finally {
    clearTimeout(timer);
  }
}

/** Tells a listener, whose failure must not reach the call or the connection that it observes. */
export function notify<Value>(
  listener: ((value: Value) => unknown) | undefined,
  value: Value,
): void {
  const warn = (error: unknown): void => process.emitWarning(`A listener failed: ${String(error)}`);
  try {
    const answer = listener?.(value);
    if (answer instanceof Promise) answer.catch(warn);
  } catch (error) {
    warn(error);
  }
}
