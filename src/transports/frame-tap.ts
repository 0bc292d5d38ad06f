import { isObject } from '../core/json.js';

/** A frame as the page saw it, with its secrets masked. */
export interface FrameEvent {
  readonly direction: 'in' | 'out';
  readonly frame: Record<string, unknown>;
  readonly bytes: number;
}

const SECRETS = ['nonce', 'sessionToken', 'token'];

export function frameEvent(direction: FrameEvent['direction'], text: string): FrameEvent {
  // Text that cannot be read cannot be masked either, so none of it is shown.
  let frame: Record<string, unknown> = { type: 'unreadable' };
  try {
    const parsed: unknown = JSON.parse(text);
    if (isObject(parsed)) frame = parsed;
  } catch {
    // Reported as unreadable.
  }
  for (const key of SECRETS) if (key in frame) frame[key] = '***';
  return { direction, frame, bytes: new TextEncoder().encode(text).length };
}
