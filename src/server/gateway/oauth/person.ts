import type { IncomingMessage } from 'node:http';
import { z } from 'zod';
import { DirectoryError } from '../../directory.js';
import { within } from '../../within.js';
import { name } from '../auth/credentials.js';
import type { OAuthOptions } from '../options.js';
import type { Log } from '../telemetry.js';

export interface Person {
  readonly userId: string;
  readonly name?: string | null;
}

/** Resolves to nothing if the browser is signed out, and rejects if that cannot be known. */
export type FindPerson = (request: IncomingMessage) => Promise<Person | undefined>;

const shape = z.object({ userId: name, name: z.string().nullish() });

export function personFinder(options: OAuthOptions, timeoutMs: number, log: Log): FindPerson {
  return async (request) => {
    try {
      const user = await within(timeoutMs, options.currentUser(request));
      // `{ userId: session.userId }` is a common way to write it, for a signed-out browser too.
      if (!user || ('userId' in Object(user) && (user.userId ?? '') === '')) return undefined;
      return shape.parse(user);
    } catch (error) {
      const reason = error instanceof z.ZodError ? z.prettifyError(error) : String(error);
      log.error({ reason: withoutCookies(reason, request).slice(0, 500) }, 'currentUser failed');
      throw new DirectoryError(
        'AUTH_UNAVAILABLE',
        'The app could not tell who is signed in. Try again in a moment.',
      );
    }
  };
}

/** A hook's error may quote the login that it looked up. */
function withoutCookies(text: string, { headers }: IncomingMessage): string {
  const values = (headers.cookie ?? '').split(';').map((pair) => pair.replace(/^.*?=/, '').trim());
  return values
    .filter((value) => value.length >= 8)
    .reduce((rest, value) => rest.replaceAll(value, '[cookie]'), text);
}

export function anotherAccount(): DirectoryError {
  return new DirectoryError(
    'INVALID_REQUEST',
    'This request was opened under another sign-in, so nothing was connected. Start again from your agent.',
  );
}
