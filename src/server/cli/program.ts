import { createRequire } from 'node:module';
import { Command, Option } from 'commander';
import { DEFAULT_PORT } from '../shared-port/origins.js';
import { parseHost, parseOrigins, parsePort, parseRedis, parseWait } from './flags.js';
import type { DoctorFlags, McpFlags, ServeFlags } from './flags.js';

const OVERVIEW = `
Examples:
  pling mcp --origin http://localhost:5173   what an MCP client's configuration runs
  pling serve ./site                         serve a folder whose pages connect by themselves
  pling doctor                               why is my page not connected?`;

const MCP_HELP = `
An MCP client starts this command itself:
  { "mcpServers": { "pling": { "command": "pling",
    "args": ["mcp", "--origin", "http://localhost:5173"] } } }

Several of them, "pling serve" and the Vite plugin can share one port.
With no page connected, the agent is given a link that pairs one.

Environment:
  PLING_PAGE_TOKEN   a token that pages may present instead of pairing`;

const SERVE_HELP = `
Routes: /mcp, POST /surface, /bridge, /healthz, /metrics.

Environment (unset, each is generated and kept in your config folder):
  PLING_PAGE_TOKEN    what pages present, unless they are paired
  PLING_AGENT_TOKEN   the bearer token for /mcp, /surface and /metrics`;

const origin = (description: string) =>
  new Option('--origin <url...>', description).argParser(parseOrigins);
const port = (description: string) =>
  new Option('--port <number>', description).argParser(parsePort).default(DEFAULT_PORT);
const wait = () =>
  new Option(
    '--wait <seconds>',
    'answer "pending" when a call takes longer than this (default: 45)',
  ).argParser(parseWait);

/** Each command's code is loaded only when it runs, so that help and mistakes are answered at once. */
export function createProgram(): Command {
  const { version } = createRequire(import.meta.url)('pling-elements/package.json') as {
    version: string;
  };
  const program = new Command('pling')
    .description('Connects AI agents to the actions that web pages offer with <pling-surface>.')
    .version(version, '-v, --version')
    .addHelpText('after', OVERVIEW)
    .showHelpAfterError('Add --help for the usage.')
    .configureOutput({
      outputError: (text, write) => write(text.replace(/^error:/, 'pling: INVALID_USAGE:')),
    })
    .exitOverride();

  program
    .command('mcp')
    .description('speak MCP on stdio, and accept pages on /bridge')
    .addOption(origin('pages that this agent may reach, by origin').makeOptionMandatory())
    .addOption(port('loopback port for pages'))
    .addOption(wait())
    .addHelpText('after', MCP_HELP)
    .action(async (flags: McpFlags) => (await import('./mcp.js')).runMcp(flags));

  program
    .command('serve')
    .description('speak MCP over HTTP, accept pages on /bridge, and serve a folder')
    .argument('[dir]', 'folder to serve; its HTML pages are paired as they load')
    .addOption(origin('other pages that may connect, by origin'))
    .addOption(port('port for pages and agents'))
    .addOption(wait())
    .option(
      '--host <host>',
      'listen here instead of on loopback; needs tokens or --config',
      parseHost,
    )
    .option('--redis <url>', 'share pages with other nodes through Redis', parseRedis)
    .option('--config <file>', "createGateway's options: a module's default export, or JSON")
    .addHelpText('after', SERVE_HELP)
    .action(async (folder: string | undefined, flags: ServeFlags) =>
      (await import('./serve.js')).runServe(folder, flags),
    );

  program
    .command('doctor')
    .description('say why a page is not connected')
    .addOption(origin('pages to ask about (default: all that the gateway knows of)'))
    .addOption(port("the gateway's port"))
    .action(async (flags: DoctorFlags) => (await import('./doctor.js')).runDoctor(flags));

  return program;
}
