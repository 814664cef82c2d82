import { afterEach } from "@jest/globals";
import { join } from "node:path";
import { createIndexes } from "../../src/index/indexes.js";
import { createStore } from "../../src/index/store.js";
import { DEFAULT_SETTINGS } from "../../src/model/settings.js";
import { createReviewer } from "../../src/review/create-reviewer.js";
import { readIndexConfig } from "../../src/config/index-config.js";
import { readSourceConfig } from "../../src/source/config.js";
import { startIndex } from "./index-server.js";
import { sandboxEnv } from "./sandbox.js";

const opened: { close(): unknown }[] = [];

afterEach(async () => {
  for (const each of opened.splice(0).reverse()) await each.close();
});

const EVERYTHING = { patches: true, analysis: true };

export function closedAfterTest<T extends { close(): unknown }>(resource: T): T {
  opened.push(resource);
  return resource;
}

export const indexOf = async (options) => closedAfterTest(await startIndex(options));

/** A change from one map of paths and contents to another. `sourceReads` counts the searches of its head. */
export function changeOf(before, after) {
  const counts = { sourceReads: 0 };
  const snapshot = (files) => ({
    tree: async () => ({
      entries: Object.keys(files).map((path) => ({ path, size: files[path].length, symlink: false })),
      complete: true,
    }),
    read: async (path) => (path in files ? Buffer.from(files[path]) : null),
    async *readMany(paths) {
      counts.sourceReads += 1;
      for (const path of paths) yield { path, bytes: Buffer.from(files[path]) };
    },
  });
  const files = Object.keys({ ...before, ...after })
    .filter((path) => before[path] !== after[path])
    .map((path) => ({ path, status: !(path in before) ? "added" : path in after ? "modified" : "removed" }));
  return { files, base: snapshot(before), head: snapshot(after), notChecked: [], counts };
}

/** The pipeline in this process, on an index. `stored` lists the comparisons that were made and cached. */
export async function pipelineOn(index, { env = {}, threads = 0, rangesFrom }: any = {}) {
  const fullEnv = sandboxEnv({ WHEELWATCH_INDEX_URL: index.url, WHEELWATCH_OSV_URL: index.osvUrl, ...env });
  const dataDir = fullEnv.WHEELWATCH_DATA_DIR;
  const config = await readIndexConfig(fullEnv, { mode: "server", dataDir });
  const results = createStore(join(dataDir, "results"), 1e9);
  const stored: string[] = [];
  const store = { ...results, put: (key, bytes) => (stored.push(key), results.put(key, bytes)) };
  const indexes = createIndexes({
    ...config,
    pypi: { ...config.pypi, url: index.url },
    timing: { ...config.timing, backoffMs: 1 },
  });
  const reviewer = createReviewer({ indexes, source: await readSourceConfig(fullEnv), store, threads, rangesFrom });
  opened.push(reviewer);

  const common = { audience: { kind: "local" }, parts: EVERYTHING };
  return {
    dataDir,
    stored,
    review: (change, { settings = {}, ...request }: any = {}) =>
      reviewer.review({ ...common, change, settings: { ...DEFAULT_SETTINGS, ...settings }, ...request }),
    compare: async (name = "demo", request: any = {}) => {
      const [from, to] = ["1.0", "2.0"].map((version) => ({ version, filename: null }));
      return (await reviewer.compare({ ...common, name, from, to, ...request })).packages[0];
    },
  };
}
