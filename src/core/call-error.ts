/** A failure whose code and message are meant for the agent. Other thrown errors are not. */
export class CallError extends Error {
  override readonly name = 'CallError';
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

/** By name, since a page may hold a second copy of the class. */
export function isCallError(error: unknown): error is CallError {
  const { name, code } = Object(error) as Partial<CallError>;
  return name === 'CallError' && typeof code === 'string';
}
