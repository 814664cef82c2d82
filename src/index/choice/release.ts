import type { Pin } from "../../model/bumps.js";
import { parseFilename } from "../../python/filename.js";
import { admits } from "../../python/specifier.js";
import { versionKey } from "../../python/version.js";
import type { RemoteFile, StatedHash } from "../catalog.js";
import { WheelwatchError } from "../../model/errors.js";
import { quote } from "../../model/text.js";
import { hostOf, isFileHost, resolveLink } from "../http/access.js";
import type { Route } from "../routing.js";
import type { ListedFile } from "../simple/project.js";
import { Lock, type LockEntry } from "./lock.js";
import type { Lookup } from "./lookup.js";

/** One side of an update. */
export interface Release {
  readonly version: string;
  readonly lookup: Lookup;
  readonly lock: Lock;
  /** What the indexes list for the version. */
  readonly listed: readonly ListedFile[];
  /**
   * The files that can be downloaded. If the index lists none, these are the lock's URLs, which often still serve a
   * deleted file.
   */
  readonly available: readonly ListedFile[];
}

export function releaseOf({ version, files }: Pin, lookup: Lookup): Release {
  const lock = new Lock(files);
  const listed = lookup.projects.flatMap(({ releases }) =>
    [...releases].filter(([spelled]) => satisfiesPin(version, spelled)).flatMap(([, release]) => release),
  );
  const useLock = listed.length === 0 && lookup.failures.length === 0;
  const available = useLock ? lock.entries.flatMap((entry) => atLockedAddress(entry, version, lookup) ?? []) : listed;
  return { version, lookup, lock, listed, available };
}

/** A private index has this version too, or might have, so the name must be kept private whichever file was chosen. */
export function mayBePrivate({ listed, lookup }: Release): boolean {
  return [...listed, ...lookup.failures].some(({ route }) => route.private);
}

/** `==1.1` matches `1.1.0` and `1.1+cpu`. A string that is not a valid version is compared as text. */
export function satisfiesPin(pinned: string, version: string): boolean {
  return pinned.toLowerCase() === version.toLowerCase() || admits([{ operator: "==", version: pinned }], version);
}

function atLockedAddress(entry: LockEntry, version: string, { name, routes }: Lookup): ListedFile | null {
  const url = entry.url === undefined ? null : resolveLink(entry.url);
  const parsed = parseFilename(entry.filename, name);
  if (!url || parsed?.name !== name || !satisfiesPin(version, parsed.version)) return null;
  const route = routes.find((each) => belongsTo(each, url, entry.filename));
  if (!route) return null;
  const unknown = { hashes: {}, uploaded: undefined, yanked: undefined, provenance: undefined };
  return { ...unknown, filename: entry.filename, link: url.href, size: entry.size, parsed, route, base: url };
}

/** This URL comes from a pull request, so it must not send the index's credentials to any other path on the host. */
function belongsTo({ index }: Route, url: URL, filename: string): boolean {
  const path = url.pathname.replaceAll(/%2b/gi, "+").replaceAll("%21", "!");
  if (url.search !== "" || /[%;]/.test(path) || !path.endsWith(`/${filename}`)) return false;
  return isFileHost(index, url) || (url.origin + path).startsWith(index.url.replace(/\/\+?simple\/$/, "/"));
}

export function remoteFile(file: ListedFile, { version, lock, listed }: Release): RemoteFile {
  const { filename, route, parsed, uploaded } = file;
  const url = resolveLink(file.link, file.base);
  if (!url)
    throw new WheelwatchError("bad-reply", `${hostOf(route.index.url)} gives no usable address for ${quote(filename)}`);
  const stated = lock.statedFor(file);
  const size = file.size ?? lock.entriesFor(filename)[0]?.size;
  const sha256 = agreedSha256(stated);
  return {
    filename,
    version: versionKey(parsed.version) === versionKey(version) ? version : parsed.version,
    url: url.href,
    ...(listed.length === 0 && { unlisted: true }),
    ...(size !== undefined && { size }),
    ...(uploaded !== undefined && { uploaded: new Date(uploaded).toISOString().replace(".000Z", "Z") }),
    ...(sha256 !== undefined && { sha256 }),
    ...(!route.isDefault && { index: route.index.url }),
    ...(file.coreMetadata && { coreMetadata: { sha256: file.coreMetadata.sha256 } }),
    ...(file.provenance && { provenance: resolveLink(file.provenance, file.base)?.href ?? "" }),
    scope: route.scope,
    project: route.name,
    stated,
  };
}

function agreedSha256(stated: readonly StatedHash[]): string | undefined {
  const [first, ...others] = stated.flatMap(({ digests }) => digests);
  if (first?.algorithm !== "sha256" || !/^[\da-f]{64}$/.test(first.hex)) return undefined;
  return others.every(({ algorithm, hex }) => algorithm === "sha256" && hex === first.hex) ? first.hex : undefined;
}
