import { availableParallelism, homedir } from "node:os";
import { join, resolve } from "node:path";
import { createIndexes } from "../index/indexes.js";
import type { Environment } from "../index/proxy.js";
import { createStore } from "../index/store.js";
import { explain } from "../model/errors.js";
import { createReviewer } from "../review/create-reviewer.js";
import type { Reviewer } from "../review/reviewer.js";
import { readSourceConfig } from "../source/config.js";
import { readIndexConfig } from "./index-config.js";

interface PipelineOptions {
  readonly mode: "cli" | "server";
  /** For a single package, a thread would only add its start-up time. */
  readonly inThisThread?: boolean;
  readonly warn?: (message: string) => void;
  readonly onProgress?: ((filename: string, done: number, total: number | undefined) => void) | undefined;
}

const RESULT_CACHE_BYTES = 2_000_000_000;
/** Each thread may hold two unpacked wheels. More processes, not more threads, is the way to scale. */
const MAX_THREADS = 4;
const OPEN_TO_ALL =
  "every installation can read the default index with its credentials. " +
  "Give it `repositories` in the list that WHEELWATCH_INDEXES names, or set WHEELWATCH_ALLOWED_ACCOUNTS.";

/** Opens the review pipeline, configured from the environment. */
export async function openReviewer(env: Environment, options: PipelineOptions): Promise<Reviewer> {
  const { mode, inThisThread, onProgress, warn = () => {} } = options;
  const dataDir = dataFolder(env);
  const [config, source] = await Promise.all([readIndexConfig(env, { mode, dataDir }), readSourceConfig(env)]);
  const indexes = createIndexes(config);
  const token = mode === "cli" && env.GITHUB_TOKEN?.trim();
  const reviewer = createReviewer({
    indexes: {
      ...indexes,
      catalog: (audience, { signal }) => indexes.catalog(audience, { signal, onProgress }),
    },
    source,
    token: token ? { account: "GITHUB_TOKEN", get: async () => token } : undefined,
    store: createStore(join(dataDir, "cache", "results"), RESULT_CACHE_BYTES),
    threads: inThisThread ? 0 : Math.min(availableParallelism(), MAX_THREADS),
    background: mode === "server",
  });
  if (mode === "cli") return reviewer;

  const { credentials, repositories } = config.defaultIndex;
  if (credentials.size > 0 && repositories.includes("*") && !env.WHEELWATCH_ALLOWED_ACCOUNTS?.trim()) warn(OPEN_TO_ALL);
  // Some indexes' tokens last only hours, so a server reads its list again for each review.
  const reload = () =>
    readIndexConfig(env, { mode, dataDir }).then(
      (fresh) => indexes.reconfigure(fresh),
      (error: unknown) => warn(`the last good index list stays in use: ${explain(error)}`),
    );
  return {
    review: (request) => reload().then(() => reviewer.review(request)),
    compare: (request) => reload().then(() => reviewer.compare(request)),
    latest: (request) => reload().then(() => reviewer.latest(request)),
    close: () => reviewer.close(),
  };
}

export function dataFolder(env: Environment): string {
  if (env.WHEELWATCH_DATA_DIR) return resolve(env.WHEELWATCH_DATA_DIR);
  return join(env.XDG_DATA_HOME || env.LOCALAPPDATA || join(env.HOME || homedir(), ".local", "share"), "wheelwatch");
}
