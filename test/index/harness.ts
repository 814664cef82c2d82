import { afterEach } from "@jest/globals";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createIndexes } from "../../src/index/indexes.js";
import { DEFAULT_SOURCE } from "../../src/model/bumps.js";
import { DEFAULT_TARGET } from "../../src/model/settings.js";
import { readIndexConfig } from "../../src/config/index-config.js";
import { startIndex } from "../support/index-server.js";
import { sandboxEnv, scratchFolder } from "../support/sandbox.js";

const NOW = Date.parse("2025-06-01T00:00:00Z");

const open: { close(): unknown }[] = [];

afterEach(async () => {
  await Promise.all(open.splice(0).map((each) => each.close()));
});

export function closedAfterTest<T extends { close(): unknown }>(resource: T): T {
  open.push(resource);
  return resource;
}

export const serve = async (options = {}) => closedAfterTest(await startIndex(options));

export function fileWith(content: string | Uint8Array): string {
  const path = join(scratchFolder(), "file");
  writeFileSync(path, content);
  return path;
}

/** A file whose content is its own name: the catalog never opens one. */
export const file = (filename: string, listing = {}, more = {}) => ({
  filename,
  bytes: Buffer.from(filename),
  listing,
  ...more,
});
export const wheel = (version: string, tag = "py3-none-any", listing = {}, more = {}) =>
  file(`demo-${version}-${tag}.whl`, listing, more);
export const sdist = (version: string, listing = {}) => file(`demo-${version}.tar.gz`, listing);

export const pin = (version: string, more = {}) => ({ version, source: DEFAULT_SOURCE, files: [], ...more });

/** A catalog whose default index is at `url`. `list` holds the operator's other indexes. */
export async function connect(
  url: string,
  { list, env: more, audience = { kind: "local" }, timing, mode = "cli", pypi = url }: any = {},
) {
  const listed = list && { WHEELWATCH_INDEXES: fileWith(JSON.stringify({ indexes: list })) };
  const env = sandboxEnv({ WHEELWATCH_INDEX_URL: url, ...listed, ...more });
  const config = await readIndexConfig(env, { mode, dataDir: env.WHEELWATCH_DATA_DIR });
  const indexes = closedAfterTest(
    createIndexes({
      ...config,
      pypi: { ...config.pypi, url: pypi },
      now: () => NOW,
      timing: { ...config.timing, backoffMs: 1, ...timing },
    }),
  );
  const catalog = indexes.catalog(audience);
  const resolve = (request = {}, through = catalog): Promise<any> =>
    through.resolve({ name: "demo", from: pin("1.0"), to: pin("2.0"), target: DEFAULT_TARGET, ...request });
  return { indexes, catalog, resolve, cacheFolder: config.cache.folder };
}

/** A default index with these files, and a catalog for it. */
export async function setUp(files: unknown[] = [wheel("1.0"), wheel("2.0")], serverOptions = {}, options = {}) {
  const index = await serve({ files, ...serverOptions });
  return { index, ...(await connect(index.url, options)) };
}

export const rulesOf = ({ findings }) => findings.map(({ rule, severity }) => `${rule} ${severity}`);
export const pathsOf = ({ requests }) => requests.map(({ path }) => path);
