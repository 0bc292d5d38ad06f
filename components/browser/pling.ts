// The entry of `dist/browser`. A module's tag is deferred, so scripts below it may have run already.
import { wrapAtLoad } from '../../src/markup/witnesses/globals/wrap.js';

export * from '../index.js';

const isDeferred = ({ async, defer, src, type }: HTMLScriptElement): boolean =>
  !async && (type === 'module' || (defer && !!src));

if (typeof window === 'object') {
  const scripts = [...document.scripts];
  const own = scripts.find(({ src }) => src === import.meta.url);
  // Deferred scripts run in order. With no tag, a module has imported this, and chose the order.
  const place = !own ? 0 : own.async ? Infinity : scripts.indexOf(own);
  wrapAtLoad(window).earlierScripts ??= scripts.filter(
    (script, at) => script !== own && (at < place || !isDeferred(script)),
  );
}
