import { errors } from 'oidc-provider';
import { DirectoryError } from '../../directory.js';

export const LAPSED =
  'This request has expired, has been answered, or was begun in another browser. If your agent is not connected, start again from there.';

/** The gateway's other refusals on these pages are written for the person. */
export function wordsFor({ code, message }: DirectoryError): string {
  const isOutage = code === 'BACKEND_UNAVAILABLE' || code === 'SHUTTING_DOWN';
  return isOutage ? 'The app cannot connect agents just now. Reload to try again.' : message;
}

/** What to tell the person of an error that cannot go back to the client, and the detail for its makers. */
export function explain(error: Error): [message: string, detail?: string] {
  if (error.cause instanceof DirectoryError) return [wordsFor(error.cause)];
  if (error instanceof errors.SessionNotFound) return [LAPSED];
  if (!(error instanceof errors.OIDCProviderError)) {
    return ['Something failed on the server. Try again in a moment.'];
  }
  const plain: Record<string, string> = {
    invalid_client:
      'The agent is not known here. Remove this connection from it, and add it again.',
    invalid_redirect_uri:
      'It would send you on to an address that is not the agent’s own. Start again from your agent.',
  };
  return [
    plain[error.error] ?? 'The agent’s request is not valid. Start again from your agent.',
    `${error.error}: ${error.error_description}`,
  ];
}
