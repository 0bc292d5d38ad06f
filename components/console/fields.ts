import { html, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { repeat } from 'lit/directives/repeat.js';
import { isObject, type JsonSchema } from '../../src/core/json.js';
import type { Capability } from '../../src/protocol/envelopes.js';

/** One argument of a capability, as the console asks for it. */
export interface Field {
  readonly name: string;
  /** Whether it is required, and its description. */
  readonly note: string;
  /** How typed text is read. Absent when `choices` are all there is. */
  readonly kind?: 'string' | 'number' | 'json' | 'ids';
  /** The JSON of the values offered beside "unset". Beside a text box, they stand in when it is blank. */
  readonly choices: readonly string[];
}

/** What a field holds: typed text and how that is read, or the JSON of a choice. */
export interface FieldValue {
  readonly kind: NonNullable<Field['kind']> | 'choice';
  readonly text: string;
}

type Edit = (name: string, entry: FieldValue | undefined) => void;

const BATCH: Field = {
  name: 'records',
  note: 'optional · several ids, with commas between',
  kind: 'ids',
  choices: [],
};

function toField(name: string, schema: JsonSchema, required: boolean): Field {
  const branches = [schema.anyOf ?? schema.oneOf ?? schema].flat().filter(isObject);
  const types = new Set(branches.flatMap((branch) => branch.type ?? schema.type));
  const nulls = types.delete('null') ? ['null'] : [];
  const [type] = types.size === 1 ? types : [];
  const values = branches.flatMap((branch) => branch.enum ?? branch.const);
  const about = typeof schema.description === 'string' && schema.description;
  const note = `${required ? 'required' : 'optional'}${about ? ` · ${about}` : ''}`;
  const field = { name, note };
  if (!values.includes(undefined))
    return { ...field, choices: values.map((value) => JSON.stringify(value)) };
  if (type === 'boolean') return { ...field, choices: ['true', 'false', ...nulls] };
  if (type === 'string') return { ...field, kind: type, choices: ['""', ...nulls] };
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
    const note = takesBatch ? 'required · unless you give records' : 'required';
    fields.unshift({ name: 'record', note, kind: 'string', choices: [] });
  }
  return fields;
}

/** `entry` decides how the box is read, so that text keeps its meaning when the schema changes. */
function fieldView(
  field: Field,
  at: number,
  entry: FieldValue | undefined,
  edit: Edit,
): TemplateResult {
  const { name, note, choices } = field;
  const chosen = entry?.kind === 'choice' && choices.includes(entry.text) ? entry.text : '';
  const typed = chosen ? undefined : entry;
  const kind = typed?.kind === 'choice' ? 'json' : (typed?.kind ?? field.kind);
  const onInput = (as: FieldValue['kind']) => (event: Event) => {
    const text = (event.target as HTMLInputElement).value;
    edit(name, as === 'choice' && !text ? undefined : { kind: as, text });
  };
  return html`<div class="field">
    <p>
      <code>${name}</code>
      <small id="note-${at}">${note}${kind === 'json' ? ' · as JSON' : ''}</small>
    </p>
    ${
      kind
        ? html`<input
            aria-label=${name}
            aria-describedby="note-${at}"
            placeholder=${kind === 'number' ? 'A number' : ' '}
            .value=${live(typed?.text ?? '')}
            @input=${onInput(kind)}
          />`
        : ''
    }
    ${
      choices.length
        ? html`<select
            aria-label=${kind ? `If blank (${name})` : name}
            aria-describedby="note-${at}"
            @input=${onInput('choice')}
          >
            ${['', ...choices].map(
              (json) =>
                html`<option value=${json} .selected=${live(json === chosen)}>
                  ${json || 'unset'}
                </option>`,
            )}
          </select>`
        : ''
    }
  </div>`;
}

/** Whatever would be sent is shown, so an entry that has no field gets one. */
export function fieldsView(
  fields: readonly Field[],
  entries: ReadonlyMap<string, FieldValue>,
  edit: Edit,
): unknown {
  const strays = [...entries.keys()]
    .filter((name) => !fields.some((field) => field.name === name))
    .map((name): Field => ({ name, note: 'not in the schema', kind: 'json', choices: [] }));
  return repeat(
    [...fields, ...strays],
    ({ name }) => name,
    (field, at) => fieldView(field, at, entries.get(field.name), edit),
  );
}
