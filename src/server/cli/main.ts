#!/usr/bin/env node
import { CommanderError } from 'commander';
import { describeError, SetupError } from '../shared-port/setup-error.js';
import { createProgram } from './program.js';
import { note } from './terminal.js';

try {
  await createProgram().parseAsync();
} catch (error) {
  // Commander has printed its own help, version or complaint.
  if (!(error instanceof CommanderError)) note(describeError(error));
  if (error instanceof CommanderError) process.exitCode = error.exitCode && 2;
  else process.exitCode = error instanceof SetupError ? error.exitStatus : 1;
}
// A config module may have left timers or sockets of its own.
process.stdout.write('', () => process.stderr.write('', () => process.exit()));
