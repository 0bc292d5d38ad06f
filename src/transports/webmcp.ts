import type { SurfacePort } from '../surface/port.js';
import { FollowedCatalog } from './followed-catalog.js';
import type { SurfaceRequest } from '../protocol/envelopes.js';
import { describeRequest, invokeRequest, toAnswer, type Answer } from '../protocol/tool-call.js';
import { DESCRIBE_TOOL } from '../protocol/tool-describe.js';
import { toTools, type ToolDefinition } from '../protocol/tools.js';
import { isObject, type JsonObject } from '../core/json.js';
import type { Dispose } from '../core/action.js';

const TRANSPORT = 'webmcp';
const NOT_AN_OBJECT = { status: 'failed', code: 'INVALID_REQUEST', message: 'Send an object.' };

interface ModelContext {
  registerTool(tool: object, options: { signal: AbortSignal }): unknown;
  /** The older form, on `navigator`, takes no signal. */
  unregisterTool?(name: string): void;
}

type ToRequest = (id: string, args: JsonObject) => SurfaceRequest;

/**
 * A document's tools share one namespace, so each further surface's `pling_describe` gets a number.
 */
const mirrors = new Set<number>();

/** Registers the surface's capabilities with the browser's own agent, where there is one. */
export function mirrorToWebMcp(
  surface: SurfacePort,
  onError: (error: unknown) => void = reportError,
): Dispose {
  type Host = { modelContext?: ModelContext };
  const context = (document as Host).modelContext ?? (navigator as Host).modelContext;
  if (!context) return () => {};

  const registered = new Map<string, { signature: string; controller: AbortController }>();
  let number = 1;
  while (mirrors.has(number)) number++;
  mirrors.add(number);
  let due = false;
  let mirrored: unknown;
  let ended = false;

  // The caller is anonymous: the browser tells us nothing about it.
  const send = async (request: SurfaceRequest, signal?: AbortSignal): Promise<Answer> =>
    toAnswer(request, await surface.handle(request, { transport: TRANSPORT, signal }));

  async function register(
    tool: ToolDefinition,
    toRequest: ToRequest,
    signal: AbortSignal,
  ): Promise<void> {
    const { readOnlyHint, destructiveHint: consequentialHint } = tool.annotations;
    const outcome = context!.registerTool(
      {
        ...tool,
        annotations: { readOnlyHint, consequentialHint, untrustedContentHint: true },
        // Failures are values, because the browser drops a thrown error's message.
        execute: async (args: unknown = {}, call?: { signal?: AbortSignal }) =>
          isObject(args) ? send(toRequest(crypto.randomUUID(), args), call?.signal) : NOT_AN_OBJECT,
      },
      { signal },
    );
    const unregister = (): void => context!.unregisterTool?.(tool.name);
    signal.addEventListener('abort', unregister);
    try {
      await outcome;
    } catch (error) {
      // Another script registered this name, so we must not unregister it.
      signal.removeEventListener('abort', unregister);
      throw error;
    }
  }

  function sync(): void {
    const indexing = !ended && surface.catchUp();
    if (indexing) return void indexing.finally(sync);
    due = false;
    const capabilities = ended ? [] : catalog.read();
    if (capabilities === mirrored) return;
    mirrored = capabilities;
    const wanted = new Map<string, [signature: string, ToolDefinition, ToRequest]>();
    const want = (id: string, tool: ToolDefinition, toRequest: ToRequest): unknown =>
      wanted.set(tool.name, [JSON.stringify([id, tool]), tool, toRequest]);

    for (const tool of toTools(capabilities, ['key'])) {
      const capability = tool.capability.id;
      want(capability, tool.definition, (id, args) =>
        invokeRequest(id, capability, tool.toCall(args)),
      );
    }
    if (wanted.size) {
      const name = DESCRIBE_TOOL.name + (number > 1 ? `_${number}` : '');
      want('', { ...DESCRIBE_TOOL, name }, describeRequest);
    }

    for (const [name, { signature, controller }] of registered) {
      if (wanted.get(name)?.[0] === signature) continue;
      controller.abort();
      registered.delete(name);
    }
    for (const [name, [signature, tool, toRequest]] of wanted) {
      if (registered.has(name)) continue;
      const controller = new AbortController();
      registered.set(name, { signature, controller });
      // A refused entry stays, so that it is reported once and not at each change of the page.
      register(tool, toRequest, controller.signal).catch((error) => {
        if (!controller.signal.aborted) onError(error);
      });
    }
  }

  const catalog = new FollowedCatalog(surface, () => {
    if (!due) queueMicrotask(sync);
    due = true;
  });
  sync();

  return () => {
    if (ended) return;
    ended = true;
    catalog.stop();
    sync();
    mirrors.delete(number);
    // The browser lets the calls of an unregistered tool go on.
    surface.withdraw(({ transport }) => transport === TRANSPORT, 'CANCELLED');
  };
}
