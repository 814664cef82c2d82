import type { Redis } from "ioredis";
import type { Delays } from "./queue.js";

// Each delay is stored as a key's time to live, so it depends only on the Redis server's clock.
const LEFT = "local left = math.max(redis.call('PTTL', KEYS[1]), 0)";
const EXTEND = `${LEFT} redis.call('SET', KEYS[1], 1, 'PX', math.max(left, tonumber(ARGV[1])))`;
const RESERVE = `${LEFT} redis.call('SET', KEYS[1], 1, 'PX', left + tonumber(ARGV[1])) return left`;

export function createRedisDelays(redis: Redis, prefix: string): Delays {
  return {
    remainingMs: async (name) => Math.max(0, await redis.pttl(prefix + name)),
    async extend(name, ms) {
      await redis.eval(EXTEND, 1, prefix + name, ms);
    },
    reserve: async (name, ms) => Number(await redis.eval(RESERVE, 1, prefix + name, ms)),
  };
}
