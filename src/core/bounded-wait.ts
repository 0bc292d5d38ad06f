/** Waits for `work`, but rejects with `overdue()` after `ms`, or when `signal` aborts. */
export function boundedWait<Value>(
  work: Value | PromiseLike<Value>,
  ms: number,
  overdue: () => Error,
  signal?: AbortSignal,
): Promise<Value> {
  let timer: ReturnType<typeof setTimeout>;
  let onAbort: () => void;
  return new Promise<Value>((resolve, reject) => {
    timer = setTimeout(() => reject(overdue()), ms);
    onAbort = () => reject(signal?.reason);
    if (signal?.aborted) onAbort();
    signal?.addEventListener('abort', onAbort);
    Promise.resolve(work).then(resolve, reject);
  }).finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener('abort', onAbort);
  });
}
