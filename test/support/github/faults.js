import { Refusal } from "./replies.js";

/**
 * A fault picks requests, and says what happens to them.
 *
 * Picking: `route` (text or a pattern, matched against "METHOD /path"), `installation`, `skip` (let so many pass
 * first), and `times` (1 unless a rate is given) or `rate` with `seed`.
 *
 * Happening: `status` with `message` and `headers`; `rateLimit` ("primary" or "secondary") with `seconds`; `drop`
 * (the connection); `hang`; `cut` or `stall` (half way through the body); `delayMs`; `run` (a function, awaited, for
 * staging a race). With none of these it is a 502. With `when: "after"` the request takes effect first.
 */
export function createFault(options) {
  const { route = "", installation, rate, seed = 1, times = rate === undefined ? 1 : Infinity } = options;
  const random = seeded(seed);
  let skip = options.skip ?? 0;
  const fault = {
    ...options,
    hits: 0,
    stopped: false,
    stop: () => void (fault.stopped = true),
    takes(line, caller) {
      if (fault.stopped || fault.hits >= times) return false;
      if (typeof route === "string" ? !line.includes(route) : !route.test(line)) return false;
      if (installation && caller.installation !== installation) return false;
      if (skip-- > 0 || (rate !== undefined && random() >= rate)) return false;
      fault.hits++;
      return true;
    },
  };
  return fault;
}

/** The error reply that a fault gives, if it gives one. */
export function faultReply({ status, message, headers, rateLimit, seconds, ...rest }) {
  if (rateLimit === "primary") {
    const reset = String(Math.ceil(Date.now() / 1000 + (seconds ?? 60)));
    const quota = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": reset };
    return new Refusal(status ?? 403, "API rate limit exceeded for installation.", { headers: quota }).reply;
  }
  if (rateLimit === "secondary") {
    const wait = seconds === undefined ? {} : { "retry-after": String(seconds) };
    return new Refusal(status ?? 403, "You have exceeded a secondary rate limit.", { headers: wait }).reply;
  }
  if (!status && ["drop", "hang", "cut", "stall", "delayMs", "run"].some((name) => name in rest)) return undefined;
  return new Refusal(status ?? 502, message ?? "Server Error", { headers }).reply;
}

/** Numbers from 0 up to 1, by a linear congruential generator. */
function seeded(seed) {
  let state = seed;
  return () => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32;
}
