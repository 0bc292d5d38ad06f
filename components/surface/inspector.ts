import type { Runtime } from './runtime.js';

export interface Inspector {
  stop(): void;
}

export function createInspector(_runtime: Runtime, stop: () => void): Inspector {
  return { stop };
}
