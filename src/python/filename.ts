import { normalizeName } from "./name.js";
import { parseVersion } from "./version.js";

interface ReleaseName {
  /** Normalised. */
  readonly name: string;
  /** As the file spells it, and not always a valid version. */
  readonly version: string;
}

/** A wheel supports every combination of its three sets of tags. The tags are in lower case. */
export interface WheelName extends ReleaseName {
  readonly kind: "wheel";
  readonly build: string | null;
  readonly pythons: readonly string[];
  readonly abis: readonly string[];
  readonly platforms: readonly string[];
}

interface SdistName extends ReleaseName {
  readonly kind: "sdist";
  readonly extension: (typeof SDIST_EXTENSIONS)[number];
}

export type ParsedFilename = WheelName | SdistName;

/** The modern format first, then the legacy ones, with those that Node cannot unpack last. */
export const SDIST_EXTENSIONS = [".tar.gz", ".tgz", ".zip", ".tar", ".tar.bz2", ".tar.xz"] as const;

/** No file system allows a longer name, so no installer could save the file. */
const LONGEST_FILENAME = 255;

/**
 * Returns null for anything but a wheel or an sdist. A legacy sdist may have dashes in both its name and its version,
 * so `project`, a normalised name, decides where the name ends.
 */
export function parseFilename(filename: string, project?: string): ParsedFilename | null {
  if (filename.length > LONGEST_FILENAME || !/^[a-z\d][\w.!+-]*$/i.test(filename)) return null;
  const lowered = filename.toLowerCase();
  if (lowered.endsWith(".whl")) return parseWheel(filename.slice(0, -".whl".length));
  const extension = SDIST_EXTENSIONS.find((ending) => lowered.endsWith(ending));
  if (!extension) return null;
  const release = splitRelease(filename.slice(0, -extension.length), project);
  return release && { kind: "sdist", ...release, extension };
}

function parseWheel(stem: string): WheelName | null {
  const [name, version, ...rest] = stem.split("-");
  const build = rest.length === 4 ? (rest.shift() ?? null) : null;
  const [pythons, abis, platforms] = rest.map((field) => field.toLowerCase().split("."));
  if (!name || !version || !pythons || !abis || !platforms || rest.length > 3) return null;
  if (build !== null && !/^\d/.test(build)) return null;
  if ([pythons, abis, platforms].some((tags) => tags.includes(""))) return null;
  // Old build tools wrote a version's dashes as underscores.
  const release = { name: normalizeName(name), version: version.replaceAll("_", "-") };
  return { kind: "wheel", ...release, build, pythons, abis, platforms };
}

function splitRelease(stem: string, project: string | undefined): ReleaseName | null {
  const splits = [...stem.matchAll(/-(?=v?\d)/gi)].map(({ index }) => ({
    name: normalizeName(stem.slice(0, index)),
    version: stem.slice(index + 1),
  }));
  if (project !== undefined) return splits.find(({ name }) => name === project) ?? null;
  return splits.findLast(({ version }) => /\./.test(version) && parseVersion(version)) ?? splits.at(-1) ?? null;
}
