/** The names in an attribute, split at spaces or commas. */
export const splitNames = (text: unknown = ''): string[] =>
  String((text as string | null) ?? '')
    .normalize()
    .split(/[\s,]+/)
    .filter(Boolean);
