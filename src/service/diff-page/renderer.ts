import type { Piscina } from "piscina";
import type { Review } from "../../model/review.js";
import type { PackedPage } from "./render-worker.js";

const IDLE_MS = 30_000;

export interface Renderer {
  render(review: Review): Promise<PackedPage>;
  close(): Promise<void>;
}

/** Renders and compresses on threads, which exist only while pages are being asked for. */
export function createRenderer(maxThreads: number, onError: (error: unknown) => void): Renderer {
  let pool: Promise<Piscina<Review, PackedPage>> | undefined;
  return {
    async render(review) {
      pool ??= startPool(maxThreads).then((started) => started.on("error", onError));
      return (await pool).run(review);
    },
    async close() {
      await (await pool)?.destroy();
    },
  };
}

async function startPool(maxThreads: number): Promise<Piscina<Review, PackedPage>> {
  const { Piscina } = await import("piscina");
  const filename = new URL("render-worker.js", import.meta.url).href;
  return new Piscina({ filename, minThreads: 0, maxThreads, idleTimeout: IDLE_MS });
}
