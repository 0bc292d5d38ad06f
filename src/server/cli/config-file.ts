import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { z } from 'zod';
import { isObject } from '../../core/json.js';
import type { GatewayOptions } from '../gateway/options.js';
import { errorCode, errorMessage, SetupError } from '../shared-port/setup-error.js';

const hook = z.custom((value) => typeof value === 'function', 'Expected a function');
const object = z.custom(isObject, 'Expected an object');
const names = z.array(z.string());

/** Catches a misspelt name or a wrong kind of value. `createGateway` checks the values themselves. */
const Config = z
  .strictObject({
    origins: names.or(hook),
    verifyPage: hook.or(object),
    verifyAgent: hook.or(object),
    oauth: object,
    scopes: object,
    secret: z.string(),
    publicUrl: z.string(),
    appUrl: z.string(),
    hosts: names,
    basePath: z.string(),
    proxies: z.number(),
    authorizationServers: names,
    redis: z.string().or(object),
    dataDir: z.string(),
    waitMs: z.number(),
    limits: object,
    metricsToken: z.string(),
    logger: z.unknown(),
    onAudit: hook,
  })
  .partial()
  .refine(
    ({ verifyPage, verifyAgent, oauth, secret }) =>
      secret !== undefined || !verifyPage === !(verifyAgent ?? oauth),
    'Give both verifyPage and verifyAgent (or oauth), or neither',
  );

export async function loadConfig(file: string): Promise<Partial<GatewayOptions>> {
  const refuse = (cause: string): never => {
    throw new SetupError('INVALID_CONFIG', `${JSON.stringify(file)} ${cause}`);
  };
  const path = resolve(file);
  const text = await readFile(path, 'utf8').catch((error: unknown) =>
    refuse(`cannot be read (${errorCode(error)}).`),
  );
  let config: unknown;
  if (/\.[cm]?[jt]s$/i.test(file)) {
    const module = (await import(pathToFileURL(path).href).catch((error: unknown) =>
      refuse(`did not load: ${errorMessage(error)}`),
    )) as { default?: unknown };
    config = await module.default;
  } else {
    try {
      config = JSON.parse(text.replace(/^\ufeff/, ''));
    } catch (error) {
      // The parser's message can quote the file, which may hold a password.
      const place = / at position \d+/.exec(errorMessage(error))?.[0] ?? '';
      refuse(
        `is not valid JSON${place}, which allows no comments or trailing commas. A module's name must end in .js or .mjs.`,
      );
    }
  }
  if (!isObject(config)) {
    return refuse(
      "must hold an object of createGateway's options; a module, as its default export.",
    );
  }
  const faults = Config.safeParse(config).error?.issues.map(({ path: [name], message }) =>
    name ? `${String(name)}: ${message}` : message,
  );
  return faults ? refuse(`has a mistake. ${faults.join('. ')}.`) : config;
}
