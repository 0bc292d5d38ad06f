import { css } from 'lit';

/** The colours and type of our elements. Each follows a `--pling-*` property that pages may set. */
export const theme = css`
  :host {
    --accent: var(--pling-accent, light-dark(#4338ca, #a5b4fc));
    --on-accent: var(--pling-on-accent, light-dark(#fff, #17172e));
    --danger: var(--pling-danger, light-dark(#b42318, #fda29b));
    --background: var(--pling-background, light-dark(#fff, #1b1c22));
    --text: var(--pling-text, light-dark(#1b1c22, #ececf1));
    --muted: var(--pling-muted, light-dark(#5b5e6b, #a6a9b6));
    --border: var(--pling-border, light-dark(#d9dbe3, #3a3c47));
    --radius: var(--pling-radius, 8px);
    --font: var(--pling-font, 14px/1.45 system-ui, sans-serif);
  }
`;
