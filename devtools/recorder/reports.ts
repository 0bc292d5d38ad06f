import type { Inspector, PlingSurface } from '../../components/index.js';
import { capture } from '../../src/trace/capture.js';
import type { Session } from './callers.js';
import type { CapabilityReport, ContextQuery, ContextReport, Problem } from './contract.js';
import { openingTag } from './highlight.js';

type Declared = ReturnType<Inspector['capabilities']>[number];

function reasonFor({ exposed, inScope, unavailable }: Declared): string | undefined {
  if (!exposed) return 'Not named in `expose`, so no agent can see it.';
  if (!inScope) return 'Outside this session’s scope.';
  return unavailable && `Unavailable: ${unavailable}.`;
}

function exposedIds({ expose }: PlingSurface): readonly string[] {
  if (typeof expose === 'string') return expose.normalize().match(/[^\s,]+/g) ?? [];
  return Array.isArray(expose) ? (expose as string[]) : [];
}

/** The page's own session bounds every caller. One that does not hold allows nothing. */
function scopesOf(
  { session: given }: PlingSurface,
  inspector: Inspector,
  session: Session | undefined,
): Session['scope'][] {
  try {
    inspector.describe({ limit: 0 }, session);
    const own = typeof given === 'function' ? given() : given;
    return [own?.scope, session?.scope].filter((scope) => !!scope);
  } catch {
    return [[]];
  }
}

export function capabilityReports(
  surface: PlingSurface,
  inspector: Inspector,
  session: Session | undefined,
): CapabilityReport[] {
  const declared = inspector
    .capabilities(scopesOf(surface, inspector, session))
    .map((capability): CapabilityReport => ({
      id: capability.id,
      description: capability.description,
      effect: capability.effect,
      confirm: capability.confirm,
      declared: true,
      exposed: capability.exposed,
      inScope: capability.inScope,
      available: !capability.unavailable,
      reason: reasonFor(capability),
      schema: capability.schema && capture(capability.schema).body,
      tool: capability.tool && capture(capability.tool).body,
    }));
  // An entry of `expose` may name one row of an action, or be a prefix.
  const covers = (entry: string, id: string): boolean =>
    `${id}:`.startsWith(entry.replace(/[^:@]$/, '$&:')) || entry.startsWith(`${id}:`);
  const undeclared = [...new Set(exposedIds(surface))]
    .filter((entry) => !declared.some(({ id }) => covers(entry, id)))
    .map((id) => ({
      id,
      declared: false,
      exposed: true,
      inScope: false,
      available: false,
      reason: 'Named in `expose`, but not declared, or withheld: see Problems.',
    }));
  return [...declared, ...undeclared];
}

export function contextReport(
  inspector: Inspector,
  session: Session | undefined,
  { query, offset }: ContextQuery,
): ContextReport {
  const input = { ...(query?.trim() && { query }), ...(offset && { offset }) };
  try {
    const { description, forAgent } = inspector.describe(input, session);
    const window = description.context.recordWindow;
    return { description: capture(description), forAgent: capture(forAgent), window };
  } catch (error) {
    return { error: (error as Error).message };
  }
}

export function diagnosticReports(surface: string, inspector: Inspector): Problem[] {
  return inspector.diagnostics().map(({ code, message, fix, element }, index) => ({
    surface,
    code,
    message,
    fix,
    index,
    element: element instanceof Element ? openingTag(element) : undefined,
  }));
}
