// Finds the line of the diff that explains a breaking change. For example, when `get` loses `proxies`:
//
//      def get(          <- where the definition was
//          url,
//     -    proxies=None, <- the line that explains it
import type { Definition, Impact } from "../../model/api.js";
import type { FilePatch } from "../../model/files.js";
import { memoize } from "../../model/memo.js";
import type { PackageReview } from "../../model/review.js";
import { moduleName } from "../file-kind.js";
import { numberedLines } from "./changed-lines.js";

export type Broken = Pick<Impact, "name" | "parameter" | "definition"> & Partial<Definition>;

export interface BreakPlace {
  readonly name: string;
  /** The same path as in the file's `FileChange`. */
  readonly path: string;
  /** A line number in the old file. Absent when only the file is known. */
  readonly oldLine?: number | undefined;
}

/** How far below its `def` or `class` a parameter is looked for. */
const SIGNATURE_LINES = 120;

const changedFiles = memoize(({ patches }: PackageReview) => {
  const changed = patches.filter(({ oldPath, hunks }) => oldPath !== null && hunks.length > 0);
  // The last entry in a Map wins, so stubs go first: a module's source is more useful than its stub.
  const stubsFirst = changed.toSorted((a, b) => Number(isStub(b)) - Number(isStub(a)));
  return {
    byPath: new Map(changed.map((patch) => [patch.oldPath, patch])),
    byModule: new Map(stubsFirst.map((patch) => [moduleName(patch.oldPath ?? ""), patch])),
  };
}, new WeakMap());

const removedLines = memoize(
  ({ hunks }: FilePatch) => hunks.flatMap(numberedLines).filter(({ text }) => text.startsWith("-")),
  new WeakMap(),
);

/** Undefined when neither the file that defined the name nor the module that exported it has changed. */
export function placeOfBreak(pkg: PackageReview, broken: Broken): BreakPlace | undefined {
  const { name, parameter } = broken;
  const { path = "", line } = broken.definition ?? broken;
  const { byPath, byModule } = changedFiles(pkg);
  const place = (patch: FilePatch, oldLine?: number) => ({ name, path: patch.newPath ?? patch.oldPath ?? "", oldLine });
  const parts = name.split(".");
  const word = parameter ?? parts.at(-1) ?? "";

  const module = byModule.get(name);
  if (module?.newPath === null) return place(module, 1);

  const defining = byPath.get(path);
  const atDefinition = defining && line !== undefined ? removalOf(word, defining, line, SIGNATURE_LINES) : undefined;
  if (defining && atDefinition !== undefined) return place(defining, atDefinition);

  // The definition may still exist, while the module that exported it no longer imports it.
  const exporting = parts.map((_, count) => byModule.get(parts.slice(0, parts.length - count).join("."))).find(Boolean);
  const inModule = exporting && exporting !== defining ? removalOf(word, exporting, 1, Infinity) : undefined;
  if (exporting && inModule !== undefined) return place(exporting, inModule);
  return defining ? place(defining, line) : exporting && place(exporting);
}

/** The number of the first removed line in the range that defines the word, or else of the first that contains it. */
function removalOf(word: string, patch: FilePatch, first: number, count: number): number | undefined {
  if (!/^[\p{ID_Continue}]+$/u.test(word)) return undefined;
  const near = removedLines(patch).filter(
    ({ old, text }) => old >= first && old < first + count && text.includes(word),
  );
  const patterns = [`^-\\s*(?:(?:async )?def |class )${word}\\b|^-\\s*${word}\\s*[:=,]`, `^[^#]*\\b${word}\\b`];
  const [defines, mentions] = patterns.map((pattern) => near.find(({ text }) => new RegExp(pattern).test(text)));
  return (mentions?.old === first ? mentions : (defines ?? mentions))?.old;
}

function isStub({ oldPath }: FilePatch): boolean {
  return oldPath?.endsWith(".pyi") ?? false;
}
