import type { HTMLAttributes as VueAttributes, PublicProps } from 'vue';
import type { Declarations, ElementAttributes, ElementOf, Listeners } from './attributes.js';

/** Vue's type checker reads `a-b` as `aB` on a component. */
type Camel<Name> = Name extends `${infer First}-${infer Rest}`
  ? `${First}${Capitalize<Camel<Rest>>}`
  : Name & string;

type VueListeners = {
  [
    Name in keyof Listeners as Name extends `on${infer Event}` ? Camel<`on-${Event}`> : never
  ]: Listeners[Name];
};

type Props<Attributes> = { [Name in keyof Attributes as Camel<Name>]: Attributes[Name] };

type Elements = {
  [Tag in keyof ElementAttributes]: new () => ElementOf<Tag> & {
    $props: Props<ElementAttributes[Tag]> & VueListeners & VueAttributes & PublicProps;
  };
};

declare module 'vue' {
  interface HTMLAttributes extends Declarations {}
  interface GlobalComponents extends Elements {}
}
