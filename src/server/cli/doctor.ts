import { credentialsPath, loadCredentials } from '../shared-port/credentials.js';
import { diagnose, type Finding } from '../dev/diagnosis.js';
import { listen } from '../shared-port/listen.js';
import { PeerClient } from '../shared-port/peer-client.js';
import { dialOwner } from '../shared-port/peer-handshake.js';
import { errorMessage } from '../shared-port/setup-error.js';
import type { DoctorFlags } from './flags.js';
import { print } from './terminal.js';

export async function runDoctor(flags: DoctorFlags): Promise<void> {
  const findings = await examine(flags);
  print(
    findings.map(({ ok, topic, text }) => `${ok ? 'ok ' : 'FIX'}  ${topic.padEnd(7)}  ${text}`),
  );
  process.exitCode = findings.every(({ ok }) => ok) ? 0 : 1;
}

async function examine({ port, origin = [] }: DoctorFlags): Promise<Finding[]> {
  const fault = (topic: Finding['topic'], text: string) => [{ ok: false, topic, text }];
  const owner = await dialOwner(port, (await loadCredentials()).peerKey);
  if (owner === 'untrusted') {
    return fault(
      'token',
      `The program on port ${port} lacks the key in ${credentialsPath()}. If it is a pling, it runs as another user or with another XDG_CONFIG_HOME, or that file has changed: restart it.`,
    );
  }
  if (owner === 'foreign') {
    return fault(
      'port',
      `Port ${port} is held by another program, or by a pling with its own verifiers or another version. Stop it, or choose another --port, in the page's bridge address too.`,
    );
  }
  if (owner === 'absent') {
    const command = `pling mcp --origin ${origin[0] ?? 'URL'}`;
    const cause = await listen(port).then((free) => {
      free.close();
      return `Nothing listens on port ${port}. Start the MCP client that runs "${command}", or "pling serve". If yours has another port, give it with --port.`;
    }, errorMessage);
    return fault('port', cause);
  }
  const peer = new PeerClient(owner);
  try {
    return await diagnose(await peer.ask('report', []), port, origin);
  } finally {
    await peer.close();
  }
}
