import { createHash } from "node:crypto";
import type { Audience } from "../model/review.js";
import type { PackageSource } from "../model/bumps.js";
import { WheelwatchError } from "../model/errors.js";
import { quote } from "../model/text.js";
import { isValidName, normalizeName } from "../python/name.js";
import { baseUrl, type Index, type IndexConfig, isPypi, matchesAny } from "./config.js";
import { isAllowed } from "./http/access.js";

/** One project on one index that the audience may ask. */
export interface Route {
  readonly index: Index;
  /** Normalised. */
  readonly name: string;
  readonly isDefault: boolean;
  readonly private: boolean;
  /** Part of every cache key, so that a cached entry is served only to those who may read this index. */
  readonly scope: string;
}

export interface Routing {
  /** The indexes to ask, in order of preference. */
  readonly routes: readonly Route[];
  /** Extra indexes that a file names, and that the audience may not ask. */
  readonly skipped: readonly string[];
}

export interface Router {
  /** Throws when no index may be asked. */
  route(name: string, source: PackageSource): Routing;
  /** The route that an installer follows when this index redirects it. Null when the name must not be sent there. */
  forwarded(route: Route): Route | null;
  /** The route to `name` on the index that a scope belongs to. */
  within(scope: string, name: string): Route;
}

export function createRouter({ defaultIndex, otherIndexes, pypi }: IndexConfig, audience: Audience): Router {
  const all = [defaultIndex, ...otherIndexes];
  const usable = all.filter(
    (index) => audience.kind !== "repository" || matchesAny(index.repositories, audience.fullName.toLowerCase()),
  );

  function routeTo(index: Index, written: string): Route {
    if (!isValidName(written)) throw new WheelwatchError("usage", `${quote(written)} is not a valid package name`);
    const name = normalizeName(written);
    const isPrivate = matchesAny(index.privatePackages, name);
    return {
      index,
      name,
      isDefault: index.url === defaultIndex.url || index === pypi,
      private: isPrivate,
      scope: scopeOf(index, isPrivate),
    };
  }

  /** One host can serve several indexes, so the whole URL must match. */
  function find(address: string): Index | undefined {
    const base = baseUrl(address);
    if (base === null) return undefined;
    const url = new URL(base);
    const exact = usable.find((index) => index.url === (isPypi(url) ? defaultIndex.url : base));
    if (exact || url.pathname !== "/") return exact;
    // Some locks give only the host of their files, which is enough when that host serves a single index.
    const serving = all.filter((index) => isAllowed(index, url));
    return new Set(serving.map((index) => index.url)).size === 1
      ? usable.find((index) => serving.includes(index))
      : undefined;
  }

  return {
    route(name, source) {
      const addresses = source.kind === "index" ? [source.url] : [defaultIndex.url, ...source.extraIndexes];
      const indexes = new Set(addresses.flatMap((address) => find(address) ?? []));
      if (indexes.size === 0) throw notListed(source);
      const skipped = source.kind === "default" ? source.extraIndexes.filter((address) => !find(address)) : [];
      return { routes: [...indexes].map((index) => routeTo(index, name)), skipped };
    },
    forwarded({ index, name, isDefault }) {
      const target = isDefault ? pypi : find(defaultIndex.url);
      return target && target.url !== index.url && !matchesAny(index.ownPackages, name) ? routeTo(target, name) : null;
    },
    within(scope, name) {
      const index = [...usable, pypi].find((each) => scope === scopeOf(each, true) || scope === scopeOf(each, false));
      if (!index) throw new WheelwatchError("refused", "the file belongs to an index that this repository may not use");
      return routeTo(index, name);
    },
  };
}

/** The password is left out, so that a token which changes every few hours does not empty the cache. */
function scopeOf({ url, credentials, repositories }: Index, isPrivate: boolean): string {
  const readers = [url, [...credentials.values()].map(({ username }) => username), repositories, isPrivate];
  return createHash("sha256").update(JSON.stringify(readers)).digest("hex").slice(0, 32);
}

/**
 * The message is the same for an unlisted index and for a forbidden one, so that it does not reveal the operator's
 * list.
 */
export const NOT_LISTED = "is not among the indexes that this repository may use";

function notListed(source: PackageSource): WheelwatchError {
  const remedy = "To have it asked, add it to the list that `WHEELWATCH_INDEXES` names.";
  if (source.kind === "default") return new WheelwatchError("refused", `the default index ${NOT_LISTED}`, { remedy });
  const address = baseUrl(source.url);
  if (address !== null && !source.url.includes("${")) {
    return new WheelwatchError("refused", `its index, ${quote(address)}, ${NOT_LISTED}`, { remedy });
  }
  const why = source.url.includes("$") ? "and variables are never expanded" : "which is no index that can be asked";
  return new WheelwatchError("refused", `it is tied to ${quote(source.url)}, ${why}`);
}
