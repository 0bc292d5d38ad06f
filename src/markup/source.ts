import type { Diagnostic } from '../core/diagnostic.js';
import { createRegistry, ledgerOf } from '../core/registry.js';
import { createScriptSource } from '../core/script-source.js';
import type { Source } from '../core/source.js';

export function createMarkupSource(_options: {
  root: Element;
  host: Element;
  report(diagnostic: Diagnostic): void;
}): Source & {
  dispose(): void;
  elementOf(id: string): Element | undefined;
  diagnostics(): Diagnostic[];
} {
  return {
    ...createScriptSource(ledgerOf(createRegistry())),
    dispose() {},
    elementOf: () => undefined,
  };
}
