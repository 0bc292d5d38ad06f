import { MAX_FRAME_BYTES, type BridgeServerMessage } from './frames.js';

/** Text that is not JSON is dropped, like a frame of an unknown type. */
export function parseServerFrame(data: string): BridgeServerMessage | undefined {
  try {
    return (JSON.parse(data) as BridgeServerMessage | null) ?? undefined;
  } catch {
    return undefined;
  }
}

/** A UTF-16 unit takes at most three bytes, so ordinary frames are never encoded to be measured. */
export function fitsIn(text: string, bytes: number): boolean {
  return text.length * 3 <= bytes || new TextEncoder().encode(text).length <= bytes;
}

export function frameLimit(announced: unknown): number {
  return typeof announced === 'number' && announced > 0 ? announced : MAX_FRAME_BYTES;
}
