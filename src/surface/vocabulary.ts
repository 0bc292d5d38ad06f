// The core's words, for the folders that see the core only through the surface.
export type { Dispose, Effect } from '../core/action.js';
export { canonicalJson, isObject, type JsonObject, type JsonSchema } from '../core/json.js';
export type { Stage } from '../core/receipt.js';
export type { Scope, Session } from '../core/session.js';
export { nextTask } from '../core/next-task.js';
