import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

const START_TIMEOUT_MS = 60_000;

async function isOpen(port) {
  const socket = connect(port, '127.0.0.1');
  const open = await once(socket, 'connect').then(Boolean, () => false);
  socket.destroy();
  return open;
}

/** A server process that can be killed and started again on its port. */
export function service(port, command, args, options) {
  let child;
  let ended;
  process.on('exit', () => child?.kill('SIGKILL'));
  return {
    port,
    /** Resolves when the port opens. */
    async start() {
      let output = '';
      child = spawn(command, args.map(String), { ...options, stdio: ['ignore', 'ignore', 'pipe'] });
      child.stderr.on('data', (data) => (output = (output + data).slice(-2000)));
      child.on('error', (error) => (output = error.message));
      ended = new Promise((resolve) => child.on('close', resolve));
      const deadline = Date.now() + START_TIMEOUT_MS;
      while (!(await isOpen(port))) {
        if (child.exitCode !== null || Date.now() > deadline) {
          throw new Error(`${command} did not start: ${output}`);
        }
        await sleep(10);
      }
    },
    async kill() {
      child?.kill('SIGKILL');
      await ended;
    },
  };
}
