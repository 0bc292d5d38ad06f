/** In a layer, so that any rule of the app's own stylesheet wins. */
export const PAGE_STYLE = `@layer pling {
  :root { color-scheme: light dark; }
  * { box-sizing: border-box; margin: 0; }
  body {
    --accent: var(--pling-accent, light-dark(#4338ca, #a5b4fc));
    --on-accent: var(--pling-on-accent, light-dark(#fff, #17172e));
    --danger: var(--pling-danger, light-dark(#b42318, #fda29b));
    --background: var(--pling-background, light-dark(#fff, #1b1c22));
    --text: var(--pling-text, light-dark(#1b1c22, #ececf1));
    --muted: var(--pling-muted, light-dark(#5b5e6b, #a6a9b6));
    --border: var(--pling-border, light-dark(#d9dbe3, #3a3c47));
    --radius: var(--pling-radius, 8px);
    display: grid;
    place-items: center;
    min-height: 100dvh;
    padding: 1rem;
    background: color-mix(in srgb, var(--background), light-dark(#dcdce4, #000) 35%);
    color: var(--text);
    font: var(--pling-font, 15px/1.5 system-ui, sans-serif);
    overflow-wrap: anywhere;
  }
  main, form { display: grid; grid-template-columns: minmax(0, 1fr); gap: 1.25rem; }
  main {
    width: min(29rem, 100%);
    padding: clamp(1.25rem, 6vw, 2rem);
    border: 1px solid var(--border);
    border-radius: calc(var(--radius) * 1.5);
    background: var(--background);
    box-shadow: 0 8px 32px #0000000f;
  }
  .app { margin-bottom: .5rem; color: var(--accent); font-weight: 600; }
  /* A name with stacked accents must not draw over the lines around it. */
  h1 { overflow: hidden; font-size: 1.45em; line-height: 1.3; letter-spacing: -.01em; }
  h1 + p { margin-top: .5rem; }
  h1 + p, small, .detail { color: var(--muted); }
  strong { color: var(--text); font-weight: 600; }
  small, .detail { display: block; font-size: .87em; }
  .detail, label small { font-family: ui-monospace, 'DejaVu Sans Mono', monospace; font-size: .8em; }
  fieldset { min-width: 0; padding: 0; border: 0; }
  legend { margin-bottom: .5rem; padding: 0; font-weight: 600; }
  .scopes { border: 1px solid var(--border); border-radius: var(--radius); }
  .scopes > * { display: flex; gap: .75rem; padding: .7rem .9rem; }
  .scopes > * + * { border-top: 1px solid var(--border); }
  label { cursor: pointer; }
  input { flex: none; width: 1.15em; height: 1.5em; font: inherit; accent-color: var(--accent); }
  .problem { margin-top: .5rem; color: var(--danger); }
  .return {
    padding: .75rem .9rem;
    border-radius: var(--radius);
    background: color-mix(in srgb, var(--accent) 8%, transparent);
  }
  .return small { margin-top: .25rem; }
  .buttons { display: grid; grid-template-columns: 1fr 1fr; gap: .75rem; }
  button {
    min-height: 2.75rem;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: none;
    color: inherit;
    font: inherit;
    font-weight: 600;
    cursor: pointer;
  }
  button:hover { border-color: currentColor; }
  button[value=allow] { border-color: transparent; background: var(--accent); color: var(--on-accent); }
  button[value=allow]:hover { filter: brightness(1.1); }
  :focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
}`;
