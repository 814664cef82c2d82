import type { Piscina } from "piscina";

const IDLE_MS = 30_000;

export interface Renderer<Input, Output> {
  render(input: Input): Promise<Output>;
  close(): Promise<void>;
}

/** Runs a module's default export on threads, which exist only while there is something to render. */
export function createRenderer<Input, Output>(
  module: URL,
  maxThreads: number,
  onError: (error: unknown) => void,
): Renderer<Input, Output> {
  let pool: Promise<Piscina<Input, Output>> | undefined;

  async function start(): Promise<Piscina<Input, Output>> {
    const { Piscina } = await import("piscina");
    const options = { filename: module.href, minThreads: 0, maxThreads, idleTimeout: IDLE_MS };
    return new Piscina<Input, Output>(options).on("error", onError);
  }

  return {
    render: async (input) => (await (pool ??= start())).run(input),
    close: async () => (await pool)?.destroy(),
  };
}
