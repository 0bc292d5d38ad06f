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

/** The codes that the executor and the markup give. The protocol's table says what each means. */
export type CoreCode =
  | 'ACTION_NOT_FOUND'
  | 'ACTION_UNAVAILABLE'
  | 'APPROVAL_EXPIRED'
  | 'APPROVAL_QUEUE_FULL'
  | 'APPROVAL_STALE'
  | 'DEADLINE_EXCEEDED'
  | 'EXECUTION_FAILED'
  | 'EXPECTATION_FAILED'
  | 'HANDLER_TIMEOUT'
  | 'HANDOFF_CANCELLED'
  | 'HANDOFF_FAILED'
  | 'HANDOFF_TIMEOUT'
  | 'INVALID_ARGS'
  | 'INVALID_PARAMS'
  | 'INVALID_SCHEMA'
  | 'NO_OUTCOME'
  | 'PAGE_REFUSED'
  | 'PERMISSION_DENIED'
  | 'PERSON_EDITING'
  | 'QUEUE_FULL'
  | 'REQUEST_FAILED'
  | 'STEP_FAILED'
  | 'VALUE_REJECTED';

export const coreError = (code: CoreCode, message: string): CallError =>
  new CallError(code, message);
