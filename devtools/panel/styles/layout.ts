import { css } from 'lit';

/** The bars, tabs and panes. */
export const layout = css`
  :host {
    display: block;
    height: 100%;
    container: panel tabs / size;
  }
  .panel {
    height: 100%;
    background: var(--background);
    color: var(--text);
    font:
      12px/1.45 system-ui,
      sans-serif;
  }
  .panel,
  .column,
  .main,
  .detail {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
  }
  .scroll {
    position: relative;
    flex: 1;
    min-height: 0;
    overflow: auto;
    overscroll-behavior: contain;
  }
  .bar {
    display: flex;
    flex: none;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 6px;
    padding: 4px 8px;
    border-bottom: 1px solid var(--border);
  }
  .bar.flush {
    flex-wrap: nowrap;
    gap: 2px;
    min-height: 28px;
    padding: 0 4px;
    background: var(--raised);
  }
  .bar.top {
    min-height: 32px;
    /* WebKit lays the page's scrollbar over this edge, where it takes the clicks. */
    padding-right: 14px;
  }
  .bar.tinted {
    background: color-mix(in srgb, var(--accent) 8%, var(--background));
  }
  .bar.error {
    background: color-mix(in srgb, var(--red) 9%, var(--background));
    color: var(--red);
  }
  .bar .message,
  .bar h2 {
    flex: 1;
    min-width: 0;
    overflow-wrap: anywhere;
  }
  .bar h2 {
    display: flex;
    padding: 0 8px;
    overflow: hidden;
    white-space: nowrap;
  }
  .group,
  .brand {
    display: flex;
    align-items: center;
    gap: 4px;
  }
  .brand {
    padding: 0 10px 0 6px;
    font-weight: 650;
  }
  .brand .icon {
    color: var(--accent);
    stroke-width: 1.8;
  }
  .rule {
    height: 16px;
    border-left: 1px solid var(--border);
  }
  .tabs {
    display: flex;
    flex: 1;
    flex-wrap: wrap;
    align-self: stretch;
    min-width: 0;
  }
  .tabs button {
    display: flex;
    align-items: center;
    gap: 5px;
    min-height: 26px;
    padding: 0 10px;
    color: var(--muted);
    white-space: nowrap;
  }
  .tabs button:hover {
    background: var(--hover);
  }
  .tabs [aria-selected='true'] {
    box-shadow: inset 0 -2px var(--accent);
    color: var(--accent);
  }
  .split {
    display: flex;
    flex: 1;
    min-height: 96px;
  }
  /* In a very low panel, the toolbar scrolls away. */
  .column {
    overflow: hidden auto;
  }
  .main {
    container: main / inline-size;
  }
  .detail {
    container: tabs / inline-size;
    border-left: 1px solid var(--border);
  }
  .empty {
    display: grid;
    place-content: center;
    gap: 6px;
    height: 100%;
    padding: 16px;
    text-align: center;
  }
  .empty strong {
    font-size: 14px;
  }
  .empty p {
    max-width: 340px;
    color: var(--muted);
  }
  .footer {
    display: flex;
    flex: none;
    align-items: center;
    gap: 14px;
    height: 24px;
    padding: 0 10px;
    overflow: hidden;
    border-top: 1px solid var(--border);
    background: var(--raised);
    color: var(--muted);
    font-size: 11px;
    white-space: nowrap;
  }
  .link-state::before {
    content: '';
    display: inline-block;
    width: 7px;
    height: 7px;
    margin-right: 5px;
    border-radius: 50%;
    background: var(--tone, var(--muted));
  }
  /* The details go below the list, unless height is scarcer than width. */
  @container panel (width < 600px) or ((width < 760px) and (height >= 340px)) {
    .split {
      flex-direction: column;
    }
    .detail {
      flex: 1.6;
      border-top: 1px solid var(--border);
      border-left: 0;
    }
  }
  @container panel (width < 760px) {
    .brand span {
      display: none;
    }
    .brand {
      padding: 0 4px;
    }
    .tabs button {
      padding: 0 6px;
    }
    .footer {
      gap: 8px;
    }
  }
  /* The tabs get a line of their own, and the buttons that follow them keep the corner. */
  @container panel (width < 520px) {
    .bar.top {
      flex-wrap: wrap;
      justify-content: space-between;
      gap: 0;
      padding-top: 3px;
    }
    .brand span {
      display: inline;
    }
    .top .tabs {
      flex-basis: 100%;
      order: 1;
    }
  }
  @container tabs (width < 460px) {
    .tabs button {
      flex: auto;
      justify-content: center;
      gap: 3px;
      padding: 0 2px;
      font-size: 11px;
    }
  }
`;
