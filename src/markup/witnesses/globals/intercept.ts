import type { View } from '../../dom.js';
import { AT_FIRST_CALL, AWAITED, DURING_CALLS } from './for-calls.js';
import { unwrap, wrap, wrapAtLoad, type Interceptor } from './wrap.js';

export function intercept(view: View, interceptor: Interceptor): void {
  const globals = wrapAtLoad(view);
  if (!globals.wrappedForCalls) {
    wrap(view, globals, AT_FIRST_CALL);
    wrap(view, globals, Object.fromEntries(AWAITED.map((name) => [name, 'promise'])));
  }
  globals.wrappedForCalls = true;
  wrap(view, globals, DURING_CALLS);
  globals.interceptor = interceptor;
}

export function stopIntercepting(view: View): void {
  wrapAtLoad(view).interceptor = undefined;
  for (const name of Object.keys(DURING_CALLS)) unwrap(view, name);
}
