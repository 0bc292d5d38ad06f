import { createHash, randomUUID } from 'node:crypto';
import { loadCredentials } from '../shared-port/credentials.js';
import { noSurfaceHint } from '../shared-port/pairing.js';
import { LOCAL_USER } from '../shared-port/seat.js';
import { describeError } from '../shared-port/setup-error.js';
import { SharedPort } from '../shared-port/shared-port.js';
import { serveMcpStdio } from '../mcp/index.js';
import { waitMs, type McpFlags } from './flags.js';
import { note, refusalNotes, stopSignal } from './terminal.js';

export async function runMcp(flags: McpFlags): Promise<void> {
  const origins = flags.origin ?? [];
  const credentials = await loadCredentials();
  const shared = await SharedPort.open({
    port: flags.port,
    credentials,
    participant: {
      kind: 'mcp',
      pid: process.pid,
      name: agentName(origins),
      origins,
      pageToken: credentials.pageToken,
    },
    log: note,
    onRefusal: refusalNotes(),
  });
  const session = { userId: LOCAL_USER, agentId: shared.agentId, sessionId: randomUUID() };
  const server = serveMcpStdio({
    directory: shared.directory,
    agent: { ...session, origins },
    waitMs: waitMs(flags),
    noSurfaceHint: () => noSurfaceHint(shared, shared.port),
    onError: (error) => note(describeError(error)),
  });
  const stopped = stopSignal();
  for (const link of await shared.links().catch(() => [])) note(`To connect a page, open ${link}`);

  await Promise.race([server.closed, stopped]);
  // Nobody is left to hear the outcome, so an open prompt must not be approved later.
  await shared.directory.withdraw(session).catch(() => {});
  await server.close();
  await shared.leave();
}

/** The same for each start of one configuration, so that its keys still mean the same calls. */
function agentName(origins: readonly string[]): string {
  const configuration = JSON.stringify([process.cwd(), origins.toSorted()]);
  return `stdio-${createHash('sha256').update(configuration).digest('hex').slice(0, 8)}`;
}
