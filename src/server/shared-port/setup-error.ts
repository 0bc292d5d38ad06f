/** A fault in how the gateway was started, which the person can mend. */
export class SetupError extends Error {
  override readonly name = 'SetupError';
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** One line for a terminal. */
export function describeError(error: unknown): string {
  return `${error instanceof SetupError ? error.code : 'INTERNAL_ERROR'}: ${errorMessage(error)}`;
}
