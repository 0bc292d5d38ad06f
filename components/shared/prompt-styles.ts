import { css } from 'lit';
import { dotStyles } from '../connection/styles.js';
import { changeStyles } from './change-view.js';

// Lines divide the rows and each cell clips its ink, so that no text can pass for another row or
// cover one. In a low window the footer would leave no room to read, so it scrolls with the rest.
export const promptStyles = css`
  ${dotStyles}
  ${changeStyles}
  dialog {
    width: min(36em, 100vw - 2em);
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
    padding: min(1.5em, 5vw);
    overflow: auto;
    outline-offset: -4px !important;
  }
  dl {
    display: grid;
    grid-template-columns: fit-content(45%) 1fr;
    gap: 0.3em 1.2em;
    align-items: baseline;
  }
  dl.box {
    gap: 0;
    align-items: stretch;
  }
  ol.box {
    margin: 0;
    padding-inline-start: 2.9em;
  }
  ::marker {
    color: var(--muted);
    font-size: 0.93em;
  }
  .box > :is(dt, dd, p, li) {
    padding-block: 0.3em;
  }
  .box > dt {
    padding-inline-end: 1.2em;
    line-height: 1.56;
  }
  .box > dd ~ *,
  .box > p + p,
  li + li {
    border-top: 1px solid var(--border);
  }
  dt,
  dd,
  h2,
  h3,
  p {
    overflow: clip;
  }
  .box > p > *,
  li > p > *,
  mark.tag {
    display: inline-block;
    margin-inline-end: 0.4em;
  }
  q,
  bdi {
    white-space: break-spaces;
  }
  mark,
  [part='hint'] {
    background: none;
    color: var(--accent);
    font-weight: 600;
  }
  [part='hint']:not(:empty) {
    padding: 0.4em 1.4em;
    border-top: 1px solid var(--border);
    text-align: center;
  }
  [part='selection'] [tabindex] {
    max-height: 10.5em;
    overflow: auto;
  }
  [part='notice'] {
    border: 1px solid var(--accent);
  }
  h3 {
    margin: 0 0 0.4em;
    font-size: 1em;
  }
  dl + h3,
  .by {
    margin-top: 0.5em;
  }
  dl + h3 {
    margin-top: 1em;
  }
  .given > dt {
    color: inherit;
    font-size: 1em;
    line-height: inherit;
  }
  .given > dd {
    font-weight: 600;
  }
  .given small {
    margin-inline-start: 0.4em;
  }
  .given :is(.before, .arrow, code, small) {
    font-weight: 400;
  }
  .link {
    display: flex;
    gap: 0.6em;
    align-items: center;
    padding: 0.4em min(1.5em, 5vw);
    border-top: 1px solid var(--border);
    background: #8881;
  }
  .link > button {
    margin-inline-start: auto;
    padding: 0.15em 0.7em;
    font-size: 0.93em;
  }
  footer {
    justify-content: end;
    padding: 1em min(1.5em, 5vw);
    border-top: 1px solid var(--border);
    font-variant-numeric: tabular-nums;
  }
  /* Three buttons need the whole row. */
  footer:has([value='always']) > small {
    flex-basis: 100%;
  }
  @media (width < 30em) {
    footer:has([value='always']) > button {
      flex-grow: 1;
    }
    li > p > b {
      display: block;
    }
  }
  @media (width < 18em) {
    dl {
      display: block;
    }
    dl.box > dd {
      padding: 0 0.6em 0.3em;
      border: 0;
    }
  }
  @media (height < 26em) {
    dialog[open] {
      display: block;
    }
  }
`;
