/** A mistake in how a page declares its capabilities, for the page's author. */
export interface Diagnostic {
  readonly code: string;
  readonly message: string;
  readonly fix: string;
  readonly capability?: string;
  /** The DOM element at fault, where there is one. */
  readonly element?: unknown;
}
