/** The SDK aborts with the notice's text, if any, on a cancellation, and with its own error else. */
export const isNotice = (reason: unknown): boolean =>
  typeof reason === 'string' || reason instanceof DOMException;

/** How the MCP SDK's clients end the reason that they give for their own timeout. It has no code. */
const SDK_TIMEOUT = 'Request timed out';

export const isTimeout = (reason: unknown): boolean => String(reason).endsWith(SDK_TIMEOUT);

/** Follows `source` only when it aborts for a reason that passes the test. */
export function abortIf(source: AbortSignal, test: (reason: unknown) => boolean): AbortSignal {
  const controller = new AbortController();
  const follow = (): void => {
    if (test(source.reason)) controller.abort();
  };
  if (source.aborted) follow();
  else source.addEventListener('abort', follow);
  return controller.signal;
}

/** Aborts with `source`, or once `ended` settles. */
export function abortAlso(source: AbortSignal, ended: Promise<void> | undefined): AbortSignal {
  if (!ended) return source;
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  if (source.aborted) abort();
  source.addEventListener('abort', abort);
  void ended.then(abort);
  return controller.signal;
}
