import type { ResultRequest } from '../../protocol/envelopes.js';

/** All that is needed to look a call up, so that no gateway has to remember it. */
export interface CallHandle {
  /** Empty, like `app`, for a keyed call that found no page. */
  readonly page: string;
  readonly app: string;
  readonly lookUp: ResultRequest['input'];
}

const VERSION_1 = /^([kr])1\/([^/]*)\/([^/]*)\/(.+)$/s;

const escape = (part: string): string => part.replaceAll('~', '~0').replaceAll('/', '~1');
const unescape = (part: string): string => part.replaceAll('~1', '/').replaceAll('~0', '~');

export function formatHandle({ page, app, lookUp }: CallHandle): string {
  const [kind, name] = 'key' in lookUp ? ['k', lookUp.key] : ['r', lookUp.request];
  return `${kind}1/${escape(app)}/${escape(page)}/${name}`;
}

export function parseHandle(text: string): CallHandle | undefined {
  const [, kind, app = '', page = '', name] = VERSION_1.exec(text) ?? [];
  if (!name) return undefined;
  return {
    page: unescape(page),
    app: unescape(app),
    lookUp: kind === 'k' ? { key: name } : { request: name },
  };
}
