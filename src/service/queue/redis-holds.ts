import type { Redis } from "ioredis";
import type { Holds } from "./queue.js";

// A hold is a key's time to live, so only the server's clock counts.
const LEFT = "local left = math.max(redis.call('PTTL', KEYS[1]), 0)";
const KEEP = `${LEFT} redis.call('SET', KEYS[1], 1, 'PX', math.max(left, tonumber(ARGV[1])))`;
const TAKE_TURN = `${LEFT} redis.call('SET', KEYS[1], 1, 'PX', left + tonumber(ARGV[1])) return left`;

export function createRedisHolds(redis: Redis, prefix: string): Holds {
  return {
    left: async (name) => Math.max(0, await redis.pttl(prefix + name)),
    async keep(name, ms) {
      await redis.eval(KEEP, 1, prefix + name, ms);
    },
    takeTurn: async (name, ms) => Number(await redis.eval(TAKE_TURN, 1, prefix + name, ms)),
  };
}
