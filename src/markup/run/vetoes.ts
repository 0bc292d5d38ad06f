import type { Use } from '../witnesses/globals/wrap.js';
import { saveIn } from '../witnesses/sent.js';
import type { Operation } from './operation.js';

/** Stops each of a step's uses of these wrapped functions for which `test` holds. */
export function veto(
  operation: Operation,
  names: Use['name'][],
  test: (use: Use) => boolean,
): void {
  operation.scene.vetoes.push((use) => names.includes(use.name) && operation.isActing && test(use));
}

/** Stops each of a step's saves for whose body `test` holds. */
export function vetoSaves(operation: Operation, test: (body: unknown) => boolean): void {
  veto(operation, ['fetch', 'XMLHttpRequest.send'], (use) => {
    const save = saveIn(operation.scene, use);
    return !!save && test(save.body);
  });
}
