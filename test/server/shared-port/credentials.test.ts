import { chmod, mkdir, mkdtemp, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import {
  credentialsPath,
  loadCredentials,
  originToken,
} from '../../../src/server/shared-port/credentials.js';

let env;
let path;
beforeEach(async () => {
  env = { XDG_CONFIG_HOME: await mkdtemp(join(tmpdir(), 'pling-tokens-')) };
  path = credentialsPath(env);
});
afterEach(() => rm(env.XDG_CONFIG_HOME, { recursive: true }));

async function store(text) {
  await mkdir(dirname(path));
  await writeFile(path, text);
}
const mode = async (file) => (await stat(file)).mode & 0o777;

describe('tokens', () => {
  it('are made once, for their owner only, however many ask at the same moment', async () => {
    const all = await Promise.all(Array.from({ length: 20 }, () => loadCredentials(env)));
    expect(new Set(all.map((each) => JSON.stringify(each))).size).toBe(1);
    expect(new Set(Object.values(all[0])).size).toBe(3);
    expect(await readdir(dirname(path))).toEqual(['tokens.json']);
    expect([await mode(dirname(path)), await mode(path)]).toEqual([0o700, 0o600]);
  });

  it('open from a file of version 1, as an editor may save it, and narrow its mode', async () => {
    await store('\ufeff{"version":1,"pageToken":"p","agentToken":"a","peerKey":"k"}\r\n');
    await chmod(path, 0o644);
    expect(await loadCredentials(env)).toEqual({ pageToken: 'p', agentToken: 'a', peerKey: 'k' });
    expect(await mode(path)).toBe(0o600);
  });

  it.each([
    '{"version":2,"pageToken":"hunter2","agentToken":"a","peerKey":"k"}',
    '{"version":1,"pageToken":hunter2',
    '',
  ])('leave alone, and do not quote, the unusable file %j', async (text) => {
    await store(text);
    const error = await loadCredentials(env).catch((thrown) => thrown);
    expect(error.code).toBe('TOKEN_FILE_INVALID');
    expect(error.message).not.toContain('hunter2');
    expect(await readFile(path, 'utf8')).toBe(text);
  });

  it('come from the environment first, which is never stored', async () => {
    const loaded = await loadCredentials({ ...env, PLING_PAGE_TOKEN: ' mine\r\n' });
    const stored = JSON.parse(await readFile(path, 'utf8'));
    expect(loaded).toMatchObject({ pageToken: 'mine', agentToken: stored.agentToken });
    expect(stored.pageToken).not.toBe('mine');
  });

  it.each([
    { PLING_PAGE_TOKEN: 'same', PLING_AGENT_TOKEN: 'same' },
    { PLING_AGENT_TOKEN: 'two words' },
    { PLING_PAGE_TOKEN: 'pair:code' },
  ])('refuse %j', async (given) => {
    await expect(loadCredentials({ ...env, ...given })).rejects.toMatchObject({
      code: 'INVALID_TOKEN',
    });
  });

  it('need no config folder when both are given', async () => {
    await writeFile(dirname(path), 'a file where the folder should be');
    await expect(loadCredentials(env)).rejects.toMatchObject({ code: 'CONFIG_FOLDER_UNUSABLE' });
    const given = { ...env, PLING_PAGE_TOKEN: 'p', PLING_AGENT_TOKEN: 'a' };
    expect(await loadCredentials(given)).toMatchObject({ pageToken: 'p', agentToken: 'a' });
  });

  it('derive a token for each origin as version 1 did, so pairings outlive an upgrade', () => {
    expect(originToken('p', 'http://localhost:5173')).toBe(
      'XDkSzFgUrUhCH24R7iVF8DXFcAKutEYLrXf820d4UlA',
    );
  });
});
