import { explainRefusal } from '../dev/diagnosis.js';
import type { RefusedPage } from '../shared-port/seat.js';

const MAX_REFUSAL_NOTES = 100;

// Whoever started us may close our output long before it wants us gone.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

/** Writes to stderr, since the stdout of `pling mcp` is the protocol's alone. */
export function note(line: string): void {
  process.stderr.write(`pling: ${line}\n`);
}

export function print(lines: readonly string[]): void {
  process.stdout.write(`${lines.join('\n')}\n`);
}

/** Any site can dial the port from origins without number, so the notes have an end. */
export function refusalNotes(): (refusal: RefusedPage, port: number) => void {
  let count = 0;
  return (refusal, port) => {
    if (++count <= MAX_REFUSAL_NOTES) note(explainRefusal(refusal, port).text);
  };
}

/** Settles on a signal to stop. Repeats are ignored: under npm, one Ctrl-C arrives several times. */
export function stopSignal(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => resolve());
  });
}
