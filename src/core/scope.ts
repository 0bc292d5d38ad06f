import type { Scope } from './session.js';

function covers(entry: string, id: string): boolean {
  return id === entry || (id.startsWith(entry) && /[:@]/.test(entry.slice(-1) + id[entry.length]));
}

/** Whether a scope allows an id: a capability, or one row of it as `id:RECORD`. */
export function scopeAllows(scope: Scope | undefined, id: string): boolean {
  if (typeof scope !== 'function') {
    return !!scope && (scope.includes(id) || scope.some((entry) => covers(entry.normalize(), id)));
  }
  try {
    return (scope(id) as unknown) === true;
  } catch {
    return false;
  }
}

/** A row's id may hold `:` and `@`, so an entry that names one row is no prefix of another's. */
export function scopeAllowsRow(scope: Scope, id: string, record: string): boolean {
  const row = `${id}:${record}`;
  if (typeof scope === 'function') return scopeAllows(scope, row);
  const namesAnother = (entry: string): boolean =>
    entry.startsWith(`${id}:`) && !/[:@]$/.test(entry) && ![entry, entry.normalize()].includes(row);
  return scopeAllows(
    scope.filter((entry) => !namesAnother(entry)),
    row,
  );
}

/** Whether a scope allows a row action on all rows, or on some. */
export function scopeOffersRows(scope: Scope | undefined, id: string): boolean {
  return (
    scopeAllows(scope, id) ||
    (typeof scope === 'object' && scope.some((entry) => entry.startsWith(`${id}:`)))
  );
}

export function isScope(value: unknown): value is Scope {
  return (
    typeof value === 'function' ||
    (Array.isArray(value) && value.every((entry) => typeof entry === 'string'))
  );
}
