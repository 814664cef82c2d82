import { posix } from "node:path";
import type { Site } from "../model/bumps.js";
import { parseSpecifier } from "../python/specifier.js";
import type { Format } from "./dependency.js";
import type { FileVersion } from "./file-pair.js";
import { formatOf } from "./formats/formats.js";
import { pipfile } from "./formats/pipenv.js";
import { inlineScript } from "./formats/inline-script.js";
import { pixiToml } from "./formats/pixi-toml.js";
import { pyproject } from "./formats/pyproject.js";
import { pythonVersion } from "./formats/python-version.js";
import { setupCfg } from "./formats/setup-cfg.js";
import { setupPy } from "./formats/setup-py.js";
import { uvToml } from "./formats/uv-toml.js";
import { fileIfListed, type Side } from "./sides.js";

/** The files near a dependency file that affect its meaning. */
export interface Project {
  /** The nearest folder with a manifest or a lock, then the root of its workspace. */
  readonly folders: readonly string[];
  readonly manifests: readonly FileVersion[];
}

const MANIFESTS = new Map([
  ["pyproject.toml", pyproject],
  ["uv.toml", uvToml],
  ["setup.cfg", setupCfg],
  ["Pipfile", pipfile],
  ["pixi.toml", pixiToml],
]);

export async function projectOf(side: Side, folder: string): Promise<Project> {
  const [nearest, ...above] = await foldersUpFromProject(side, folder);
  if (nearest === undefined) return { folders: [], manifests: [] };
  const [manifests, hasLock] = await Promise.all([
    manifestsIn(side, nearest),
    lockPathsIn(side, nearest).then((paths) => paths.length > 0),
  ]);
  for (const root of hasLock ? [] : above) {
    const manifest = await readFileAt(side, posix.join(root, "pyproject.toml"), pyproject);
    if (manifest?.content.workspace)
      return { folders: [nearest, root], manifests: [...manifests, ...(await manifestsIn(side, root))] };
  }
  return { folders: [nearest], manifests };
}

async function foldersUpFromProject(side: Side, folder: string): Promise<string[]> {
  const { folders, complete } = await side.listing();
  const marksProject = (path: string) => MANIFESTS.has(posix.basename(path)) || isProjectLock(path);
  const chain = foldersUpFrom(folder);
  const start = chain.findIndex((each) => folders.get(each)?.some(marksProject));
  return start === -1 && complete ? [] : chain.slice(Math.max(start, 0));
}

function foldersUpFrom(folder: string): string[] {
  const chain = [folder];
  for (let current = folder; posix.dirname(current) !== current;) chain.push((current = posix.dirname(current)));
  return chain;
}

async function manifestsIn(side: Side, folder: string): Promise<FileVersion[]> {
  const versions = await Promise.all(
    Array.from(MANIFESTS, ([name, format]) => readFileAt(side, posix.join(folder, name), format)),
  );
  return versions.filter((version) => version !== null);
}

function isProjectLock(path: string): boolean {
  return formatOf(path)?.kind === "lock" && !isScriptLock(path);
}

/** A script's lock covers only that script, and is unrelated to the project around it. */
export function isScriptLock(path: string): boolean {
  return path.endsWith(".py.lock");
}

async function lockPathsIn(side: Side, folder: string): Promise<string[]> {
  return (await side.listing()).folders.get(folder)?.filter(isProjectLock) ?? [];
}

export async function locksIn(side: Side, folder: string): Promise<FileVersion[]> {
  const versions = await Promise.all(
    (await lockPathsIn(side, folder)).map((path) => readFileAt(side, path, formatOf(path))),
  );
  return versions.filter((version) => version !== null);
}

async function readFileAt(side: Side, path: string, format: Format | undefined): Promise<FileVersion | null> {
  const content = format && (await fileIfListed(side, path, format));
  return format && content ? { path, format, content } : null;
}

/**
 * The supported Python versions, from the nearest folder that states them in pyproject.toml, setup.cfg, setup.py, a
 * lock or .python-version, in that order.
 */
export async function supportedPython(side: Side, file: FileVersion): Promise<Site["python"]> {
  if (isScriptLock(file.path) || file.format === inlineScript) return pythonIn([file]);
  for (const folder of foldersUpFrom(posix.dirname(file.path))) {
    const statedIn = async (name: string, format: Format) =>
      pythonIn([await readFileAt(side, posix.join(folder, name), format)]);
    const isOwnLock = file.format.kind === "lock" && posix.dirname(file.path) === folder;
    const python =
      (await statedIn("pyproject.toml", pyproject)) ??
      (await statedIn("setup.cfg", setupCfg)) ??
      (await statedIn("setup.py", setupPy)) ??
      (isOwnLock ? pythonIn([file]) : undefined) ??
      pythonIn(await locksIn(side, folder)) ??
      (await statedIn(".python-version", pythonVersion));
    if (python) return python;
  }
  return undefined;
}

/** The Python version that the project is developed with. As in pyenv and uv, the nearest `.python-version` decides. */
export async function usualPython(side: Side, file: FileVersion): Promise<Site["usualPython"]> {
  for (const folder of foldersUpFrom(posix.dirname(file.path))) {
    const content = await fileIfListed(side, posix.join(folder, ".python-version"), pythonVersion);
    if (content) return content.usualPython;
  }
  return undefined;
}

function pythonIn(versions: readonly (FileVersion | null)[]): Site["python"] {
  const stating = versions.find((version) => parseSpecifier(version?.content.python ?? "")?.length);
  return stating?.content.python === undefined ? undefined : { specifier: stating.content.python, file: stating.path };
}
