import { distance } from '../../src/core/distance.js';
import type { Declarations } from '../../src/core/declarations.js';
import type { Diagnostic } from '../../src/core/diagnostic.js';
import { outOfUse } from '../../src/core/out-of-use.js';
import type { Scope } from '../../src/core/session.js';
import { scopeOffersRows } from '../../src/core/scope.js';

/** The mistakes that only show when the allowlist is held against the declarations. */
export function diagnoseExposure(page: Declarations, expose: Scope, canAsk: boolean): Diagnostic[] {
  const bindings = page.bindings();
  const hidden = bindings.filter(({ id }) => !scopeOffersRows(expose, id));
  const known = [...bindings, ...outOfUse(page, () => true)];
  const found: Diagnostic[] = [];
  for (const entry of typeof expose === 'function' ? [] : expose) {
    if (known.some(({ id }) => scopeOffersRows([entry], id))) continue;
    const [near] = hidden
      .map(({ id }) => ({ id, edits: distance(entry, id) }))
      .filter(({ edits }) => edits <= Math.max(2, entry.length / 5))
      .sort((a, b) => a.edits - b.edits);
    const fix = entry.includes('*')
      ? 'There are no wildcards: name each id.'
      : near && `Did you mean ${near.id}?`;
    found.push({
      code: fix ? 'UNKNOWN_EXPOSED_ID' : 'NOT_DECLARED',
      message: `${entry} is exposed, but nothing on the page declares it now.`,
      fix: fix ?? 'Declare it with data-pling-action or register(), or take it out of expose.',
      capability: entry,
    });
  }
  for (const binding of bindings) {
    const { id: capability, effect, confirm } = binding;
    if (hidden.includes(binding)) continue;
    if (confirm === 'never' && effect === 'destructive') {
      const message = `${capability} is destructive, and runs without asking.`;
      found.push({ code: 'NO_PROMPT', message, fix: 'Remove confirm="never".', capability });
    } else if (confirm !== 'never' && !canAsk) {
      const message = `${capability} needs approval, but the page cannot ask, so it is refused.`;
      found.push({ code: 'NO_APPROVER', message, fix: 'Add <pling-approval>.', capability });
    }
  }
  return found;
}
