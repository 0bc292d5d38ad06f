import * as z from 'zod/mini';

const KEY = 'pling.devtools.dock';

export const THEMES = ['system', 'light', 'dark'] as const;

const schema = z.object({
  version: z.literal(1),
  open: z.boolean(),
  side: z.enum(['bottom', 'right']),
  height: z.number(),
  width: z.number(),
  theme: z.enum(THEMES),
});

export type Preferences = z.infer<typeof schema>;

export function loadPreferences(): Preferences {
  try {
    return schema.parse(JSON.parse(localStorage.getItem(KEY) ?? ''));
  } catch {
    return { version: 1, open: false, side: 'bottom', height: 400, width: 600, theme: 'system' };
  }
}

export function savePreferences(preferences: Preferences): void {
  try {
    localStorage.setItem(KEY, JSON.stringify(preferences));
  } catch {
    // Without storage, the choice lasts as long as the page.
  }
}
