import { normalizeName } from "../python/name.js";
import type { Layout } from "./wheel-layout.js";

const SOURCE_FOLDERS = ["src/", "lib/", "python/"];
const EGG_INFO_METADATA = ["entry_points.txt", "requires.txt"];
const SUPPORT_FOLDERS = /^(tests?|testing|docs?|examples?|samples?|benchmarks?|scripts|tools|tasks|ci|build)$/;

/**
 * Predicts where an sdist's files would be installed, without building it. It uses the `.egg-info` that setuptools
 * leaves, or else the usual project layouts.
 */
export function sdistLayout(paths: readonly string[], name: string, readText: (path: string) => string): Layout {
  const root = commonRoot(paths);
  const inside = paths.map((path) => path.slice(root.length));
  const eggInfo = inside.map((path) => /^([^/]+\/)?[^/]+\.egg-info\/(?=PKG-INFO$)/.exec(path)).find(Boolean);
  const sourceRoot = eggInfo?.[1] ?? guessSourceRoot(inside, name);
  const declared = eggInfo ? readText(`${root}${eggInfo[0]}top_level.txt`).match(/^\w+/gm) : null;
  const importNames = new Set(declared ?? guessImportNames(inside, sourceRoot, name));

  return (archivePath) => {
    const path = archivePath.slice(root.length);
    if (path === "PKG-INFO") return { destination: "metadata", installPath: "METADATA" };
    const metadata = eggInfo && EGG_INFO_METADATA.find((file) => path === eggInfo[0] + file);
    if (metadata) return { destination: "metadata", installPath: metadata };
    const installPath = path.slice(sourceRoot.length);
    const isInstalled = importNames.has(topLevelName(installPath)) || /^[^/]+\.(pth|start)$/.test(installPath);
    return path.startsWith(sourceRoot) && isInstalled
      ? { destination: "site-packages", installPath }
      : { destination: "source", installPath: path };
  };
}

function commonRoot(paths: readonly string[]): string {
  const rootOf = (path = "") => path.slice(0, path.indexOf("/") + 1);
  const root = rootOf(paths[0]);
  return paths.every((path) => path.startsWith(root)) ? root : "";
}

function topLevelName(path: string): string {
  return /^(\w+)(\/|\.pyi?$)/.exec(path)?.[1] ?? "";
}

function guessSourceRoot(paths: readonly string[], name: string): string {
  const python = paths.filter((path) => path.endsWith(".py"));
  if (python.some((path) => normalizeName(topLevelName(path)) === name)) return "";
  return SOURCE_FOLDERS.find((folder) => python.some((path) => path.startsWith(folder))) ?? "";
}

function guessImportNames(paths: readonly string[], sourceRoot: string, name: string): string[] {
  return paths.flatMap((fullPath) => {
    if (!fullPath.startsWith(sourceRoot) || !fullPath.endsWith(".py")) return [];
    const path = fullPath.slice(sourceRoot.length);
    const top = topLevelName(path);
    if (top === "") return [];
    const matchesProjectName = `${name}-`.startsWith(`${normalizeName(top)}-`);
    const isPackage = path === `${top}/__init__.py` && !SUPPORT_FOLDERS.test(top);
    return sourceRoot !== "" || matchesProjectName || isPackage ? top : [];
  });
}
