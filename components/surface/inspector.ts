import { SURFACE_MEMBER, SURFACE_TAG } from '../../src/bridge/frames.js';
import { opaqueActionIdForTool } from '../../src/bridge/opaque-id.js';
import type { ConfirmMode, Effect } from '../../src/core/action.js';
import { whyUnavailable } from '../../src/core/declarations.js';
import type { Diagnostic } from '../../src/core/diagnostic.js';
import type { JsonObject, JsonSchema } from '../../src/core/json.js';
import { DEFAULT_LIMITS } from '../../src/core/limits.js';
import { ELSEWHERE } from '../../src/core/out-of-use.js';
import type { Scope, Session } from '../../src/core/session.js';
import type { Binding } from '../../src/core/source.js';
import {
  checkRows,
  deadEndOf,
  twinsOf,
  type Mistake,
} from '../../src/markup/declarations/inspection.js';
import { accessFor, admit, type Access } from '../../src/surface/access.js';
import { Describer } from '../../src/surface/describe.js';
import { readDescribeInput } from '../../src/surface/envelope.js';
import type { SurfaceOptions } from '../../src/surface/options.js';
import type { DescribeInput, Description, SurfaceResponse } from '../../src/protocol/envelopes.js';
import { describeAnswer } from '../../src/protocol/tool-call.js';
import { toTools, type ToolDefinition } from '../../src/protocol/tools.js';
import type { SurfaceElement } from './host.js';
import type { Runtime } from './runtime.js';

export interface InspectedCapability {
  readonly id: string;
  readonly description: string;
  readonly effect: Effect;
  readonly confirm: ConfirmMode;
  readonly schema?: JsonSchema;
  /** The names of its steps, if it has several. */
  readonly steps?: readonly string[];
  /** What the person is asked to finish. */
  readonly handoff?: string;
  /** The ids of the actions that it leads to. */
  readonly offers?: readonly string[];
  readonly exposed: boolean;
  readonly inScope: boolean;
  /** Why it cannot run now. */
  readonly unavailable?: string;
  /** @internal Why a call is likely to fail, though filling its form may mend that. */
  readonly doubt?: string;
  /** As an MCP client sees it. Absent unless it is exposed and on this screen. */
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
  /**
   * @internal Asks the lists that live on a server, and gives nothing if the session sees none.
   * Resolves to a `describe` that has their answers.
   */
  search(
    element: SurfaceElement,
    input: DescribeInput,
    session: Session | undefined,
    signal: AbortSignal,
  ): Promise<() => ReturnType<Inspector['describe']>> | undefined;
  /** @internal The names of a capability's steps. It reads nothing of the page. */
  stepsOf(capability: string): readonly string[] | undefined;
  /** The mistakes that stand now. */
  diagnostics(): Diagnostic[];
  /** @internal `diagnostics`, with what only a search of the page finds. */
  mistakes(): Mistake[];
  elementOf(capability: string): Element | undefined;
  /** The `tag/member` that an opaque id stands for. */
  nameOf(opaqueId: string): string | undefined;
  /** Makes a new call, which passes every check and asks for approval like any other. */
  resend(envelope: unknown, session?: Session): Promise<SurfaceResponse>;
  /** Removes the listener. */
  stop(): void;
}

/** The mistakes for which every call is refused, though the action is described. */
const REFUSING = new Map([
  ['NO_APPROVER', 'it needs approval, and the page cannot ask'],
  ['INVALID_SCHEMA', 'its `input` is no schema'],
]);

export function createInspector(runtime: Runtime, stop: () => void): Inspector {
  const { surface, page } = runtime;

  function hindranceOf(
    binding: Binding,
    standing: readonly Diagnostic[],
  ): Pick<InspectedCapability, 'unavailable' | 'doubt'> {
    const fault = standing.find(
      ({ code, capability }) => capability === binding.id && REFUSING.has(code),
    );
    const unavailable = whyUnavailable(binding) ?? (fault && REFUSING.get(fault.code));
    const [element, index] = [runtime.elementOf(binding.id), runtime.index()];
    const deadEnd = !unavailable && element && index && deadEndOf(element, index);
    if (!deadEnd) return { unavailable };
    return deadEnd.isCertain ? { unavailable: deadEnd.reason } : { doubt: deadEnd.reason };
  }

  return {
    capabilities(scopes = []) {
      const standing = runtime.diagnostics();
      const tools = toTools(surface.catalog());
      const exposure = accessFor(page, [runtime.allowlist()]);
      const elsewhere = page.flows().filter(({ id }) => !page.binding(id));
      return [...page.bindings(), ...elsewhere].map((binding) => {
        const { id, description, effect, confirm, steps, handoff, offers } = binding;
        const exposed = exposure.allows(id);
        const tool = tools.find(({ capability }) => capability.id === id)?.definition;
        return {
          id,
          description,
          effect,
          confirm,
          tool,
          steps,
          handoff,
          offers,
          schema: binding.schema(),
          exposed,
          inScope: exposed && accessFor(page, scopes).allows(id),
          ...(elsewhere.includes(binding)
            ? { unavailable: ELSEWHERE }
            : hindranceOf(binding, standing)),
        };
      });
    },
    describe(input = {}, session) {
      const description = surface.describe(input, session);
      return { description, forAgent: describeAnswer(description, input) };
    },
    search(element, input, session, signal) {
      const recordLimit = Number(element.recordLimit ?? NaN);
      const limit = Number.isInteger(recordLimit) && recordLimit >= 0 ? recordLimit : undefined;
      const options = (): SurfaceOptions =>
        ({
          app: surface.app,
          expose: runtime.allowlist(),
          session: element.session,
          recordLimit: limit,
          maxRecordLimit: Math.max(100, limit ?? 0),
        }) as SurfaceOptions;
      const access = (): Access => (page.sync(), admit(page, options(), session));
      // A describer of its own, since the surface asks a server only for a traced request.
      const describer = new Describer(page, options(), { ...DEFAULT_LIMITS, ...element.limits });
      const request = readDescribeInput(input);
      return describer
        .searcher(
          access(),
          request,
        )?.(signal)
        .then((found) => () => {
          const description = describer.describe(access(), request, false, found);
          return { description, forAgent: describeAnswer(description, input) };
        });
    },
    stepsOf: (capability) =>
      page.flows().find(({ id }) => `${capability}:`.startsWith(`${id}:`))?.steps,
    diagnostics: () => runtime.diagnostics(),
    mistakes() {
      const [standing, index] = [runtime.diagnostics(), runtime.index()];
      if (!index) return standing;
      return [
        ...standing.map((one) => ({ ...one, twins: twinsOf(one, index) })),
        ...checkRows(index),
      ];
    },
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
