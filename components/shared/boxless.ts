import { css } from '@lit/reactive-element';

/** For an element that must take no cell or gap in its parent's layout. */
export const boxless = css`
  :host {
    display: contents;
  }
`;
