import { css } from 'lit';

/** Buttons and text, as every one of our views shows them. */
export const controls = css`
  * {
    box-sizing: border-box;
  }
  :focus-visible {
    outline: 2px solid var(--accent);
    outline-offset: 2px;
  }
  h2,
  p,
  dl,
  dd,
  pre {
    margin: 0;
  }
  h2 {
    font-size: 1.25em;
    line-height: 1.3;
  }
  small,
  dt {
    color: var(--muted);
    font-size: 0.93em;
  }
  code,
  pre {
    font:
      0.93em/1.5 ui-monospace,
      monospace;
    white-space: pre-wrap;
  }
  button {
    flex: none;
    padding: 0.45em 1em;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: none;
    color: inherit;
    font: inherit;
    font-weight: 600;
    cursor: pointer;
  }
  button:hover,
  .box {
    background: #8881;
  }
  button:disabled,
  [aria-disabled='true'] {
    opacity: 0.5;
    cursor: default;
  }
  button.primary {
    border-color: transparent;
    background: var(--accent);
    color: var(--on-accent);
  }
  .row {
    display: flex;
    flex-wrap: wrap;
    gap: 0.6em;
    align-items: center;
  }
  .row > :first-child {
    margin-inline-end: auto;
  }
  .box {
    padding: 0.7em 0.9em;
    border-radius: var(--radius);
  }
  .tag {
    padding: 0.1em 0.6em;
    border: 1px solid;
    border-radius: 1em;
    color: var(--accent);
    font-size: 0.8em;
    font-weight: 600;
  }
  .destructive {
    --accent: var(--danger);
  }
  .panel {
    background: var(--background);
    color: var(--text);
    font: var(--font);
    text-align: start;
    overflow-wrap: anywhere;
  }
`;
