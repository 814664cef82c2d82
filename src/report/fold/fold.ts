import type { FileChange, FilePatch } from "../../model/files.js";
import { distinct, groupBy } from "../../model/group.js";
import type { PackageReview } from "../../model/review.js";
import { memoize } from "../../model/memo.js";
import { byText } from "../../model/text.js";
import { FILE_KINDS, type FileKind, fileKind, isRelocatedMetadata, moduleName } from "../file-kind.js";
import { type BreakPlace, placeOfBreak } from "./break-places.js";
import { findRepeats, type RepeatedEdit } from "./repeated-edits.js";
import { type TrivialEdit, trivialEdit, versionSpellings } from "./trivial-edit.js";

export interface FoldedFile {
  readonly change: FileChange;
  readonly patch: FilePatch | undefined;
  readonly kind: FileKind;
  /** The line numbers of the file's high and medium findings. Undefined when it has no such finding. */
  readonly flagged: readonly number[] | undefined;
  /** The changes in this file that break a line of the reviewed repository, or of a package that it pins. */
  readonly breaks: readonly BreakPlace[] | undefined;
  /** The reviewed repository imports this module. */
  readonly used: boolean;
  /** Why its lines are counted and not shown. */
  readonly noise: TrivialEdit | "repeated" | undefined;
}

export interface Folded {
  /** The most worth reading first. */
  readonly files: readonly FoldedFile[];
  readonly repeated: readonly RepeatedEdit[];
}

const STATUS_ORDER = ["modified", "renamed", "added", "removed"];

/**
 * Separates a package's meaningful changes from noise. A file with a finding is never noise. The result is cached,
 * since this is most of the cost of rendering a comment, and a review is rendered again for its check run.
 */
export const fold = memoize(foldFiles, new WeakMap());

function foldFiles(pkg: PackageReview): Folded {
  const files = describeFiles(pkg);
  const repeats = findRepeats(files.flatMap((file) => (mayRepeat(file) && file.patch ? [file.patch] : [])));
  const withRepeats = files.map((file): FoldedFile => {
    return file.patch && repeats.covered.has(file.patch) ? { ...file, noise: "repeated" } : file;
  });
  return { files: withRepeats.sort(byImportance), repeated: repeats.edits };
}

/** Whether the file contains the cause of a finding or of a broken line. */
export function hasFindingOrBreak({ flagged, breaks }: FoldedFile): boolean {
  return flagged !== undefined || breaks !== undefined;
}

export function changedLines({ patch }: FoldedFile): number {
  return patch ? patch.additions + patch.deletions : 0;
}

function describeFiles(pkg: PackageReview): FoldedFile[] {
  const newSides = new Map(pkg.patches.map((patch) => [patch.newPath, patch]));
  const oldSides = new Map(pkg.patches.map((patch) => [patch.oldPath, patch]));
  const flaggedLines = findingLines(pkg);
  const usedModules = new Set(pkg.search?.modules);
  const versions = pkg.from && pkg.to ? versionSpellings(pkg.from.version, pkg.to.version) : [];

  const uses = [...pkg.impact, ...pkg.possibleImpact, ...pkg.dependents.flatMap((each) => each.uses)];
  const places = distinct(uses, ({ name, parameter }) => `${name} ${parameter}`).flatMap(
    (use) => placeOfBreak(pkg, use) ?? [],
  );
  const breaksByPath = groupBy(places, ({ path }) => path);

  return pkg.files
    .filter((change) => !isRelocatedMetadata(change))
    .map((change) => {
      const patch = (change.status === "removed" ? oldSides : newSides).get(change.path);
      const flagged = flaggedLines.get(change.path);
      const used = usedModules.size > 0 && usedModules.has(moduleName(change.path));
      const noise = patch && isEdited(change) && !flagged ? trivialEdit(change.path, patch.hunks, versions) : undefined;
      return {
        change,
        patch,
        kind: fileKind(change.path, patch),
        flagged,
        breaks: breaksByPath.get(change.path),
        used,
        noise,
      };
    });
}

function findingLines({ findings }: PackageReview): Map<string, number[]> {
  const linesByPath = new Map<string, number[]>();
  for (const { severity, path, line } of findings) {
    if (severity === "info" || path === undefined) continue;
    const lines = linesByPath.get(path) ?? [];
    if (line !== undefined) lines.push(line);
    linesByPath.set(path, lines);
  }
  return linesByPath;
}

function isEdited({ status }: FileChange): boolean {
  return status === "modified" || status === "renamed";
}

function mayRepeat({ change, kind, flagged, breaks, noise }: FoldedFile): boolean {
  return isEdited(change) && kind === "code" && !flagged && !breaks && !noise;
}

function byImportance(a: FoldedFile, b: FoldedFile): number {
  return (
    Number(!a.flagged) - Number(!b.flagged) ||
    Number(!a.breaks) - Number(!b.breaks) ||
    Number(!a.used) - Number(!b.used) ||
    FILE_KINDS.indexOf(a.kind) - FILE_KINDS.indexOf(b.kind) ||
    STATUS_ORDER.indexOf(a.change.status) - STATUS_ORDER.indexOf(b.change.status) ||
    changedLines(b) - changedLines(a) ||
    byText(a.change.path, b.change.path)
  );
}
