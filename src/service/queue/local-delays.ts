import type { Delays } from "./queue.js";

/** Delays for a queue that one process has to itself. */
export function createLocalDelays(): Delays {
  const delays = new Map<string, { readonly until: number; readonly timer: NodeJS.Timeout }>();
  const left = (name: string) => Math.max(0, Math.ceil((delays.get(name)?.until ?? 0) - performance.now()));

  function set(name: string, ms: number): void {
    clearTimeout(delays.get(name)?.timer);
    delays.set(name, { until: performance.now() + ms, timer: setTimeout(() => delays.delete(name), ms).unref() });
  }

  return {
    remainingMs: async (name) => left(name),
    extend: async (name, ms) => set(name, Math.max(ms, left(name))),
    async reserve(name, ms) {
      const wait = left(name);
      set(name, wait + ms);
      return wait;
    },
  };
}
