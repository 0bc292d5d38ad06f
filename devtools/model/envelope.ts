import { MASK } from '../../src/trace/capture.js';
import { LEFT_OUT } from '../../src/trace/redact.js';
import { pickText } from '../../src/trace/value.js';
import type { TracedCall } from './log.js';

export function prettyJson(json: string): string {
  return JSON.stringify(JSON.parse(json), null, 2);
}

/** Why a call cannot be made again from what the trace holds of it, if so. */
export function whyIncomplete({ request, unsent }: TracedCall): string | undefined {
  if (unsent) return 'The gateway passes on no arguments of a request that it refuses.';
  if (request.clipped) return 'The trace holds only part of this request.';
  const isRedacted = request.body.includes(`"${LEFT_OUT}"`);
  return isRedacted ? 'The trace was exported without the arguments of this request.' : undefined;
}

/** A used id would be refused as a replay, and a used key would only fetch the stored outcome. */
export function asNewEnvelope({ request }: TracedCall, id: string): unknown {
  const envelope: unknown = JSON.parse(request.body);
  if (pickText(envelope, 'id') === undefined) return envelope;
  return { ...(envelope as object), id, key: undefined, wait: undefined };
}

/** An envelope's JSON text, cut where generated code must supply a value. */
export interface Template {
  /** The texts around the holes. There is one more text than there are holes. */
  readonly texts: readonly string[];
  /** `id`, or the name of the environment variable that stands for a masked value. */
  readonly holes: readonly string[];
}

export function templateOf(call: TracedCall, more?: object, indent?: number): Template {
  // Random, so that no text from a page or an agent can pass for a hole.
  const hole = `hole-${Math.random().toString(36).slice(2)}`;
  const holes: string[] = [];
  const cut = (key: string, value: unknown): unknown => {
    if (value === hole) holes.push('id');
    if (value !== MASK) return value;
    const words = key.replace(/([a-z])([A-Z])/g, '$1_$2').replace(/\W/g, '_');
    const name = `SECRET_${words.toUpperCase()}`;
    holes.push(holes.includes(name) ? `${name}_${holes.length}` : name);
    return hole;
  };
  const envelope = asNewEnvelope(call, hole);
  const text = JSON.stringify(more ? { ...(envelope as object), ...more } : envelope, cut, indent);
  return { texts: text.split(`"${hole}"`), holes };
}
