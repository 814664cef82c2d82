import { createHash } from "node:crypto";
import { createSharedCopier } from "../model/bytes.js";
import type { NotChecked } from "../model/finding.js";
import type { RepositoryFile } from "../model/repository.js";
import { quoteSome } from "../model/text.js";
import type { Imports } from "../usage/import-scan.js";
import { isPython, selectSources } from "../usage/select-sources.js";
import { globMatcher } from "./glob.js";
import { cached } from "./result-cache.js";
import type { ReviewContext } from "./package/review-package.js";
import type { ReviewRequest } from "./reviewer.js";

/** The Python files of the reviewed repository. */
export interface OwnCode {
  readonly files: readonly RepositoryFile[];
  /** A hash of all the paths and contents. */
  readonly digest: string;
  readonly notChecked: readonly NotChecked[];
  /** How many files import any of `modules`. */
  importersOf(modules: readonly string[]): number;
  /** Whether a file imports any of `modules`, or names one of their members in a string. */
  mentions(modules: readonly string[]): boolean;
  /** Whether a file reads any of `attributes`. Only names that pass `isDistinctive` are recorded. */
  reads(attributes: readonly string[]): boolean;
}

export async function readOwnCode(
  { change: { head }, settings }: ReviewRequest,
  { pool, store }: ReviewContext,
): Promise<OwnCode> {
  const { paths, notChecked } = selectSources(await head.tree(), globMatcher(settings.ignorePaths));
  const read = new Map<string, RepositoryFile>();
  const share = createSharedCopier();
  for await (const { path, bytes } of head.readMany(paths)) read.set(path, { path, bytes: share(bytes) });
  const missing = paths.filter((path) => !read.has(path) && isPython({ path, bytes: new Uint8Array() }));
  const gaps =
    missing.length > 0 ? [{ what: `uses in ${quoteSome(missing)}`, why: "the source could not be read" }] : [];
  const files = paths.flatMap((path) => read.get(path) ?? []).filter(isPython);

  const hash = createHash("sha256");
  for (const { path, bytes } of files) hash.update(JSON.stringify([path, bytes.length])).update(bytes);
  const digest = hash.digest("hex");
  const imports: Imports = await cached(store, ["imports", digest], () => pool.run("listImports", files));
  const [importers, quoted] = [new Map(Object.entries(imports.importers)), new Set(imports.quoted)];
  const attributes = new Set(imports.attributes);
  const topModules = (modules: readonly string[]) => modules.map((module) => module.replace(/\..*/, ""));
  return {
    files,
    digest,
    notChecked: [...notChecked, ...gaps],
    importersOf: (modules) => new Set(topModules(modules).flatMap((top) => importers.get(top) ?? [])).size,
    mentions: (modules) => topModules(modules).some((top) => importers.has(top) || quoted.has(top)),
    reads: (names) => names.some((name) => attributes.has(name)),
  };
}
