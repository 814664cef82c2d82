import { DEFAULT_SOURCE, type LockedFile, type PackageSource } from "../model/bumps.js";
import { originOf, withoutCredentials } from "./address.js";

const PYPI = /^https?:\/\/(?:(?:www\.)?pypi\.(?:python\.)?org|pypi\.io|files\.pythonhosted\.org)(?::443)?(?:\/|$)/i;

/** This is far more than any project lists. Without a limit, long chains of includes would take quadratic time. */
const MAX_EXTRA_INDEXES = 100;

/** The source for an index's URL. A PyPI URL gives the default source. */
export function sourceAt(url: string): PackageSource {
  const address = withoutCredentials(url);
  return PYPI.test(address) ? DEFAULT_SOURCE : { kind: "index", url: address };
}

/** Adds extra indexes. This does not change whether the package is tied to one index. */
export function withExtraIndexes(source: PackageSource, urls: readonly string[]): PackageSource {
  if (source.kind === "index" || urls.length === 0) return source;
  const extra = urls.map(withoutCredentials).filter((url) => !PYPI.test(url));
  return {
    kind: "default",
    extraIndexes: [...new Set([...source.extraIndexes, ...extra])].slice(0, MAX_EXTRA_INDEXES),
  };
}

/** The first source that is tied to an index. If none is, the default index with the extra indexes of them all. */
export function strictestSource(sources: readonly PackageSource[]): PackageSource {
  return (
    sources.find((source) => source.kind === "index") ??
    withExtraIndexes(DEFAULT_SOURCE, sources.flatMap(extraIndexesOf))
  );
}

export function extraIndexesOf(source: PackageSource): readonly string[] {
  return source.kind === "default" ? source.extraIndexes : [];
}

/**
 * Infers a package's index from the host of its files, for a lock that names no index. A declared index is preferred.
 */
export function sourceOfFiles(files: readonly LockedFile[], declared: PackageSource): PackageSource {
  const urls = files.flatMap(({ url }) => url ?? []);
  const elsewhere = urls.find((url) => !PYPI.test(url));
  if (elsewhere === undefined) return urls.length === 0 ? declared : DEFAULT_SOURCE;
  if (declared.kind === "index") return declared;
  const origin = originOf(elsewhere);
  if (origin === null) return sourceAt(elsewhere);
  return sourceAt(declared.extraIndexes.find((url) => originOf(url) === origin) ?? `${origin}/simple`);
}

/** A key that is the same for two spellings of one index URL. Extra indexes are ignored. */
export function sourceKey(source: PackageSource): string {
  return source.kind === "default" ? "" : indexKey(source.url);
}

export function indexKey(url: string): string {
  const origin = originOf(url) ?? "";
  return `${origin}${url.slice(origin.length).replace(/\/?$/, "/")}`;
}
