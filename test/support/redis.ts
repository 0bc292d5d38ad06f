import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { createClient } from '@redis/client';
import which from 'which';
import { freePort } from '../../scripts/free-port.mjs';

const binary = which.sync('redis-server', { nothrow: true });

/** For `describe.skipIf`. In CI nothing is skipped, so `startRedis` fails instead. */
export const skipRedis = !binary && !process.env.CI;
if (skipRedis) console.warn('redis-server is not on the PATH, so the Redis tests are skipped.');

/** A real Redis on loopback. It saves nothing, so it is empty after each start. */
export async function startRedis(...settings) {
  if (!binary) throw new Error('These tests need redis-server (7 or later) on the PATH.');
  const port = await freePort();
  const url = `redis://127.0.0.1:${port}`;
  let child;

  async function start() {
    const args = ['--port', String(port), '--bind', '127.0.0.1', '--save', '', '--dir', tmpdir()];
    child = spawn(binary, [...args, ...settings], { stdio: ['ignore', 'pipe', 'inherit'] });
    let output = '';
    await new Promise((resolve, reject) => {
      child.once('exit', () => reject(new Error(`redis-server ended:\n${output}`)));
      child.stdout.on('data', (chunk) => {
        output += chunk;
        if (output.includes('Ready to accept connections')) resolve();
      });
    });
  }

  async function stop() {
    if (child.kill('SIGKILL')) await once(child, 'exit');
  }

  await start();
  return {
    url,
    port,
    start,
    stop,
    /** It keeps its connections, and answers nothing. */
    freeze: () => child.kill('SIGSTOP'),
    thaw: () => child.kill('SIGCONT'),
    async command(...words) {
      const client = await createClient({ url, maintNotifications: 'disabled' }).connect();
      try {
        return await client.sendCommand(words);
      } finally {
        client.destroy();
      }
    },
  };
}
