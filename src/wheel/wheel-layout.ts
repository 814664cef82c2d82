import type { Destination, Member } from "../model/distribution.js";
import { normalizeName } from "../python/name.js";
import { badArchive } from "./bytes.js";

export type InstallLocation = Pick<Member, "destination" | "installPath">;

/** Says where a normalised archive path is installed. */
export type Layout = (path: string) => InstallLocation;

/**
 * The folders under `.data/`, of which the first match wins. `data/` unpacks at the environment's root, so it can write
 * to site-packages and the scripts folder too.
 */
const DATA_FOLDERS: readonly (readonly [RegExp, Destination])[] = [
  [/^(purelib|platlib|data\/lib(64)?\/(python[^/]*\/)?site-packages)\//i, "site-packages"],
  [/^(scripts|data\/bin|data\/Scripts)\//, "scripts"],
  [/^headers\//, "headers"],
  [/^(data\/)?/, "data"],
];

export function wheelLayout(paths: readonly string[], name: string | undefined): Layout {
  const distInfo = findDistInfo(paths, name);
  return (path) => {
    const slash = path.indexOf("/");
    const folder = slash < 0 ? "" : path.slice(0, slash);
    const below = path.slice(slash + 1);
    if (folder === distInfo) return { destination: "metadata", installPath: below };
    for (const [prefix, destination] of folder.endsWith(".data") ? DATA_FOLDERS : []) {
      if (prefix.test(below)) return { destination, installPath: below.replace(prefix, "") };
    }
    return { destination: "site-packages", installPath: path };
  };
}

/**
 * Finds the `.dist-info` folder. Its name is spelled differently between releases, and vendored packages have their
 * own.
 */
function findDistInfo(paths: readonly string[], name = ""): string {
  const folders = new Set(paths.flatMap((path) => /^[^/]+\.dist-info(?=\/)/.exec(path) ?? []));
  const own = [...folders].filter((folder) => normalizeName(folder).startsWith(`${name}-`));
  const [folder, second] = own.length > 0 ? own : folders;
  if (folder === undefined) throw badArchive("it has no .dist-info folder, so it is not a wheel");
  if (second !== undefined) throw badArchive("it has several .dist-info folders, which installers refuse");
  return folder;
}
