import type { View } from '../../dom.js';
import type { AT_FIRST_CALL, AWAITED, DURING_CALLS } from './for-calls.js';

// Every global that this package wraps is named in this folder, and docs/outcomes.md lists them.

/** How a function hands control back to the page: by a callback, by a promise, or not at all. */
export type Shape = 'callback' | 'promise' | 'plain';

/** `Class.member` stands for a member of that class's prototype. */
const AT_LOAD = {
  fetch: 'promise',
  'XMLHttpRequest.open': 'plain',
  'XMLHttpRequest.send': 'plain',
  'Response.json': 'promise',
  'Response.text': 'promise',
  'Response.blob': 'promise',
  'Response.arrayBuffer': 'promise',
  'ReadableStreamDefaultReader.read': 'promise',
  setTimeout: 'callback',
  setInterval: 'callback',
  requestAnimationFrame: 'callback',
} as const;

export type Wrapped =
  (typeof AWAITED)[number] | keyof (typeof AT_LOAD & typeof AT_FIRST_CALL & typeof DURING_CALLS);

/** One use of a wrapped function. */
export interface Use {
  readonly name: Wrapped;
  readonly shape: Shape;
  readonly self: unknown;
  readonly args: unknown[];
}

/** Stands in while a call runs. */
export interface Interceptor {
  intercept(use: Use, pass: (args: unknown[]) => unknown): unknown;
  /** Work that was set off before any call is about to go on. */
  resumeBackground(): void;
}

export interface Globals {
  interceptor?: Interceptor;
  /** Told of each use, in a call or not. */
  listeners?: Set<(use: Use, result: unknown) => void>;
  /** The arguments of each XHR's `open`, which may come long before its `send`. */
  readonly opened: WeakMap<object, unknown[]>;
  wrappedForCalls?: true;
  /** The page's scripts that may have run before anything was wrapped. */
  earlierScripts?: readonly HTMLScriptElement[];
}

type Callable = (...args: unknown[]) => unknown;

const views = new WeakMap<View, Globals>();
/** Each wrapper, with the function that it wraps. */
const wrappers = new WeakMap<Callable, Callable>();

/** Makes a callback or a promise tell `resume` just before the page's code goes on. */
export function carry(
  { shape, args }: Use,
  pass: (args: unknown[]) => unknown,
  resume: () => void,
): unknown {
  const [callback] = args;
  if (shape === 'callback' && typeof callback === 'function') {
    return pass(
      args.with(0, function (this: unknown, ...given: unknown[]): unknown {
        resume();
        return (callback as Callable).apply(this, given);
      }),
    );
  }
  const result = pass(args);
  return (shape === 'promise' && (result as Promise<unknown>)?.finally?.(resume)) || result;
}

export function wrap(view: View, globals: Globals, table: Partial<Record<Wrapped, Shape>>): void {
  const resume = (): void => globals.interceptor?.resumeBackground();
  for (const [name, shape] of Object.entries(table) as [Wrapped, Shape][]) {
    const [first, member] = name.split('.') as [string, string?];
    const owner = member
      ? (Reflect.get(view, first) as { prototype: object } | undefined)?.prototype
      : view;
    const real = (owner as Record<string, Callable | undefined> | undefined)?.[member ?? first];
    if (typeof real !== 'function' || wrappers.has(real)) continue;
    // A proxy keeps the function's name, length and native look, which polyfills test for.
    const wrapper = new Proxy(real, {
      apply(_real, self: object, args: unknown[]) {
        const use = { name, shape, self, args };
        const pass = (given: unknown[]): unknown => {
          const result = real.apply(self, given);
          globals.listeners?.forEach((listener) => listener(use, result));
          return result;
        };
        if (name === 'XMLHttpRequest.open') globals.opened.set(self, args);
        return globals.interceptor
          ? globals.interceptor.intercept(use, pass)
          : carry(use, pass, resume);
      },
    });
    wrappers.set(wrapper, real);
    Reflect.set(owner as object, member ?? first, wrapper);
  }
}

/**
 * Call when the package loads: an app may save a reference to `fetch`, and a poll that is under
 * way before a call must be known for what it is when it goes on during one.
 */
export function wrapAtLoad(view: View): Globals {
  let globals = views.get(view);
  if (!globals) {
    views.set(view, (globals = { opened: new WeakMap() }));
    wrap(view, globals, AT_LOAD);
  }
  return globals;
}

export function unwrap(view: View, name: string): void {
  const real = wrappers.get(Reflect.get(view, name) as Callable);
  if (real) Reflect.set(view, name, real);
}
