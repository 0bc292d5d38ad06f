import { SURFACE_MEMBER, SURFACE_TAG } from '../../bridge/frames.js';
import { parseToolName } from '../../bridge/opaque-id.js';
import type { JsonSchema } from '../../core/json.js';
import type { Catalog } from '../bridge/catalog.js';
import { gateFailure, type Failure } from './envelope.js';

export interface ActionMetadata {
  readonly describe?: string;
  /** The action takes these by position, in the order of `properties`. */
  readonly params?: {
    readonly properties: Readonly<Record<string, JsonSchema>>;
    readonly required?: readonly string[];
  };
}

/** Names a dispatcher's members, which it knows only by opaque id. */
export interface AgentMetadata {
  readonly tag: string;
  readonly actions?: Readonly<Record<string, ActionMetadata>>;
  /** Each read, with its description. */
  readonly state?: Readonly<Record<string, string>>;
  /** Each write, with its description. Its tool is `<tag>/set_<member>`. */
  readonly writes?: Readonly<Record<string, string>>;
}

/** The host's own list, if it gave one, and the catalog of the surface that would run a call. */
export interface Offer {
  readonly metadata?: AgentMetadata;
  readonly catalog?: Catalog;
}

export interface Member {
  readonly tag: string;
  readonly name: string;
  /** An `envelope` is a whole request to a surface. */
  readonly kind: 'action' | 'read' | 'write' | 'envelope';
}

export const WRITE_PREFIX = 'set_';

export function findMember(toolName: unknown, { metadata, catalog }: Offer): Member | Failure {
  const parsed = typeof toolName === 'string' && parseToolName(toolName);
  if (!parsed) return gateFailure(400, 'bad tool: a tool is named <tag>/<member>.');
  const { tag, member: name } = parsed;
  const quote = (text: string): string => JSON.stringify(text.slice(0, 128));
  const isEnvelope = tag === SURFACE_TAG && name === SURFACE_MEMBER;

  if (!metadata && !catalog) {
    return gateFailure(404, 'no agent metadata: give target.metadata, or attach a surface.');
  }
  // `metadata` is an allowlist, which a whole envelope could get around unless it is listed.
  if (isEnvelope && !metadata) return { tag, name, kind: 'envelope' };
  if (tag !== (metadata?.tag ?? catalog!.app)) {
    return gateFailure(404, `no live instance: nothing here has the tag ${quote(tag)}.`);
  }
  const listed = metadata
    ? lists(metadata.actions, name)
    : catalog!.capabilities.some(
        ({ id, record }) => id === name || (record && name.startsWith(`${id}:`)),
      );
  if (listed) return { tag, name, kind: isEnvelope ? 'envelope' : 'action' };
  if (lists(metadata?.state, name)) return { tag, name, kind: 'read' };
  const written = name.slice(WRITE_PREFIX.length);
  if (name.startsWith(WRITE_PREFIX) && lists(metadata?.writes, written)) {
    return { tag, name: written, kind: 'write' };
  }
  return gateFailure(404, `no action: ${quote(tag)} offers no ${quote(name)}.`);
}

function lists(members: object | undefined, name: string): boolean {
  return members !== undefined && Object.hasOwn(members, name);
}
