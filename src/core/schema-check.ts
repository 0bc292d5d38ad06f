import { dereference, validate, type OutputUnit, type Schema } from '@cfworker/json-schema';
import { coreError, type CallError } from './call-error.js';
import { clipText } from './clip.js';
import { isObject, type JsonObject, type JsonSchema } from './json.js';
import { replaceSlowFormats } from './schema-formats.js';
import { guardPatterns, type Lookup } from './schema-patterns.js';
import { noSuchArgument, takes } from './schema-words.js';

const compiled = new WeakMap<JsonSchema, [Schema, Lookup]>();

const MAX_FAULTS = 5;

/** Keywords whose errors only say that something below them failed. */
const WRAPPERS =
  /^(if|allOf|dependentSchemas|\$.*|(prefix|pattern|additional|unevaluated)?(items|properties))$/i;

export function refusal(faults: readonly (readonly [field: string, message: string])[]): CallError {
  const named = faults
    .slice(0, MAX_FAULTS)
    .map(([field, text]) => (field ? `${field}: ${text}` : text));
  return coreError(
    'INVALID_PARAMS',
    `${clipText(named.join(' '), 1000)} Correct the input and call again.`,
  );
}

/** The validator asks `key in object`, which every object answers for `constructor`. */
function bare(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(bare);
  if (!isObject(value)) return value;
  const copy = Object.create(null) as JsonObject;
  for (const key of Object.keys(value)) copy[key.replace(/\p{Cs}/gu, '\ufffd')] = bare(value[key]);
  return copy;
}

function compile(schema: JsonSchema): [Schema, Lookup] {
  if (!compiled.has(schema)) {
    // The validator writes on its schema, and passes over `$dynamicRef` without checking it.
    const text = JSON.stringify(schema);
    if (text.includes('"$dynamicRef"')) throw new Error('$dynamicRef is not supported');
    const copy = JSON.parse(text) as Schema;
    const lookup = dereference(copy);
    if (text.includes('"format"')) replaceSlowFormats();
    compiled.set(schema, [text.includes('"pattern') ? guardPatterns(copy, lookup) : copy, lookup]);
  }
  return compiled.get(schema)!;
}

const stepsOf = (pointer: string): string[] =>
  pointer
    .split('/')
    .slice(1)
    .map((step) => decodeURIComponent(step).replaceAll('~1', '/').replaceAll('~0', '~'));

/** The schema that holds a keyword, and the properties declared for its value on the way there. */
function locate(keywordLocation: string, root: Schema, lookup: Lookup): [Schema, JsonObject] {
  let schema = root;
  let properties: JsonObject = { ...root.properties };
  for (const step of stepsOf(keywordLocation).slice(0, -1)) {
    const address =
      step === '$ref'
        ? schema.__absolute_ref__
        : step === '$recursiveRef' && schema.__absolute_recursive_ref__;
    const next = ((address ? lookup[address] : schema[step]) ?? {}) as Schema;
    // The labels of a list's choices are in the list's description.
    schema =
      step === 'items' && next.enum
        ? { description: schema.description as unknown, ...next }
        : next;
    properties = { ...(/items|properties/i.test(step) ? {} : properties), ...schema.properties };
  }
  return [schema, properties];
}

/** Words the validator's errors, which come with each parent ahead of its causes. */
function faultsOf(errors: OutputUnit[], root: Schema, lookup: Lookup): Map<string, string> {
  const faults = new Map<string, string>();
  const below = (place: string): OutputUnit[] =>
    errors.filter(({ keywordLocation }) => keywordLocation.startsWith(`${place}/`));
  // The error of a `false` schema does not say where that is.
  errors.forEach((error, at) => {
    if (error.keyword === 'false') error.keywordLocation = `${errors[at - 1]?.keywordLocation}/`;
  });
  // An item that `contains` did not count is no fault, and its error comes ahead of the count's.
  const count = errors.find(({ keyword }) => keyword === 'minContains');
  const skipped = new Set(count && below(count.keywordLocation.replace(/minC(?=ontains$)/, 'c')));
  for (const unit of errors) {
    const { keyword, keywordLocation, instanceLocation, error } = unit;
    if (faults.size === MAX_FAULTS) break;
    if (skipped.has(unit) || WRAPPERS.test(keyword)) continue;
    const [schema, properties] = locate(keywordLocation.replace(/\/$/, ''), root, lookup);
    const missing =
      /^(required|depend)/.test(keyword) && /(?:property|not have) "(.*)"\.$/s.exec(error)?.[1];
    if (keyword === 'dependencies' && !missing) continue;
    for (const cause of below(keywordLocation)) skipped.add(cause);

    const path = stepsOf(instanceLocation);
    let text = `It takes ${takes(schema, lookup)}.`;
    if (missing) {
      path.push(missing);
      const wanted = properties[missing];
      text = `It is missing.${isObject(wanted) ? ` It takes ${takes(wanted, lookup)}.` : ''}`;
    } else if (keyword === 'false') {
      text = /\/(additional|unevaluated)Properties\/$/.test(keywordLocation)
        ? noSuchArgument(Object.keys(properties))
        : 'It is not accepted. Leave it out.';
    } else if (keyword === 'anyOf' || keyword === 'oneOf') {
      // If the value has the type and the tag of just one alternative, the fault lies inside that.
      const branches = (schema[keyword] as unknown[]).map((_, at) =>
        below(`${keywordLocation}/${at}`),
      );
      const [meant, other] = branches.filter((causes) =>
        causes.every(
          (cause) =>
            cause.keyword !== 'const' &&
            (cause.instanceLocation !== instanceLocation ||
              cause.keyword === 'required' ||
              WRAPPERS.test(cause.keyword)),
        ),
      );
      if (meant?.length && !other) {
        for (const cause of meant) skipped.delete(cause);
        continue;
      }
      if (branches.some((causes) => !causes.length))
        text = `It fits more than one alternative. ${text}`;
    }
    const field = clipText(path.join('.'), 100);
    // A text that is too long has met no pattern, so what those say of it means nothing.
    if (!faults.has(field) || keyword === 'maxLength')
      faults.set(field, field ? text : text.replace('It', 'The input'));
  }
  return faults;
}

export function checkSchema(schema: JsonSchema, input: JsonObject): void {
  let faults;
  try {
    const [root, lookup] = compile(schema);
    const { errors } = validate(bare(input), root, '2020-12', lookup, true);
    if (!errors.length) return;
    faults = faultsOf(errors, root, lookup);
  } catch (error) {
    throw coreError(
      'INVALID_SCHEMA',
      `The page's schema is unusable (${clipText(String(error), 200)}). Its author must mend it.`,
    );
  }
  throw refusal([...faults]);
}
