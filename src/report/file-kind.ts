import type { FileChange, FilePatch } from "../model/files.js";

/** The kinds of file, from the most to the least worth reading. */
export const FILE_KINDS = ["code", "metadata", "vendored", "tests", "data", "translations", "minified"] as const;

export type FileKind = (typeof FILE_KINDS)[number];

const METADATA_FOLDER = /\.(?:dist|egg)-info$/;
const VENDOR_FOLDER = /^(?:_{0,2}vendor(?:ed)?|_?extern(?:als)?|_?third_?party|node_modules)$|\.(?:dy)?libs$/i;
// A nested `test` or `testing` package is often public API, as `django.test` is.
const TEST_FOLDER = /^(?:_?tests|test_?data)$/;
const TEST_FILE = /^conftest\.py$|^test_.*\.py$|_test\.py$/;
const LOCALE_FOLDER = /^(?:locales?|i18n|translations)$/;
const CATALOGUE = /\.(?:po|pot|mo|qm|xlf|xliff)$/;
const MINIFIED = /[.-]min\.(?:m?js|css)$|\.(?:m?js|css)\.map$/;
const WEB_ASSET = /\.(?:[cm]?js|css|html)$/;
const CODE =
  /\.(?:py[iwxcd]?|px[di]|pth|start|so|dll|dylib|exe|c|cc|cpp|cu|h|hpp|f|f90|rs|go|[cm]?js|[jt]sx|ts|sh|bat|ps1|j2|jinja2?)$/i;
const INSTALL_ROOT = /^(?:[^/]+\.data\/p(?:ure|lat)lib|[^/-]+-[^/]+(?:\/src)?)\//;
const MINIFIED_LINE_LENGTH = 500;

/** Classifies a file by its archive path. Given the patch, it also recognises a minified file by its long lines. */
export function fileKind(path: string, patch?: FilePatch): FileKind {
  const folders = path.split("/");
  const name = folders.pop() ?? "";
  const under = (pattern: RegExp) => folders.some((folder) => pattern.test(folder));

  if (MINIFIED.test(name) || (patch && WEB_ASSET.test(name) && hasLongLines(patch))) return "minified";
  if (CATALOGUE.test(name) || (under(LOCALE_FOLDER) && !name.endsWith(".py"))) return "translations";
  if (under(VENDOR_FOLDER)) return "vendored";
  if (under(METADATA_FOLDER) || name === "PKG-INFO") return "metadata";
  if (under(TEST_FOLDER) || folders[0] === "test" || TEST_FILE.test(name)) return "tests";
  const isScript = folders[0]?.endsWith(".data") && folders[1] === "scripts";
  return isScript || CODE.test(name) ? "code" : "data";
}

/** The dotted name by which a file is imported, or "" if the file is not a module. */
export function moduleName(path: string): string {
  const module = /^([^.]+)\.(?:pyi?|(?:[\w-]+\.)?(?:so|pyd))$/.exec(path.replace(INSTALL_ROOT, ""))?.[1] ?? "";
  return module.replace(/\/__init__$/, "").replaceAll("/", ".");
}

/** Build tools move the licence around inside `.dist-info`. A reader does not care, if its bytes are the same. */
export function isRelocatedMetadata({ status, similarity, path, oldPath = "" }: FileChange): boolean {
  const isMetadata = (side: string) => METADATA_FOLDER.test(side.split("/", 1)[0] ?? "");
  return status === "renamed" && similarity === 100 && isMetadata(path) && isMetadata(oldPath);
}

function hasLongLines({ hunks }: FilePatch): boolean {
  const characters = hunks.reduce((sum, { body }) => sum + body.length, 0);
  const lines = hunks.reduce((sum, { oldLines, newLines }) => sum + oldLines + newLines, 0);
  return characters > lines * MINIFIED_LINE_LENGTH;
}
