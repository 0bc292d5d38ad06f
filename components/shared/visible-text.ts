/** Characters that draw nothing, pass for a space, or reorder their neighbours. */
const UNSEEN = /(?![ \n\t])[\p{C}\p{Z}\p{DI}\u2800]/gu;

/** Spells out what the eye would miss, so that text cannot read as other than it is. */
export function visibleText(text: string): string {
  return text.replace(
    UNSEEN,
    (character) => `⟨U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}⟩`,
  );
}
