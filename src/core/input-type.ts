/** The part of Standard Schema (zod, valibot, arktype) that we use. */
export interface StandardSchema<Output = unknown> {
  readonly '~standard': {
    readonly validate: (value: unknown) => StandardResult | Promise<StandardResult>;
    readonly types?: { readonly output: Output } | undefined;
    readonly jsonSchema?: {
      input(options: { readonly target: 'draft-2020-12' }): Record<string, unknown>;
    };
  };
}

interface StandardResult {
  readonly value?: unknown;
  readonly issues?:
    | readonly {
        readonly message: string;
        readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
      }[]
    | undefined;
}

interface Primitives {
  string: string;
  number: number;
  integer: number;
  boolean: boolean;
  null: null;
}

type RequiredKeys<Schema> = Schema extends { required: readonly (infer Key)[] } ? Key : never;

type FromProperties<Properties, Needed> = {
  -readonly [Key in keyof Properties & Needed]: FromJsonSchema<Properties[Key]>;
} & {
  -readonly [Key in Exclude<keyof Properties, Needed>]?: FromJsonSchema<Properties[Key]>;
};

type FromJsonSchema<Schema> = Schema extends { const: infer Value }
  ? Value
  : Schema extends { enum: readonly (infer Value)[] }
    ? Value
    : Schema extends { properties: infer Properties }
      ? FromProperties<Properties, RequiredKeys<Schema>>
      : Schema extends { type: 'array' }
        ? (Schema extends { items: infer Item } ? FromJsonSchema<Item> : unknown)[]
        : Schema extends { type: infer Name extends keyof Primitives }
          ? Primitives[Name]
          : unknown;

/** The type of `run`'s first argument, for a Standard Schema or a literal JSON Schema. */
export type InputOf<Schema> =
  Schema extends StandardSchema<infer Output>
    ? Output
    : Schema extends { properties: object }
      ? FromJsonSchema<Schema>
      : Record<string, unknown>;
