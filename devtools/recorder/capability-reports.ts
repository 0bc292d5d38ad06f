import type { Inspector, PlingSurface } from '../../components/index.js';
import { capture } from '../../src/trace/capture.js';
import type { Session } from './callers.js';
import type { CapabilityReport } from './contract.js';

type Declared = ReturnType<Inspector['capabilities']>[number];
type Standing = Pick<Declared, 'exposed' | 'inScope' | 'unavailable'>;

function reasonFor({ exposed, inScope, unavailable }: Standing): string | undefined {
  if (!exposed) return 'Not named in `expose`, so no agent can see it.';
  if (!inScope) return 'Outside this session’s scope.';
  return unavailable && `Unavailable: ${unavailable}.`;
}

function exposedIds({ expose }: PlingSurface): readonly string[] {
  if (typeof expose === 'string') return expose.normalize().match(/[^\s,]+/g) ?? [];
  return Array.isArray(expose) ? (expose as string[]) : [];
}

/** An entry of `expose` may name one row of an action, or be a prefix. */
const covers = (entry: string, id: string): boolean =>
  `${id}:`.startsWith(entry.replace(/[^:@]$/, '$&:')) || entry.startsWith(`${id}:`);

/** The page's own session bounds every caller. One that does not hold allows nothing. */
function accessOf(
  { session: given }: PlingSurface,
  inspector: Inspector,
  session: Session | undefined,
): { scopes: Session['scope'][]; ways: Map<string, string | undefined> } {
  try {
    const { unavailable } = inspector.describe({ limit: 0 }, session).description.context;
    const own = typeof given === 'function' ? given() : given;
    return {
      scopes: [own?.scope, session?.scope].filter((scope) => !!scope),
      ways: new Map(unavailable.map(({ id, via }) => [id, via])),
    };
  } catch {
    return { scopes: [[]], ways: new Map() };
  }
}

/** The selector of the `<pling-declare>` that makes an element an action or a step, if one does. */
function selectorOf(surface: PlingSurface, element: Element, name: string): string | undefined {
  // A form's controls hide the members that they are named after.
  if (Element.prototype.hasAttribute.call(element, `data-pling-${name}`)) return undefined;
  return [...surface.querySelectorAll(`:scope > pling-declare[${name}]`)]
    .map((rule) => rule.getAttribute('select') ?? '')
    .findLast((select) => {
      try {
        return Element.prototype.matches.call(element, select);
      } catch {
        return false;
      }
    });
}

/** What is declared, then what other screens offer, then what `expose` names in vain. */
export function capabilityReports(
  surface: PlingSurface,
  inspector: Inspector,
  session: Session | undefined,
): CapabilityReport[] {
  const { scopes, ways } = accessOf(surface, inspector, session);
  const entries = [...new Set(exposedIds(surface))];
  const declared = inspector.capabilities(scopes).map((capability): CapabilityReport => {
    const { id, schema, tool, unavailable, ...rest } = capability;
    const element = inspector.elementOf(id);
    return {
      ...rest,
      id,
      declared: true,
      available: !unavailable,
      reason: reasonFor(capability),
      via: ways.get(id),
      selector: element && selectorOf(surface, element, rest.steps ? 'step' : 'action'),
      schema: schema && capture(schema).body,
      tool: tool && capture(tool).body,
    };
  });
  const offered = [...new Set(declared.flatMap(({ offers }) => offers ?? []))]
    .filter((id) => !declared.some((one) => one.id === id))
    .map((id): CapabilityReport => {
      const { expose } = surface;
      const exposed =
        typeof expose === 'function' ? expose(id) : entries.some((entry) => covers(entry, id));
      const standing = { exposed, inScope: ways.has(id) };
      const reason = reasonFor({ ...standing, unavailable: 'it is not on this screen' });
      return { id, ...standing, available: false, reason, via: ways.get(id) };
    });
  const known = [...declared, ...offered];
  const undeclared = entries
    .filter((entry) => !known.some(({ id }) => covers(entry, id)))
    .map((id) => ({
      id,
      declared: false,
      exposed: true,
      inScope: false,
      available: false,
      reason: 'Named in `expose`, but not declared, or withheld: see Problems.',
    }));
  return [...known, ...undeclared];
}
