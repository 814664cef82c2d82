import type { Holds } from "./queue.js";

/** Holds for a queue that one process has to itself. */
export function createLocalHolds(): Holds {
  const holds = new Map<string, { readonly until: number; readonly timer: NodeJS.Timeout }>();
  const left = (name: string) => Math.max(0, Math.ceil((holds.get(name)?.until ?? 0) - performance.now()));

  function set(name: string, ms: number): void {
    clearTimeout(holds.get(name)?.timer);
    holds.set(name, { until: performance.now() + ms, timer: setTimeout(() => holds.delete(name), ms).unref() });
  }

  return {
    left: async (name) => left(name),
    keep: async (name, ms) => set(name, Math.max(ms, left(name))),
    async takeTurn(name, ms) {
      const wait = left(name);
      set(name, wait + ms);
      return wait;
    },
  };
}
