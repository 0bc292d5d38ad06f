/** Each code, with the command's exit status: 2 for a wrong argument, 1 for anything else. */
const EXIT_STATUSES = {
  INVALID_CONFIG: 2,
  INVALID_DIRECTORY: 2,
  INVALID_HOST: 2,
  INVALID_ORIGIN: 2,
  INVALID_PORT: 2,
  INVALID_REDIS: 2,
  INVALID_TOKEN: 2,
  INVALID_WAIT: 2,
  AUTH_REQUIRED: 1,
  CONFIG_FOLDER_UNUSABLE: 1,
  PORT_FORBIDDEN: 1,
  PORT_IN_USE: 1,
  PORT_UNTRUSTED: 1,
  TOKEN_FILE_INVALID: 1,
};

type SetupCode = keyof typeof EXIT_STATUSES;

/** A fault in how the gateway was started, which the person can mend. */
export class SetupError extends Error {
  override readonly name = 'SetupError';
  readonly code: SetupCode;
  readonly exitStatus: number;

  constructor(code: SetupCode, message: string) {
    super(message);
    this.code = code;
    this.exitStatus = EXIT_STATUSES[code];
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
