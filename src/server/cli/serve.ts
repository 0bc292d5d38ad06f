import { networkInterfaces } from 'node:os';
import { isLoopback } from '../../bridge/origins.js';
import { RedisMistake } from '../gateway/errors.js';
import { createGateway } from '../gateway/gateway.js';
import type { GatewayOptions } from '../gateway/options.js';
import { takePort } from '../shared-port/claim-port.js';
import { credentialsPath, loadCredentials } from '../shared-port/credentials.js';
import { listen } from '../shared-port/listen.js';
import {
  bridgeAddress,
  loopbackOrigins,
  normalizeOrigin,
  originAt,
} from '../shared-port/origins.js';
import { pairingMeta, type ServedPages } from '../shared-port/pairing.js';
import { ownPort } from '../shared-port/port-owner.js';
import { describeError, SetupError } from '../shared-port/setup-error.js';
import { openSite, type Site } from '../dev/site.js';
import { sendText } from '../gateway/http/responses.js';
import { loadConfig } from './config-file.js';
import { waitMs, type ServeFlags } from './flags.js';
import { note, print, refusalNotes, stopSignal } from './terminal.js';

const EVERY_ADDRESS = ['0.0.0.0', '::'];

interface Plan {
  readonly port: number;
  /** Absent: both loopback addresses. */
  readonly host: string | undefined;
  /** It can be reached from other machines. */
  readonly wide: boolean;
  readonly site: Site | undefined;
  readonly options: Partial<GatewayOptions>;
  /** From the flags and the config file. */
  readonly origins: () => readonly string[];
}

interface Running {
  readonly port: number;
  /** More lines for the terminal. */
  readonly notes: readonly [label: string, text: string][];
  close(): Promise<void>;
}

export async function runServe(folder: string | undefined, flags: ServeFlags): Promise<void> {
  const plan = await makePlan(folder, flags);
  const { verifyPage, verifyAgent, oauth, secret } = plan.options;
  const start = verifyPage || verifyAgent || oauth || secret !== undefined ? serveMany : serveOne;
  const running = await start(plan).catch((error: unknown) => {
    if (error instanceof RedisMistake) throw new SetupError('INVALID_REDIS', error.message);
    const badOption = flags.config && (error instanceof TypeError || error instanceof RangeError);
    throw badOption ? new SetupError('INVALID_CONFIG', error.message) : error;
  });
  const stopped = stopSignal();

  const host = plan.host && !EVERY_ADDRESS.includes(plan.host) ? plan.host : '127.0.0.1';
  const origin = originAt(host, running.port);
  const base = plan.options.basePath ?? '';
  const rows = [
    ...(plan.site ? [['Open', `${origin}/`]] : []),
    ['MCP', `${origin}${base}/mcp`],
    ['Bridge', bridgeAddress(running.port, host, base)],
    ...running.notes,
  ];
  print([
    `pling is listening on ${plan.host ?? 'loopback'}, port ${running.port}.`,
    ...rows.map(([label = '', text]) => `  ${label.padEnd(8)}${text}`),
  ]);

  await stopped;
  await running.close();
}

async function makePlan(folder: string | undefined, flags: ServeFlags): Promise<Plan> {
  const site = folder === undefined ? undefined : await openSite(folder);
  const config = flags.config === undefined ? {} : await loadConfig(flags.config);
  const { origins: configured = [] } = config;
  const listed = [...(flags.origin ?? []), ...(typeof configured === 'function' ? [] : configured)];
  const fixed = listed.map(normalizeOrigin);
  if (!site && fixed.length === 0 && typeof configured !== 'function') {
    note('No page can connect yet: give a folder to serve, or --origin URL.');
  }
  const host = flags.host === 'localhost' ? undefined : flags.host;
  const wide = host !== undefined && !isLoopback(host);
  const names = wide ? [originAt(host, 80), ...fixed].map((to) => new URL(to).hostname) : [];
  return {
    port: flags.port,
    host,
    wide,
    site,
    origins: typeof configured === 'function' ? () => [...fixed, ...configured()] : () => fixed,
    options: {
      ...config,
      hosts: [...(config.hosts ?? []), ...names],
      redis: flags.redis ?? config.redis,
      waitMs: waitMs(flags) ?? config.waitMs,
    },
  };
}

/** For one person: their two tokens, pairing, and a port that their other processes can join. */
async function serveOne(plan: Plan): Promise<Running> {
  const { PLING_PAGE_TOKEN, PLING_AGENT_TOKEN } = process.env;
  if (plan.wide && !(PLING_PAGE_TOKEN?.trim() && PLING_AGENT_TOKEN?.trim())) {
    throw new SetupError(
      'AUTH_REQUIRED',
      `--host ${plan.host} lets other machines in. Set PLING_PAGE_TOKEN and PLING_AGENT_TOKEN, or give verifiers with --config.`,
    );
  }
  const credentials = await loadCredentials();
  const { pageToken, agentToken, peerKey } = credentials;
  const taken = await takePort(plan.port, peerKey, plan.host);
  const { port } = taken.listener;
  const own = siteOrigins(plan, port);
  const served = plan.wide ? [] : own;
  const bridge = bridgeAddress(port, plan.host, plan.options.basePath);
  const seat = await ownPort(taken.listener, {
    credentials,
    participant: {
      kind: 'serve',
      pid: process.pid,
      name: 'http',
      origins: [...new Set([...own, ...plan.origins()])],
      served,
      pageToken,
    },
    serving: {
      logger: 'warn',
      metricsToken: agentToken,
      ...plan.options,
      fallback: siteRoute(plan.site, { origins: served, pageToken, bridge }),
    },
    onRefusal: refusalNotes(),
  }).finally(() => taken.done());
  const links = plan.wide ? [] : (await seat.links()).filter((link) => link.includes('#'));
  const token = PLING_AGENT_TOKEN?.trim()
    ? 'PLING_AGENT_TOKEN'
    : `"agentToken" in ${credentialsPath()}`;
  return {
    port,
    notes: [['Bearer', token], ...links.map((link): [string, string] => ['Pair', link])],
    close: () => seat.leave(),
  };
}

/** For many: the config's own verifiers decide, and nothing is paired or shared. */
async function serveMany(plan: Plan): Promise<Running> {
  const listener = await listen(plan.port, plan.host);
  const own = siteOrigins(plan, listener.port);
  const gateway = await createGateway({
    ...plan.options,
    origins: () => [...own, ...plan.origins()],
    fallback: siteRoute(plan.site),
  });
  listener.route(gateway);
  return {
    port: listener.port,
    notes: [],
    close: () => gateway.close().finally(() => listener.close()),
  };
}

function siteOrigins({ site, host, options }: Plan, port: number): string[] {
  if (!site) return [];
  const published = options.publicUrl ? [normalizeOrigin(options.publicUrl)] : [];
  const addresses = !host
    ? []
    : EVERY_ADDRESS.includes(host)
      ? Object.values(networkInterfaces()).flatMap((all = []) => all.map(({ address }) => address))
      : [host];
  const direct = addresses.map((address) => originAt(address, port));
  return [...new Set([...published, ...direct, ...loopbackOrigins(port)])];
}

function siteRoute(site: Site | undefined, served?: ServedPages): GatewayOptions['fallback'] {
  if (!site) return undefined;
  return (request, response) => {
    site(request, response, served && pairingMeta(request, served)).catch((error: unknown) => {
      note(describeError(error));
      if (response.headersSent) response.destroy();
      else sendText(response, 500, 'INTERNAL_ERROR: The file could not be read.');
    });
  };
}
