import type { HeardRequest, Witness } from '../../core/heard.js';
import { RENDER_MS, type HeardUse, type Scene } from './scene.js';
import { readFetch, readSent, urlOf, type Sent } from './sent.js';

/** Past this many requests in one step, its outcome is unknown. */
const MAX_REQUESTS = 1000;
/** How long reads are waited for after a save has ended. One that takes longer is a long poll. */
const REFETCH_MS = 8000;

interface Ending {
  /** Absent or 0 for one that got no answer. */
  readonly status?: number;
  /** Where redirects took it. */
  readonly url?: string;
  readonly aborted?: boolean;
}

interface Followed {
  readonly sent: Sent;
  /** The gestures that had been made when it began. */
  gestures: number;
  readonly fact: { -readonly [Key in keyof HeardRequest]: HeardRequest[Key] };
}

const isSame = (one: Sent, other: Sent): boolean =>
  one.method === other.method && one.address === other.address && one.body === other.body;

const succeeded = ({ fact }: Followed): boolean => fact.end === 'answered' && fact.status! < 400;

/** A server answers a stale session with a redirect, which ends in a 200 like a save's. */
const isSignIn = ({ pathname }: { pathname: string }): boolean =>
  /\/(log[-_]?[io]n|sign[-_]?in|sso|authorize)\b/i.test(pathname);

/** Hears the requests that a step starts, by `fetch` or XHR, and how each ends. */
export function requestWitness(scene: Scene): Witness {
  const followed: Followed[] = [];
  /** The reads since the last save. One that comes again is a poll. */
  let reads: Followed[] = [];
  const beganAtSignIn = isSignIn(scene.view.location);

  function roleOf(sent: Sent, url: URL, isOwn: boolean): HeardRequest['role'] | undefined {
    const declared = scene.isDeclared(sent.method, url);
    // A declared save counts whoever sends it, such as a loop that flushes a queue.
    if (!isOwn && !(declared && !followed.some(({ fact }) => fact.role === 'decides'))) {
      return undefined;
    }
    const role = sent.fireAndForget && !declared ? 'aside' : scene.roleOf(sent.method, url);
    const first = (role === 'read' ? reads : followed).find(
      (old) =>
        isSame(old.sent, sent) && (succeeded(old) || (role === 'read' && old.fact.end === 'open')),
    );
    if (first) first.gestures = scene.gestures;
    return first ? 'aside' : role;
  }

  function begin(sent: Sent, use: HeardUse): ((ending: Ending) => void) | void {
    const url = urlOf(scene, sent);
    const role = url && roleOf(sent, url, use.own);
    if (!url || !role || followed.length > MAX_REQUESTS) return;
    const fact: Followed['fact'] = {
      witness: 'request',
      method: sent.method,
      path: url.origin === scene.view.location.origin ? url.pathname : url.origin + url.pathname,
      role,
      end: 'open',
    };
    const one = { sent, fact, gestures: scene.gestures };
    if (followed.push(one) > MAX_REQUESTS) {
      Object.assign(fact, { role: 'decides', end: 'lost' });
      return;
    }
    if (role === 'read') reads.push(one);
    const retried = followed.filter((old) => old.fact.end !== 'open' && isSame(old.sent, sent));

    return ({ status, url: last, aborted }) => {
      Object.assign(fact, status ? { end: 'answered', status } : { end: 'lost' });
      fact.redirected = !!last && last !== url.href.split('#')[0];
      if (fact.redirected && isSignIn(new URL(last!)) && !isSignIn(url))
        fact.end = 'sent to sign in';
      // The app no longer wanted it, as with a search that a newer one replaced.
      if (aborted && role === 'read') fact.role = 'aside';
      if (role === 'aside') return;
      if (succeeded(one)) for (const old of retried) if (!succeeded(old)) old.fact.role = 'aside';
      if (role === 'decides') {
        reads = [];
        const retryable = !status || status >= 500 || status === 408 || status === 429;
        scene.lastSave = { at: Date.now(), retryable };
      }
      scene.prolong(role === 'decides' ? undefined : RENDER_MS);
      scene.wake();
    };
  }

  scene.onUse(['fetch'], (use) => {
    const end = begin(readFetch(use.args), use);
    if (!end) return;
    Promise.resolve(use.result as Promise<Response> | undefined).then(
      (response) => end(response?.type === 'opaqueredirect' ? { status: 302 } : (response ?? {})),
      (error: unknown) => end({ aborted: (error as Error | null)?.name === 'AbortError' }),
    );
  });

  scene.onUse(['XMLHttpRequest.send'], (use) => {
    const request = use.self as XMLHttpRequest;
    const sent = readSent(scene, use);
    const end = sent && begin(sent, use);
    if (!end) return;
    if (request.readyState === request.DONE)
      return end({ status: request.status, url: request.responseURL });
    // Before the app's own listeners, which may open it again.
    request.addEventListener(
      'readystatechange',
      function ended() {
        if (request.readyState !== request.DONE) return;
        request.removeEventListener('readystatechange', ended, true);
        use.resume();
        end({ status: request.status, url: request.responseURL });
        request.addEventListener('abort', () => end({ aborted: true }), { once: true });
      },
      true,
    );
  });

  return {
    heard() {
      const isEarly = ({ gestures }: Followed): boolean => gestures < scene.gestures;
      const saved = followed.some(
        (one) => one.fact.role === 'decides' && !isEarly(one) && succeeded(one),
      );
      // A router may follow a redirect itself, which the server then sends with status 200.
      const isSentToSignIn = saved && !beganAtSignIn && isSignIn(scene.view.location);
      return followed.map((one) => {
        if (isSentToSignIn && one.fact.role === 'decides' && succeeded(one)) {
          return { ...one.fact, end: 'sent to sign in' };
        }
        const early = isEarly(one);
        // The save outweighs a check that failed during the typing.
        const outweighed = saved && early && one.fact.end === 'answered' && !succeeded(one);
        return { ...one.fact, early, ...(outweighed && { role: 'aside' }) };
      });
    },
    busy() {
      const awaitsReads = Date.now() - (scene.lastSave?.at ?? Infinity) < REFETCH_MS;
      return followed.some(
        ({ fact: { end, role } }) =>
          end === 'open' && (role === 'decides' || (role === 'read' && awaitsReads)),
      );
    },
  };
}
