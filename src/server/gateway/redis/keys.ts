/** Raise it with a change of form that the last release would misread. Nodes of two versions share nothing. */
const FORMAT_VERSION = 1;

export interface Keys {
  /** Sorted set: revocations, by time. */
  readonly revocations: string;
  /** Matches every key. */
  readonly all: string;
  /** Set by every node but those of the first release, which did not note when a record began. */
  readonly dated: string;
  /** Channel: to every node. */
  readonly everyone: string;
  /** The rate limiter's counters begin with it. */
  readonly rates: string;
  /** A node's channel, and the key whose loss tells it that Redis was emptied. */
  node(id: string): string;
  /** Sorted set: the nodes that hold pages of a user, by when that entry lapses. */
  presence(userId: string): string;
  reservation(name: string): string;
  /** Sorted set: a user's cancelled calls, by time. */
  cancellations(userId: string): string;
  /** A record of the authorization server: a client, a grant or a token. */
  row(key: string): string;
  /** Sorted set: the keys of such records, by when they lapse. */
  rowGroup(name: string): string;
}

export function keysFor(prefix = 'pling'): Keys {
  const base = `${prefix}:${FORMAT_VERSION}`;
  return {
    revocations: `${base}:revocations`,
    all: `${base.replace(/[*?[\]\\]/g, '\\$&')}:*`,
    dated: `${base}:dated`,
    everyone: `${base}:nodes`,
    rates: `${base}:rate`,
    node: (id) => `${base}:node:${id}`,
    presence: (userId) => `${base}:presence:${userId}`,
    reservation: (name) => `${base}:reservation:${name}`,
    cancellations: (userId) => `${base}:cancellations:${userId}`,
    row: (key) => `${base}:oauth:${key}`,
    rowGroup: (name) => `${base}:oauth-group:${name}`,
  };
}
