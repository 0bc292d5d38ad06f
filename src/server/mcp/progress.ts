import type { ServerContext } from '@modelcontextprotocol/server';
import type { Stage } from '../../core/receipt.js';

const INTERVAL_MS = 1000;

const WAITING = 'Waiting for the page';
const WAITING_AT = new Map<string, string>([
  ['approval', 'Waiting for the person to approve'],
  ['handoff', 'Waiting for the person to finish'],
  ['queue', 'Waiting for earlier calls'],
  ['load', 'Waiting for the next page to load'],
] satisfies [Stage, string][]);

export interface Progress {
  readonly onPending: (stage: string) => void;
  stop(): void;
}

/** Reports on a call for as long as it lasts, if the client asked for that. */
export function startProgress({ mcpReq }: ServerContext): Progress | undefined {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let progress = 0;
  let message = WAITING;

  function send(): void {
    if (mcpReq.signal.aborted) return;
    const params = { progressToken, progress: ++progress, message };
    // Progress is an extra: a client that has gone loses nothing by missing it.
    mcpReq.notify({ method: 'notifications/progress', params }).catch(() => {});
  }

  const timer = setInterval(send, INTERVAL_MS);
  return {
    onPending(stage) {
      message = WAITING_AT.get(stage) ?? WAITING;
      send();
    },
    stop: () => clearInterval(timer),
  };
}
