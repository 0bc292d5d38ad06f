import { SURFACE_MEMBER, SURFACE_TAG } from '../../src/bridge/frames.js';
import { opaqueActionIdForTool } from '../../src/bridge/opaque-id.js';
import type { ConfirmMode, Effect } from '../../src/core/action.js';
import { whyUnavailable } from '../../src/core/declarations.js';
import type { Diagnostic } from '../../src/core/diagnostic.js';
import type { JsonObject, JsonSchema } from '../../src/core/json.js';
import type { Scope, Session } from '../../src/core/session.js';
import { accessFor } from '../../src/surface/access.js';

import type { DescribeInput, Description, SurfaceResponse } from '../../src/protocol/envelopes.js';
import { describeAnswer } from '../../src/protocol/tool-call.js';
import { toTools, type ToolDefinition } from '../../src/protocol/tools.js';
import type { Runtime } from './runtime.js';

export interface InspectedCapability {
  readonly id: string;
  readonly description: string;
  readonly effect: Effect;
  readonly confirm: ConfirmMode;
  readonly schema?: JsonSchema;
  readonly exposed: boolean;
  readonly inScope: boolean;
  /** Why it cannot run now. */
  readonly unavailable?: string;
  /** As an MCP client sees it. Absent unless it is exposed. */
  readonly tool?: ToolDefinition;
}

/** What only the page knows about a surface. Looking is not traced, audited or rate limited. */
export interface Inspector {
  /** Every declared capability. One is in scope when it is exposed and all of `scopes` allow it. */
  capabilities(scopes?: readonly Scope[]): InspectedCapability[];
  /** Throws a `CallError` if the session or the input does not hold. */
  describe(
    input?: DescribeInput,
    session?: Session,
  ): { description: Description; forAgent: JsonObject };
  /** The mistakes that stand now. */
  diagnostics(): Diagnostic[];
  elementOf(capability: string): Element | undefined;
  /** The `tag/member` that an opaque id stands for. */
  nameOf(opaqueId: string): string | undefined;
  /** Makes a new call, which passes every check and asks for approval like any other. */
  resend(envelope: unknown, session?: Session): Promise<SurfaceResponse>;
  /** Removes the listener. */
  stop(): void;
}

export function createInspector(runtime: Runtime, stop: () => void): Inspector {
  const { surface, page } = runtime;
  return {
    capabilities(scopes = []) {
      const tools = toTools(surface.catalog());
      return page.bindings().map((binding) => {
        const { id, description, effect, confirm } = binding;
        const tool = tools.find(({ capability }) => capability.id === id)?.definition;
        return {
          id,
          description,
          effect,
          confirm,
          tool,
          schema: binding.schema(),
          exposed: !!tool,
          inScope: !!tool && accessFor(page, scopes).allows(id),
          unavailable: whyUnavailable(binding),
        };
      });
    },
    describe(input = {}, session) {
      const description = surface.describe(input, session);
      return { description, forAgent: describeAnswer(description, input) };
    },
    diagnostics: () => runtime.diagnostics(),
    elementOf: (capability) => runtime.elementOf(capability),
    nameOf: (opaqueId) =>
      [
        `${SURFACE_TAG}/${SURFACE_MEMBER}`,
        ...page.bindings().map(({ id }) => `${surface.app ?? ''}/${id}`),
      ].find((name) => opaqueActionIdForTool(name) === opaqueId),
    resend: (envelope, session) => runtime.handle(envelope, { session, transport: 'devtools' }),
    stop,
  };
}
