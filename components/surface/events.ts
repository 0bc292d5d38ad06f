import type { Diagnostic } from '../../src/core/diagnostic.js';
import type { AuditEvent } from '../../src/surface/audit.js';
import type { CallEvent } from '../../src/surface/call-event.js';
import type { FrameEvent } from '../../src/transports/frame-tap.js';

export type SurfaceStatus = 'idle' | 'connecting' | 'connected' | 'offline' | 'refused';

export interface StatusChange {
  readonly status: SurfaceStatus;
  readonly reason?: { readonly code: string; readonly message: string };
}

/** What `inspect` reports. */
export type InspectEvent =
  | CallEvent
  | ({ readonly type: 'frame' } & FrameEvent)
  | ({ readonly type: 'status' } & StatusChange)
  | { readonly type: 'diagnostic'; readonly diagnostic: Diagnostic };

export interface SurfaceEvents {
  'pling-status': CustomEvent<StatusChange>;
  'pling-audit': CustomEvent<AuditEvent>;
  'pling-diagnostic': CustomEvent<Diagnostic>;
}

declare global {
  interface GlobalEventHandlersEventMap extends SurfaceEvents {}
}

/** Says whether nobody cancelled the event. */
export function fire<Type extends keyof SurfaceEvents>(
  target: Element,
  type: Type,
  detail: SurfaceEvents[Type]['detail'],
): boolean {
  const cancelable = type === 'pling-diagnostic';
  return target.dispatchEvent(
    new CustomEvent(type, { detail, bubbles: true, composed: true, cancelable }),
  );
}
