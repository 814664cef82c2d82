import { availableParallelism, homedir } from "node:os";
import { join, resolve } from "node:path";
import { createIndexes } from "../index/indexes.js";
import type { Environment } from "../index/proxy.js";
import { createStore } from "../index/store.js";
import { createReviewer } from "../review/create-reviewer.js";
import type { Reviewer } from "../review/reviewer.js";
import { readSourceConfig } from "../source/config.js";
import { readIndexConfig } from "./index-config.js";

interface PipelineOptions {
  readonly mode: "cli" | "server";
  /** For a single package, a thread would only add its start-up time. */
  readonly inThisThread?: boolean;
  readonly onProgress?: ((filename: string, done: number, total: number | undefined) => void) | undefined;
}

const RESULT_CACHE_BYTES = 2_000_000_000;
/** Each thread may hold two unpacked wheels. More processes, not more threads, is the way to scale. */
const MOST_THREADS = 4;

/** The pipeline, as the environment sets it up. */
export async function openReviewer(env: Environment, options: PipelineOptions): Promise<Reviewer> {
  const { mode, inThisThread, onProgress } = options;
  const dataDir = dataFolder(env);
  const [config, source] = await Promise.all([readIndexConfig(env, { mode, dataDir }), readSourceConfig(env)]);
  const indexes = createIndexes(config);
  const token = mode === "cli" && env.GITHUB_TOKEN?.trim();
  return createReviewer({
    indexes: {
      ...indexes,
      catalog: (audience, { signal }) => indexes.catalog(audience, { signal, onProgress }),
    },
    source,
    token: token ? { account: "GITHUB_TOKEN", get: async () => token } : undefined,
    store: createStore(join(dataDir, "cache", "results"), RESULT_CACHE_BYTES),
    threads: inThisThread ? 0 : Math.min(availableParallelism(), MOST_THREADS),
    background: mode === "server",
  });
}

export function dataFolder(env: Environment): string {
  if (env.WHEELWATCH_DATA_DIR) return resolve(env.WHEELWATCH_DATA_DIR);
  return join(env.XDG_DATA_HOME || env.LOCALAPPDATA || join(env.HOME || homedir(), ".local", "share"), "wheelwatch");
}
