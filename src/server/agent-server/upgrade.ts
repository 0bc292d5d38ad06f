export interface VerifyBridgeUpgradeOptions {
  /** Compared exactly with the `Origin` header. There are no wildcards. */
  readonly allowedOrigins: readonly string[];
}

export type BridgeUpgradeVerdict = { ok: true } | { ok: false; status: number; reason: string };

/** Decides by its `Origin` whether a request may open the bridge. */
export function verifyBridgeUpgrade(
  request: Request,
  { allowedOrigins }: VerifyBridgeUpgradeOptions,
): BridgeUpgradeVerdict {
  const origin = request.headers.get('origin');
  // `some`, because a string given in place of the list would match any part of itself.
  if (origin && allowedOrigins.some((allowed) => allowed === origin)) return { ok: true };
  const reason = origin
    ? `The origin ${JSON.stringify(origin)} is not in allowedOrigins.`
    : 'The request has no Origin header.';
  return { ok: false, status: 403, reason };
}
