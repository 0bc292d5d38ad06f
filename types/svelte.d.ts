import type { HTMLAttributes as SvelteAttributes } from 'svelte/elements';
import type { Declarations, ElementAttributes, ElementOf, Listeners } from './attributes.js';

type Elements = {
  [Tag in keyof ElementAttributes]: ElementAttributes[Tag] &
    Listeners &
    SvelteAttributes<ElementOf<Tag>>;
};

declare module 'svelte/elements' {
  // oxlint-disable-next-line no-unused-vars -- merging needs the same type parameter
  interface HTMLAttributes<T extends EventTarget> extends Declarations {}
  interface SvelteHTMLElements extends Elements {}
}
