const FNV_OFFSET = 0xcbf29ce484222325n;
const FNV_PRIME = 0x100000001b3n;

/** The id under which a member travels on the bridge: 64-bit FNV-1a of `tag:member`. */
export function opaqueActionId(tag: string, member: string): string {
  let hash = FNV_OFFSET;
  for (const byte of new TextEncoder().encode(`${tag}:${member}`)) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * FNV_PRIME);
  }
  return `a_${hash.toString(16).padStart(16, '0')}`;
}

/** Splits `tag/member` at its first slash. */
export function parseToolName(toolName: string): { tag: string; member: string } | null {
  const slash = toolName.indexOf('/');
  return slash < 0 ? null : { tag: toolName.slice(0, slash), member: toolName.slice(slash + 1) };
}

export function opaqueActionIdForTool(toolName: string): string | null {
  const name = parseToolName(toolName);
  return name && opaqueActionId(name.tag, name.member);
}
