import type { JsonSchema } from '../../core/json.js';
import type { Allows } from '../../core/session.js';
import type { PageIndex } from '../declarations/page-index.js';
import { isCustom } from '../dom.js';
import { same } from '../drivers/controls.js';
import { loneField } from '../drivers/fields.js';
import { isPressable } from '../drivers/widgets/widgets.js';
import { readForm } from './form.js';
import { formOf, handoffOf } from './holder.js';
import { fieldSchema, formSchema, isListedAsNeeded, objectSchema } from './schema.js';

/** Leaves out of one row's schema the limits and choices that another row does not share. */
function shared(
  schema: JsonSchema | undefined,
  other: JsonSchema | undefined,
): JsonSchema | undefined {
  if (!schema || !other) return schema ?? other;
  const [ours, theirs] = [schema, other].map(
    ({ properties }) => new Map(Object.entries(properties as Record<string, JsonSchema>)),
  );
  const properties = [...new Map([...ours!, ...theirs!])].map(([name, field]) => {
    const agreed = Object.entries(field).filter(([key, value]) =>
      same(value, (ours!.get(name) ?? field)[key]),
    );
    return [name, { type: field.type, ...Object.fromEntries(agreed) }] as const;
  });
  const required = ((schema.required ?? []) as string[]).filter((name) =>
    (other.required as string[] | undefined)?.includes(name),
  );
  return objectSchema(properties, required);
}

/** Derives the schema that an action's elements share, and keeps it while it holds. */
export function actionSchema(
  page: PageIndex,
): (elements: Element[], allows: Allows) => JsonSchema | undefined {
  let last: { sources?: unknown[]; json?: string; schema?: JsonSchema } = {};
  return (elements, allows) => {
    const forms = elements.map((element) => formOf(element) && readForm(element, page));
    // Filling a required field makes it optional, with no mutation.
    const needed = forms.flatMap((form) =>
      [...(form?.fields.values() ?? [])].map(isListedAsNeeded),
    );
    const sources = [page.version, ...elements, ...forms, ...needed];
    if (
      last.sources?.length === sources.length &&
      sources.every((one, at) => one === last.sources![at])
    ) {
      return last.schema;
    }
    // A custom control's properties change with no mutation, and a scope from caller to caller.
    let varies = elements.some(isCustom);
    const reader = { page, allows: (id: string) => ((varies = true), allows(id)) };
    const derive = (element: Element, at: number): JsonSchema | undefined => {
      const schema = forms[at] && formSchema(forms[at], reader);
      // What a call leaves out of a handoff, the person fills.
      if (handoffOf(element)) return schema && { ...schema, required: undefined };
      if (forms[at]) return schema;
      const field = loneField(element);
      const required = field && isPressable(field.driver, element) ? [] : ['value'];
      return field && objectSchema([['value', fieldSchema(field, reader, true)]], required);
    };
    const json = JSON.stringify(elements.map(derive).reduce(shared, undefined));
    // The same object while nothing changed, which saves compiling it.
    const schema = json === last.json ? last.schema : json && (JSON.parse(json) as JsonSchema);
    last = { sources: varies ? undefined : sources, json, schema: schema || undefined };
    return last.schema;
  };
}
