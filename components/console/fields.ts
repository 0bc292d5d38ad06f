import { html, type TemplateResult } from 'lit';
import { isObject, type JsonObject, type JsonSchema } from '../../src/core/json.js';
import type { Capability } from '../../src/protocol/envelopes.js';

/** One argument of a capability, as the console asks for it. */
export interface Field {
  readonly name: string;
  readonly required: boolean;
  readonly description: unknown;
  /** How typed text is read. Absent when `choices` are all there is. */
  readonly kind?: 'string' | 'number' | 'json' | 'ids';
  /** Values offered beside "unset". Beside a text box, they stand in when it is blank. */
  readonly choices: readonly unknown[];
}

const BATCH: Field = {
  name: 'records',
  required: false,
  description: 'several ids, with commas between',
  kind: 'ids',
  choices: [],
};

function toField(name: string, schema: JsonSchema, required: boolean): Field {
  const branches = [schema.anyOf ?? schema.oneOf ?? schema].flat().filter(isObject);
  const types = new Set(branches.flatMap((branch) => branch.type ?? schema.type));
  const nulls = types.delete('null') ? [null] : [];
  const [type] = types.size === 1 ? types : [];
  const values = branches.flatMap((branch) => branch.enum ?? branch.const);
  const field = { name, required, description: schema.description };
  if (!values.includes(undefined)) return { ...field, choices: values };
  if (type === 'boolean') return { ...field, choices: [true, false, ...nulls] };
  if (type === 'string') return { ...field, kind: type, choices: ['', ...nulls] };
  if (type === 'number' || type === 'integer') return { ...field, kind: 'number', choices: nulls };
  return { ...field, kind: 'json', choices: [] };
}

/** Nothing when the schema is more than a list of properties, and only JSON can express it. */
export function fieldsOf({ inputSchema: schema, record, effect }: Capability): Field[] | undefined {
  const properties = schema ? schema.properties : {};
  if (!isObject(properties)) return undefined;
  const required = [schema?.required].flat();
  const fields = Object.entries(properties).map(([name, property]) =>
    toField(name, isObject(property) ? property : {}, required.includes(name)),
  );
  const takesBatch = record && effect !== 'read' && !('records' in properties);
  if (takesBatch) fields.unshift(BATCH);
  if (record) {
    const description = takesBatch && 'unless you give records';
    fields.unshift({ name: 'record', required: true, description, kind: 'string', choices: [] });
  }
  return fields;
}

export function fieldView(field: Field, hidden: boolean): TemplateResult {
  const { name, required, description, kind, choices } = field;
  const options = choices.map((choice) => JSON.stringify(choice));
  return html`<div class="field" ?hidden=${hidden}>
    <p>
      <code>${name}</code>
      <small
        >${required ? 'required' : 'optional'}${description ? html` · ${description}` : ''}</small
      >
    </p>
    ${kind ? html`<input aria-label=${name} type=${kind === 'number' ? kind : 'text'} step="any" placeholder=${kind === 'json' ? 'JSON' : ' '} />` : ''}
    ${
      options.length
        ? html`<select aria-label=${kind ? `If blank (${name})` : name}>
            <option value="">unset</option>
            ${options.map((json) => html`<option value=${json}>${json}</option>`)}
          </select>`
        : ''
    }
  </div>`;
}

export function parseJson(text: string, name: string): unknown {
  try {
    return JSON.parse(text.trim());
  } catch (error) {
    throw new Error(`${name} is not JSON: ${(error as Error).message}`);
  }
}

/** A blank field is left out, unless "" or null was chosen for it. Throws on text it cannot read. */
export function readFields(fields: readonly Field[], root: ParentNode): JsonObject {
  const views = root.querySelectorAll('.field');
  return Object.fromEntries(
    fields.flatMap(({ name, kind }, index): [string, unknown][] => {
      const input = views[index]!.querySelector('input');
      if (input?.validity.badInput) throw new Error(`${name} is not a number.`);
      if (input?.value && kind === 'ids')
        return [[name, input.value.split(',').flatMap((id) => id.trim() || [])]];
      if (input?.value && kind !== 'json')
        return [[name, kind === 'number' ? +input.value : input.value]];
      const json = input?.value || views[index]!.querySelector('select')?.value;
      return json ? [[name, parseJson(json, name)]] : [];
    }),
  );
}
