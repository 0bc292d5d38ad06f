/**
 * Gives each text a unique name of at most `max` characters that starts with a letter. The
 * result does not depend on their order. A name that would be cut, emptied, shared or
 * `reserved` ends in a digest of its text.
 */
export function portableNames(
  texts: readonly string[],
  max: number,
  reserved: readonly string[],
): Map<string, string> {
  const taken = new Set(reserved);
  const names = new Map<string, string>();
  // A dot sorts before an underscore, so `todo.add` is `todo_add` whatever stands beside it.
  for (const text of [...texts].sort()) {
    const unaccented = text.normalize('NFKD').replace(/\p{M}/gu, '');
    const plain = unaccented
      .replace(/[^\w-]+/g, '_')
      .replace(/^[_-]+|_$/g, '')
      .replace(/^(?![a-z])/i, 'x');
    const lossy = plain.length > max || /[^ -~]/.test(unaccented);
    let name = lossy ? '' : plain;
    for (let salt = 0; !name || taken.has(name); salt++) {
      name = `${plain.slice(0, max - 7)}_${digest(text, salt)}`;
    }
    taken.add(name);
    names.set(text, name);
  }
  return names;
}

/** Six characters of FNV-1a. */
function digest(text: string, salt: number): string {
  let hash = 0x811c9dc5 + salt;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x1000193);
  return (hash >>> 1).toString(36).padStart(6, '0');
}
