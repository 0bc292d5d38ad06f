import type { Confirm } from '../core/approval.js';
import { createExecutor, type ExecutorOptions } from '../core/executor.js';
import { createPolicy } from '../core/policy.js';
import type { CallBook } from './call-book.js';
import type { SurfaceOptions } from './options.js';
import { openSurface, type OpenSurface } from './surface.js';

export { createRegistry, type Registry } from '../core/registry.js';

export interface AssembleOptions
  extends Omit<SurfaceOptions, 'execute'>, Pick<ExecutorOptions, 'report'> {
  /** Absent: whatever needs a person is refused. */
  readonly confirm?: Confirm;
  /** Default: one of its own, in memory. */
  readonly book?: CallBook;
}

/** The one path, put together: policy, executor, surface. */
export function assembleSurface(options: AssembleOptions): OpenSurface {
  const { registry, confirm, limits, onError, report } = options;
  const policy = createPolicy(confirm, limits);
  const executor = createExecutor({ registry, policy, limits, onError, report });
  const execute: SurfaceOptions['execute'] = (id, args, call) => executor.execute(id, args, call);
  // Inherited rather than copied, so that the options' getters stay live.
  return openSurface(
    Object.assign(Object.create(options) as AssembleOptions, { execute }),
    options.book,
  );
}
