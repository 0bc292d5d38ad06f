import type { AdapterPayload, Client } from 'oidc-provider';
import { clipText } from '../../../core/clip.js';
import { DirectoryError } from '../../directory.js';
import { DAY_MS } from '../limits.js';
import { hashOf, Table, type RowStore } from './table.js';

const UNUSED = { keepMs: DAY_MS, max: 5000 };
/** A used client is kept this long after its last grant, so that it can return under its old id. */
const USED = { keepMs: 60 * DAY_MS, maxPerUser: 200 };
export const MAX_METADATA_BYTES = 16_384;
const MAX_NAME_LENGTH = 80;

/** Other metadata is never used here, and could only get a client refused or an address fetched. */
const KEPT_METADATA = new Set([
  'client_id',
  'client_id_issued_at',
  'client_name',
  'client_secret',
  'client_secret_expires_at',
  'jwks',
  'jwks_uri',
  'redirect_uris',
  'token_endpoint_auth_method',
  'token_endpoint_auth_methods_supported',
  'token_endpoint_auth_signing_alg',
]);

interface Registered {
  readonly metadata: AdapterPayload;
  readonly until: number;
  /** The first who used it. It counts against them, so that no other user can crowd it out. */
  readonly userId: string;
}

/** The clients that registered themselves. Anyone may, so those that nobody uses soon lapse. */
export class Clients {
  readonly #unused: Table<Registered>;
  readonly #used: Table<Registered>;
  readonly #keepMs: number;

  constructor(store: RowStore, grantIdleMs: number) {
    const table = (kind: string, max: number): Table<Registered> =>
      new Table(store, kind, ({ until, userId }) => ({ until, group: userId, max }));
    this.#unused = table('new-client', UNUSED.max);
    this.#used = table('client', USED.maxPerUser);
    this.#keepMs = grantIdleMs + USED.keepMs;
  }

  async register(id: string, { client_secret: secret, ...given }: AdapterPayload): Promise<void> {
    const metadata = { ...given, client_secret: secret && hashOf(secret) };
    if (Buffer.byteLength(JSON.stringify(metadata)) > MAX_METADATA_BYTES) {
      throw new DirectoryError(
        'INVALID_REQUEST',
        `The client's metadata is over ${MAX_METADATA_BYTES} bytes. Register fewer redirect_uris or keys.`,
      );
    }
    await this.#unused.put(id, { metadata, until: Date.now() + UNUSED.keepMs, userId: '' });
  }

  async find(id: string): Promise<AdapterPayload | undefined> {
    return ((await this.#used.get(id)) ?? (await this.#unused.get(id)))?.metadata;
  }

  /**
   * Renews a client's record whenever it is issued a token. A client whose id is the address of its
   * metadata document has no record.
   */
  async keep(id: string, userId: string): Promise<void> {
    const until = Date.now() + this.#keepMs;
    if (await this.#used.update(id, (client) => ({ ...client, until }))) return;
    const unused = await this.#unused.get(id);
    if (unused) await this.#used.add(id, { ...unused, until, userId });
  }
}

/** Reduces what a client says of itself, in place, to the one kind of client that is served. */
export function tidyMetadata(metadata: Record<string, unknown>): void {
  for (const [key, value] of Object.entries(metadata)) {
    if (!KEPT_METADATA.has(key) || value === null || value === '') delete metadata[key];
  }
  Object.assign(metadata, {
    // Lets a loopback redirect use any port, and refuses plain HTTP to any other host.
    application_type: 'native',
    grant_types: ['authorization_code', 'refresh_token'],
    response_types: ['code'],
  });
}

/** On one line, with no character that could hide or reorder the words around it. */
export function nameOf({ clientName = '' }: Client): string {
  // Joiners stay, since Persian and emoji need them.
  const shown = clientName.replace(/(?![\u200c\u200d]|\ufe0f)[\p{Cf}\p{DI}]/gu, '');
  const name = clipText(shown.replace(/[\s\p{Cc}]+/gu, ' ').trim(), MAX_NAME_LENGTH);
  return /[\p{L}\p{N}\p{S}]/u.test(name) ? name : 'An unnamed agent';
}

/** Any app may claim a scheme of its own, so the host in such an address would prove nothing. */
export function hostOf(redirectUri: string): string {
  const { protocol, host } = new URL(redirectUri);
  return ['https:', 'http:'].includes(protocol) ? host : protocol;
}
