import { css } from 'lit';

export const promptStyles = css`
  dialog {
    width: min(34em, 100vw - 2em);
    max-width: none;
    padding: 0;
    border: 1px solid var(--border);
    border-radius: calc(var(--radius) * 1.75);
    outline: 0 !important;
    box-shadow: 0 24px 64px #0005;
    /* A page's own modal may have turned these off for everything outside it. */
    pointer-events: auto;
    visibility: visible;
  }
  dialog[open] {
    display: flex;
    flex-direction: column;
  }
  ::backdrop {
    background: var(--pling-backdrop, #0b0c1299);
  }
  section {
    display: grid;
    gap: 1em;
    padding: 1.5em;
    overflow: auto;
    outline-offset: -4px !important;
  }
  dl {
    display: grid;
    grid-template-columns: fit-content(35%) 1fr;
    gap: 0.3em 1.2em;
    align-items: baseline;
  }
  q {
    white-space: pre-wrap;
  }
  h3 {
    margin: 0 0 0.4em;
    font-size: 1em;
  }
  footer {
    justify-content: end;
    padding: 1em 1.5em;
    border-top: 1px solid var(--border);
    font-variant-numeric: tabular-nums;
  }
`;
