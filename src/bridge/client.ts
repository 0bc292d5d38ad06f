import { AnswerFates } from './answer-fates.js';
import type { BridgeChannel } from './channel.js';
import type { AgentDispatcher, BridgeCall } from './dispatcher.js';
import {
  BRIDGE_PROTOCOL_VERSION,
  MAX_FRAME_BYTES,
  type BridgeClientMessage,
  type BridgeInvokeMessage,
  type BridgeServerMessage,
} from './frames.js';
import { fitsIn, frameLimit, parseServerFrame } from './wire.js';

/** Most calls end sooner, and so need no `ack`. A hidden tab stretches this to a second at most. */
const ACK_DELAY_MS = 25;

export interface BridgeDiagnostic {
  code: string;
  message: string;
}

export interface BridgeClientOptions {
  dispatcher: AgentDispatcher;
  /** Must be connected already: the hello is sent at once. */
  channel: BridgeChannel;
  nonce?: string;
  sessionToken?: string;
  sessionIdentity?: string;
  grantVersion?: string;
  /** Names the page, and tells the server that it knows more than the five basic frames. */
  pageId?: string;
  /** A snapshot of what this returns follows each successful call. */
  serialize?: () => unknown;
  /** Receives the text of exceptions, which never crosses the bridge. */
  onDiagnostic?: (diagnostic: BridgeDiagnostic) => void;
  /**
   * @internal Leaves a call that is past its deadline to the action, which can say more about it.
   */
  passLateCalls?: boolean;
  /** @internal The channel unpacks batches. */
  batches?: true;
  /** @internal Whom the page's document belongs to. */
  userId?: string;
  /** @internal Sees each frame before it is served. */
  onFrame?: (frame: BridgeServerMessage) => void;
  /** @internal What to answer in place of a result that cannot be sent. */
  abridge?: (result: unknown, problem: BridgeDiagnostic) => unknown;
}

export interface BridgeClient {
  /** Stops serving frames. The channel stays open. */
  dispose(): void;
}

/** The page's end of the bridge: says hello, then serves the server's invocations. */
export function createBridgeClient(options: BridgeClientOptions): BridgeClient {
  const { dispatcher, channel, pageId, userId, serialize } = options;
  const open = new Map<string, AbortController>();
  const unacknowledged = new Set<string>();
  let ackTimer: ReturnType<typeof setTimeout> | undefined;
  let maxBytes = MAX_FRAME_BYTES;
  let disposed = false;
  const fates = new AnswerFates(() => !disposed && channel.connected);

  function report(code: string, cause: unknown): void {
    try {
      options.onDiagnostic?.({ code, message: String((cause as Error | null)?.message ?? cause) });
    } catch {
      // The call must still be answered.
    }
  }

  /** Returns the reason when it is the frame's content that cannot be sent. */
  function send(frame: BridgeClientMessage): BridgeDiagnostic | undefined {
    let text: string | undefined;
    try {
      text = JSON.stringify(frame);
      if (fitsIn(text, maxBytes)) {
        if (!disposed && channel.connected) channel.send(text);
        return undefined;
      }
    } catch (error) {
      report('BRIDGE_SEND_FAILED', error);
      return text
        ? undefined
        : { code: 'RESULT_NOT_JSON', message: 'The call ran, but its result is not JSON.' };
    }
    const code = 'RESULT_TOO_LARGE';
    report(code, `A ${frame.type} frame is over ${maxBytes} bytes.`);
    return { code, message: `The call ran, but its result is over ${maxBytes} bytes.` };
  }

  function acknowledgeSoon(callId: string): void {
    unacknowledged.add(callId);
    ackTimer ??= setTimeout(() => {
      ackTimer = undefined;
      for (const id of unacknowledged) send({ type: 'ack', callId: id });
      unacknowledged.clear();
    }, ACK_DELAY_MS);
  }

  function answer(callId: string, result: unknown): void {
    const confirm = fates.sending(callId) || undefined;
    const problem = send({ type: 'result', callId, result, confirm });
    if (problem) {
      const short = options.abridge?.(result, problem);
      if (!short || send({ type: 'result', callId, result: short, confirm })) {
        fates.settle(callId, 'lost');
        send({ type: 'error', callId, ...problem });
      }
    }
    fates.sent(callId);
    try {
      if (serialize) send({ type: 'snapshot', callId, snapshot: serialize() });
    } catch (error) {
      report('BRIDGE_SNAPSHOT_FAILED', error);
    }
  }

  async function invoke(frame: BridgeInvokeMessage): Promise<void> {
    const { callId, deadline } = frame;
    if (typeof callId !== 'string' || open.has(callId)) return;
    const refuse = (code: string, message: string): void =>
      void send({ type: 'error', callId, code, message, notStarted: true });

    if (typeof frame.opaqueActionId !== 'string' || !Array.isArray(frame.args)) {
      return refuse('BRIDGE_BAD_FRAME', 'An invoke needs an opaqueActionId and an args array.');
    }
    if (!options.passLateCalls && typeof deadline === 'number' && Date.now() > deadline) {
      return refuse('DEADLINE_EXCEEDED', 'The call reached the page too late. Send it again.');
    }
    const member = findMember(dispatcher, frame);
    if (!member) return refuse('BRIDGE_UNKNOWN_ACTION', 'The page offers nothing under this id.');

    const controller = new AbortController();
    open.set(callId, controller);
    if (pageId) acknowledgeSoon(callId);
    try {
      const result = await member(frame.args, {
        id: callId,
        signal: controller.signal,
        deadline,
        trackAnswer: fates.expect(callId),
        pending(stage, replayed) {
          unacknowledged.delete(callId);
          if (!pageId || !open.has(callId)) return;
          send({ type: 'pending', callId, stage, replayed: replayed || undefined });
        },
      });
      answer(callId, result ?? null);
    } catch (error) {
      const code = 'BRIDGE_ACTION_FAILED';
      report(code, error);
      fates.settle(callId, 'lost');
      send({ type: 'error', callId, code, message: 'The action started, then threw.' });
    }
    open.delete(callId);
    unacknowledged.delete(callId);
  }

  const stopListening = channel.onMessage((data) => {
    const frame = parseServerFrame(data);
    if (!frame || disposed) return;
    options.onFrame?.(frame);
    switch (frame.type) {
      case 'invoke':
        return void invoke(frame);
      case 'cancel':
        fates.settle(frame.callId, 'lost');
        return open.get(frame.callId)?.abort();
      case 'fate':
        return fates.settle(frame.callId, frame.fate === 'arrived' ? 'arrived' : 'lost');
      case 'ping':
        return void send({ type: 'pong', sent: frame.sent, now: Date.now() });
      case 'welcome':
        maxBytes = frameLimit(frame.maxMessageBytes);
        fates.confirms = frame.confirms === true;
    }
  });

  send({
    type: 'hello',
    protocol: BRIDGE_PROTOCOL_VERSION,
    nonce: options.nonce,
    sessionToken: options.sessionToken,
    sessionIdentity: options.sessionIdentity,
    grantVersion: options.grantVersion,
    page: pageId ? { id: pageId, now: Date.now(), batches: options.batches, userId } : undefined,
  });

  return {
    dispose() {
      disposed = true;
      stopListening();
    },
  };
}

function findMember(
  dispatcher: AgentDispatcher,
  { opaqueActionId: id, operation }: BridgeInvokeMessage,
): ((args: unknown[], call: BridgeCall) => unknown) | undefined {
  // Own keys only: `constructor` is nobody's action.
  const own = <Member>(table: Record<string, Member>): Member | undefined =>
    Object.hasOwn(table, id) ? table[id] : undefined;

  if (operation === 'write') {
    const write = own(dispatcher.writes);
    return write && ((args) => write(args[0]));
  }
  const read = own(dispatcher.reads);
  return own(dispatcher.actions) ?? (read && (() => read()));
}
