import type { DetailedHTMLProps, HTMLAttributes as ReactAttributes } from 'react';
import type { Declarations, ElementAttributes, ElementOf, Listeners } from './attributes.js';

type Elements = {
  [Tag in keyof ElementAttributes]: ElementAttributes[Tag] &
    Listeners &
    DetailedHTMLProps<ReactAttributes<ElementOf<Tag>>, ElementOf<Tag>>;
};

declare module 'react' {
  // oxlint-disable-next-line no-unused-vars -- merging needs the same type parameter
  interface HTMLAttributes<T> extends Declarations {}

  namespace JSX {
    interface IntrinsicElements extends Elements {}
  }
}
