import type { Dispose } from '../../../core/action.js';
import type { View } from '../../dom.js';
import { wrapAtLoad, type Use } from './wrap.js';

/**
 * Tells of each request that the page starts, with whether its server goes on to accept it.
 * Resource timing would need no wrapper, but Safari leaves the status out.
 */
export function onRequest(view: View, listener: (accepted: Promise<boolean>) => void): Dispose {
  function hear({ name, self }: Use, result: unknown): void {
    if (name === 'fetch') {
      const answer = Promise.resolve(result as Promise<Response>);
      listener(answer.then(({ status }) => status < 400).catch(() => false));
    } else if (name === 'XMLHttpRequest.send') {
      listener(ended(self as XMLHttpRequest).then((status) => status > 0 && status < 400));
    }
  }
  const listeners = (wrapAtLoad(view).listeners ??= new Set()).add(hear);
  return () => void listeners.delete(hear);
}

function ended(request: XMLHttpRequest): Promise<number> {
  return new Promise((resolve) => {
    const end = (): void => resolve(request.status);
    if (request.readyState === request.DONE) end();
    else request.addEventListener('loadend', end, { once: true });
  });
}
