import { LRUCache } from 'lru-cache';

/**
 * What each kind of work costs a tenant, in milliseconds of its allowance. That is ten to twenty
 * times the processor time that the work takes.
 */
export const COST = {
  capability: 0.15,
  frame: 0.5,
  envelope: 4,
  catalog: 2,
  mcpRequest: 20,
  refusal: 20,
  connection: 20,
} as const;

/** The cost of reading or writing JSON of this weight. */
export const costOfWeight = (weight: number): number => weight / 2 ** 15;

/** What a tenant may spend at once before it waits. It can owe at most as much again. */
const BURST_MS = 4000;
/** The shorter burst of a tenant whose many requests are delaying a lighter neighbour's. */
const CROWD_BURST_MS = 1000;
/** A wait gives up at a random point in its second half, so that retries do not come together. */
const LONGEST_WAIT_MS = 4000;
const MAX_WAITING = 4096;
const MAX_WAITING_IN_LANE = MAX_WAITING / 2;
/** For this long after a neighbour's request, a tenant over twice as busy pays for each request. */
const PRESENT_MS = 1000;
/** For this long after it, such a tenant's requests enter one by one, and heavy work is charged. */
const EXPECTED_MS = 15_000;
const MAX_NEIGHBOURS = 8;
const MAX_LANES = 10_000;

/** Each has its own allowance, so that a page is not slowed by its agents, nor they by a stranger. */
export type Traffic = 'agents' | 'pages' | 'strangers';

/** One tenant's traffic of one kind. */
interface Lane {
  readonly tenant: string;
  /** When all that it has spent is paid off. */
  paidAt: number;
  /** The cost of its requests that are under way. */
  load: number;
  /** When its last request began, and its load then. */
  seen: { at: number; load: number };
  /** Oldest first. Each is called to let it go on. */
  readonly waiting: Set<() => void>;
  serving: boolean;
}

/**
 * Shares out the process's time. A quick refusal invites a quick retry, so a tenant that has spent
 * its allowance waits before anything more of it is read, which costs us a timer. Refusals always
 * count. Work that succeeds counts only while it could delay a neighbour: another tenant that has
 * made a request lately.
 */
export class Pace {
  /** Sized by count, as `max` would allocate every slot at once. */
  readonly #lanes = new LRUCache<string, Lane>({ maxSize: MAX_LANES, sizeCalculation: () => 1 });
  readonly #neighbours = new Set<Lane>();
  readonly #scale: number;
  #waiting = 0;

  /** Every cost is multiplied by `scale`. */
  constructor(scale: number) {
    this.#scale = scale;
  }

  isBehind(traffic: Traffic, tenant: string): boolean {
    const lane = this.#lanes.get(`${traffic} ${tenant}`);
    return lane !== undefined && (lane.waiting.size > 0 || delayOf(lane) > 0);
  }

  /** Resolves to true at the tenant's turn, or to false if that is too far off. */
  async turn(traffic: Traffic, tenant: string): Promise<boolean> {
    const lane = this.#lane(traffic, tenant);
    if (!this.isBehind(traffic, tenant) && !this.#hasNeighbour(tenant, lane.load / 2, EXPECTED_MS))
      return true;
    if (this.#waiting >= MAX_WAITING || lane.waiting.size >= MAX_WAITING_IN_LANE) return false;
    this.#waiting++;
    return new Promise((resolve) => {
      const end = (inTime: boolean): void => {
        clearTimeout(timer);
        leave();
        this.#waiting--;
        resolve(inTime);
      };
      const timer = setTimeout(end, (LONGEST_WAIT_MS * (1 + Math.random())) / 2, false).unref();
      const leave = this.queue(traffic, tenant, () => end(true));
    });
  }

  /** Calls `proceed` at the tenant's turn, however late. The result gives up the place. */
  queue(traffic: Traffic, tenant: string, proceed: () => void): () => void {
    const lane = this.#lane(traffic, tenant);
    lane.waiting.add(proceed);
    if (!lane.serving) serveLater(lane);
    return () => lane.waiting.delete(proceed);
  }

  spend(traffic: Traffic, tenant: string, cost: number): void {
    const lane = this.#lane(traffic, tenant);
    const now = performance.now();
    lane.paidAt = Math.min(Math.max(lane.paidAt, now) + cost * this.#scale, now + 2 * BURST_MS);
  }

  /**
   * Slows a loop of refusals that belong to no known tenant. Only the refusal waits, behind those
   * of the same `stranger`, so whatever succeeds from that address is served as ever.
   */
  async slowRefusal(stranger: string): Promise<void> {
    await this.turn('strangers', stranger);
    this.spend('strangers', stranger, COST.refusal);
  }

  /** Spends only if the work may have kept a neighbour waiting. */
  work(traffic: Traffic, tenant: string, cost: number): void {
    if (this.#hasNeighbour(tenant, Infinity, EXPECTED_MS)) this.spend(traffic, tenant, cost);
  }

  /**
   * Notes that an agent's request begins. It is charged only if a neighbour is under half as busy.
   * Call the result when the request ends.
   */
  begin(tenant: string, cost: number): () => void {
    const lane = this.#lane('agents', tenant);
    lane.load += cost;
    const load = lane.load + lane.waiting.size * cost;
    if (this.#hasNeighbour(tenant, load / 2, PRESENT_MS)) {
      lane.paidAt = Math.max(lane.paidAt, performance.now() + BURST_MS - CROWD_BURST_MS);
      this.spend('agents', tenant, cost);
    }
    lane.seen = { at: performance.now(), load };
    this.#neighbours.delete(lane);
    if (this.#neighbours.add(lane).size > MAX_NEIGHBOURS) {
      this.#neighbours.delete(this.#neighbours.values().next().value!);
    }
    return () => void (lane.load -= cost);
  }

  /**
   * Whether another tenant with a lighter load made a request lately. One that is close to being
   * slowed itself does not count.
   */
  #hasNeighbour(of: string, lighterThan: number, withinMs: number): boolean {
    const now = performance.now();
    for (const { tenant, seen, paidAt } of this.#neighbours) {
      if (tenant === of || now - seen.at > withinMs) continue;
      if (seen.load < lighterThan && paidAt - now < BURST_MS / 2) return true;
    }
    return false;
  }

  #lane(traffic: Traffic, tenant: string): Lane {
    const key = `${traffic} ${tenant}`;
    let lane = this.#lanes.get(key);
    if (!lane) {
      const seen = { at: 0, load: 0 };
      lane = { tenant, paidAt: 0, load: 0, seen, waiting: new Set(), serving: false };
      this.#lanes.set(key, lane);
    }
    return lane;
  }
}

function delayOf({ paidAt }: Lane): number {
  return paidAt - BURST_MS - performance.now();
}

/** One at a time, so that each has begun to spend before the next is let through. */
function serveLater(lane: Lane): void {
  lane.serving = lane.waiting.size > 0;
  if (!lane.serving) return;
  const delay = delayOf(lane);
  if (delay > 0) setTimeout(serveNext, delay, lane).unref();
  else setImmediate(serveNext, lane);
}

function serveNext(lane: Lane): void {
  const [proceed] = lane.waiting;
  if (proceed && delayOf(lane) <= 0) {
    lane.waiting.delete(proceed);
    proceed();
  }
  serveLater(lane);
}
