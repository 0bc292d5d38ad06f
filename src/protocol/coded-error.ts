import { CallError } from '../core/call-error.js';
import type { Code } from './codes.js';

/** An error for the agent, whose code must be in the table. */
export const codedError = (code: Code, message: string): CallError => new CallError(code, message);
