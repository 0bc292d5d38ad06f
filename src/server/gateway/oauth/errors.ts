import { errors } from 'oidc-provider';
import { httpStatusOf } from '../../../protocol/codes.js';
import { DirectoryError } from '../../directory.js';

/** A refusal of the gateway's, in the words that OAuth clients read. */
export function oauthBodyOf({ code, message }: DirectoryError): {
  error: string;
  error_description: string;
} {
  const names: Record<number, string> = {
    429: 'too_many_requests',
    500: 'server_error',
    503: 'temporarily_unavailable',
  };
  return { error: names[httpStatusOf(code)] ?? 'invalid_request', error_description: message };
}

/** For our code that `oidc-provider` calls, which would answer any error but its own with a bare 500. */
export function rethrowForProvider(error: unknown): never {
  if (!(error instanceof DirectoryError)) throw error;
  const status = httpStatusOf(error.code);
  const { error: name, error_description: description } = oauthBodyOf(error);
  throw Object.assign(new errors.CustomOIDCProviderError(name, description), {
    status,
    statusCode: status,
    cause: error,
    // The person is shown it. The client would only say that something went wrong.
    allow_redirect: false,
  });
}
