import { createHash, createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import { chmod, link, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import envPaths from 'env-paths';
import { z } from 'zod';
import { errorCode, errorMessage, SetupError } from './setup-error.js';

const Stored = z.object({
  version: z.literal(1),
  pageToken: z.string().min(1),
  agentToken: z.string().min(1),
  /** Proves to each other the processes that share a port. It is never sent. */
  peerKey: z.string().min(1),
});

export type Credentials = Readonly<Omit<z.infer<typeof Stored>, 'version'>>;

export function credentialsPath(env: NodeJS.ProcessEnv = process.env): string {
  // env-paths reads XDG_CONFIG_HOME on Linux only.
  const folder = env.XDG_CONFIG_HOME
    ? join(env.XDG_CONFIG_HOME, 'pling')
    : envPaths('pling', { suffix: '' }).config;
  return join(folder, 'tokens.json');
}

/** The environment's tokens, else those in the config folder, which are made on first use. */
export async function loadCredentials(env: NodeJS.ProcessEnv = process.env): Promise<Credentials> {
  const pageToken = tokenFrom(env, 'PLING_PAGE_TOKEN');
  const agentToken = tokenFrom(env, 'PLING_AGENT_TOKEN');
  if (pageToken && pageToken === agentToken) {
    throw new SetupError(
      'INVALID_TOKEN',
      'PLING_PAGE_TOKEN equals PLING_AGENT_TOKEN, so a page could act as an agent. Make them differ.',
    );
  }
  const path = credentialsPath(env);
  let text: string;
  try {
    text = await readOrCreate(path);
  } catch (error) {
    // A container with a read-only home needs no file when it brings both tokens.
    if (pageToken && agentToken) {
      return { pageToken, agentToken, peerKey: sign(agentToken, 'peer key') };
    }
    throw new SetupError(
      'CONFIG_FOLDER_UNUSABLE',
      `Cannot keep tokens in ${path} (${errorCode(error) ?? errorMessage(error)}). Point XDG_CONFIG_HOME at a folder of yours, or set PLING_PAGE_TOKEN and PLING_AGENT_TOKEN.`,
    );
  }
  const stored = parseStored(text, path);
  return {
    pageToken: pageToken ?? stored.pageToken,
    agentToken: agentToken ?? stored.agentToken,
    peerKey: stored.peerKey,
  };
}

/** What a paired page presents: of no use on another origin, and the same after a restart. */
export function originToken(pageToken: string, origin: string): string {
  return sign(pageToken, `pling page 1 ${origin}`);
}

export function sign(key: string, text: string): string {
  return createHmac('sha256', key).update(text).digest('base64url');
}

export function sameSecret(given: string, expected: string): boolean {
  const digest = (text: string) => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(given), digest(expected));
}

export function randomSecret(bytes = 32): string {
  return randomBytes(bytes).toString('base64url');
}

function tokenFrom(env: NodeJS.ProcessEnv, name: string): string | undefined {
  const token = env[name]?.trim() || undefined;
  if (token && !/^(?!pair:)[!-~]+$/.test(token)) {
    throw new SetupError(
      'INVALID_TOKEN',
      `${name} must be printable ASCII with no spaces, and must not begin with "pair:".`,
    );
  }
  return token;
}

async function readOrCreate(path: string): Promise<string> {
  try {
    const text = await readFile(path, 'utf8');
    // A copy or a restore can have widened it. A read-only mount cannot be mended, and still works.
    await chmod(path, 0o600).catch(() => {});
    return text;
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') throw error;
  }
  const fresh: z.infer<typeof Stored> = {
    version: 1,
    pageToken: randomSecret(),
    agentToken: randomSecret(),
    peerKey: randomSecret(),
  };
  await mkdir(join(path, '..'), { recursive: true, mode: 0o700 });
  const draft = `${path}.${randomSecret(6)}`;
  try {
    await writeFile(draft, `${JSON.stringify(fresh, null, 2)}\n`, { mode: 0o600, flag: 'wx' });
    // A link appears whole and never replaces, so processes that start together agree on one file.
    await link(draft, path);
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
  } finally {
    await rm(draft, { force: true });
  }
  return readFile(path, 'utf8');
}

function parseStored(text: string, path: string): Credentials {
  try {
    return Stored.parse(JSON.parse(text.trim()));
  } catch {
    // The parser's own message would quote the file.
    throw new SetupError(
      'TOKEN_FILE_INVALID',
      `${path} is damaged, or from a newer pling. Update pling, or delete the file and pair your pages again.`,
    );
  }
}
