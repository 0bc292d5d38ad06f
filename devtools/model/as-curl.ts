import type { CallTarget } from '../recorder/contract.js';
import { templateOf } from './envelope.js';
import type { TracedCall } from './log.js';

const DEFAULT_GATEWAY = 'http://127.0.0.1:7465';
const LOOPBACK = /^https?:\/\/(127\.0\.0\.1|localhost|\[::1\])(:\d+)?(\/|$)/;
const NEW_ID = `'"curl-'"$(od -An -N8 -tx1 /dev/urandom | tr -d ' \\n')"'"'`;

const shellWord = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

/** The token that `pling serve` keeps is read as the command runs, and never goes to another machine. */
function tokenFor(gateway: string): string {
  if (!LOOPBACK.test(gateway))
    return '${PLING_AGENT_TOKEN:?Set it to an agent token of this gateway}';
  const folder = navigator.userAgent.includes('Macintosh') ? 'Library/Preferences' : '.config';
  const file = `"\${XDG_CONFIG_HOME:-$HOME/${folder}}/pling/tokens.json"`;
  return `\${PLING_AGENT_TOKEN:-$(awk -F'"' '/agentToken/ { print $4 }' ${file})}`;
}

/** A POSIX shell command for the gateway's `/surface` route. Each run of it is a new call. */
export function asCurl(call: TracedCall, { gateway = DEFAULT_GATEWAY, app }: CallTarget): string {
  const { texts, holes } = templateOf(call);
  const values = holes.map((name) =>
    name === 'id' ? NEW_ID : `"\${${name}:?Set it to the masked value, written as JSON}"`,
  );
  const query = app ? `?${new URLSearchParams({ surface: app })}` : '';
  return [
    `curl ${shellWord(`${gateway}/surface${query}`)}`,
    `-H "Authorization: Bearer ${tokenFor(gateway)}"`,
    "-H 'Content-Type: application/json'",
    `--data-raw ${texts.map((text, at) => shellWord(text) + (values[at] ?? '')).join('')}`,
  ].join(' \\\n  ');
}
