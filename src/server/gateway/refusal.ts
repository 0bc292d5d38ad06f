import { DirectoryError, type Delivery } from '../directory.js';

export class RateLimited extends DirectoryError {
  readonly retryAfterMs: number;

  constructor(limit: string, retryAfterMs: number) {
    const seconds = Math.ceil(retryAfterMs / 1000);
    super('RATE_LIMITED', `Too many requests (limit ${limit}). Try again in ${seconds} s.`);
    this.retryAfterMs = retryAfterMs;
  }
}

export function shuttingDown(): DirectoryError {
  return new DirectoryError('SHUTTING_DOWN', 'The gateway is shutting down. Try again shortly.');
}

export function revoked(): DirectoryError {
  return new DirectoryError('SESSION_REVOKED', 'Access was revoked. Ask the user to connect anew.');
}

export function expired(): DirectoryError {
  return new DirectoryError('SESSION_EXPIRED', 'The token has expired. Present a new one.');
}

/** Rejects with `late()` if the work takes too long. */
export function within<T>(ms: number, work: Promise<T>, late: () => Error): Promise<T> {
  return new Promise((resolve, reject) => {
    // After a stall of this process, an answer that already waits in a socket gets its turn first.
    const timer = setTimeout(() => setImmediate(() => reject(late())), ms);
    void work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** The delivery of a call that failed before anything was sent to the page. */
export function notSent(error: unknown): Delivery {
  const { code, message } = refusalOf(error);
  return { kind: 'not-sent', code, message };
}

/** Only our own errors are fit to show. */
export function refusalOf(error: unknown): DirectoryError {
  if (error instanceof DirectoryError) return error;
  return new DirectoryError('INTERNAL_ERROR', 'The gateway failed. Its log has the cause.');
}
