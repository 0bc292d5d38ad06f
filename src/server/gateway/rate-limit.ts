import type { RateLimiterAbstract, RateLimiterRes } from 'rate-limiter-flexible';
import { RateLimited } from './errors.js';

/** Counts one request, and rejects with `RateLimited` past the limit. */
export type RateLimit = (key: string) => Promise<void>;

export const WINDOW_SECONDS = 60;

export function rateLimit(name: string, limiter: RateLimiterAbstract): RateLimit {
  return async (key) => {
    try {
      await limiter.consume(key);
    } catch (reason) {
      // The library rejects with its count, or with an Error when its store fails.
      if (reason instanceof Error) throw reason;
      throw new RateLimited(name, (reason as RateLimiterRes).msBeforeNext);
    }
  };
}

export function memoryRateLimit(name: string, points: number): RateLimit {
  let limit: RateLimit | undefined;
  return async (key) => {
    // Loaded at the first request, which keeps it out of the start of `pling mcp`.
    if (!limit) {
      const { RateLimiterMemory } = await import('rate-limiter-flexible');
      limit ??= rateLimit(name, new RateLimiterMemory({ points, duration: WINDOW_SECONDS }));
    }
    return limit(key);
  };
}
