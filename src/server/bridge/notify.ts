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
