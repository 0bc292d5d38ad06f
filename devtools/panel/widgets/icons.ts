import { html, type TemplateResult } from 'lit';

const RING = 'M8 2.25a5.75 5.75 0 1 0 0 11.5a5.75 5.75 0 1 0 0-11.5';
const WINDOW = 'M2.5 3h11v10h-11z';

const PATHS = {
  logo: 'M8 3v6M8 12.4v.2M4.2 4.6a5 5 0 0 0 0 5M11.8 4.6a5 5 0 0 1 0 5',
  done: 'M3.5 8.5l3 3 6-7',
  running: 'M8 2.25a5.75 5.75 0 1 1-5.75 5.75',
  pending: `${RING}M8 5v3.2l2 1.3`,
  unknown: 'M5.5 6a2.5 2.5 0 1 1 3.6 2.2c-.7.4-1.1.9-1.1 1.6M8 12.6v.1',
  failed: `${RING}M6 6l4 4M10 6l-4 4`,
  refused: `${RING}M5.2 8h5.6`,
  protocol: 'M8 2.5l6 10.5H2zM8 6.7v2.6M8 11.2v.1',
  close: 'M4 4l8 8M12 4l-8 8',
  none: 'M5 8h6',
  pause: 'M5.5 3.5v9M10.5 3.5v9',
  play: 'M5 3.2v9.6L12.5 8z',
  clear: `${RING}M4 12l8-8`,
  export: 'M8 2.5v7.5M5 7.2l3 3 3-3M3 11.5v2h10v-2',
  import: 'M8 10.2V2.7M5 5.5l3-3 3 3M3 11.5v2h10v-2',
  reload: 'M13 8a5 5 0 1 1-1.6-3.7L13 5.8M13 2.8v3h-3',
  search: 'M7 3a4 4 0 1 0 0 8a4 4 0 1 0 0-8M10 10l3.2 3.2',
  in: 'M8 3v10M4.5 9.5L8 13l3.5-3.5',
  out: 'M8 13V3M4.5 6.5L8 3l3.5 3.5',
  previous: 'M10 4L6 8l4 4',
  next: 'M6 4l4 4-4 4',
  bottom: `${WINDOW}M2.5 9.5h11`,
  right: `${WINDOW}M9.5 3v10`,
  theme: `${RING}v11.5M8 5.5h3.5M8 8h5M8 10.5h3.5`,
} as const;

export type IconName = keyof typeof PATHS;

export function icon(name: IconName): TemplateResult {
  return html`<svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
    <path d=${PATHS[name]} />
  </svg>`;
}
