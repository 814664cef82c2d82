import type { FileChange, FilePatch } from "../../model/files.js";
import { distinct, groupBy } from "../../model/group.js";
import type { PackageReview } from "../../model/review.js";
import { placeOfBreak } from "../fold/break-places.js";
import { fold, type FoldedFile } from "../fold/fold.js";
import { treeOrder } from "./folders.js";
import type { Embed } from "./hunk-store.js";
import type { FileGroup, PageFile } from "./page-data.js";

/** The groups in the page's order. A minor one starts closed, unless the package is small or has nothing else. */
const GROUPS = {
  flagged: { label: "With findings", minor: false },
  breaking: { label: "Behind a broken line", minor: false },
  used: { label: "Imported by this repository", minor: false },
  code: { label: "Code", minor: false },
  metadata: { label: "Metadata", minor: false },
  vendored: { label: "Vendored", minor: true },
  tests: { label: "Tests", minor: true },
  data: { label: "Data", minor: true },
  translations: { label: "Translations", minor: true },
  minified: { label: "Minified", minor: true },
  repeated: { label: "Only repeated edits", minor: true },
  version: { label: "Only the version", minor: true },
  whitespace: { label: "Only whitespace", minor: true },
  "line ends": { label: "Only line ends", minor: true },
  moved: { label: "Only moved", minor: true },
  record: { label: "RECORD (not counted)", minor: true },
} as const;

const SMALL_PACKAGE_FILES = 12;
const LONG_DIFF_LINES = 1_500;
const MAX_DEFINITIONS = 10_000;
const NEVER = -1;

export function fileGroups(pkg: PackageReview, embed: Embed): FileGroup[] {
  const { files } = fold(pkg);
  const definitions = groupBy(definitionsOf(pkg), ({ path }) => path);
  const findings = groupBy(pkg.findings, ({ path }) => path);
  const pageFile = (change: FileChange, patch: FilePatch | undefined, opensUpTo: number): PageFile => {
    return {
      ...change,
      ...embed(patch, opensUpTo),
      additions: patch?.additions ?? 0,
      deletions: patch?.deletions ?? 0,
      findings: (findings.get(change.path) ?? []).map(({ severity, message, line }) => ({ severity, message, line })),
      definitions: (definitions.get(change.path) ?? []).map(({ name, line }) => ({ name, line })),
    };
  };
  // Files are embedded in order of importance, so that a page that runs out of space omits the least important.
  const described = files.map((file) => ({
    group: groupOf(file),
    file: pageFile(file.change, file.patch, opensUpTo(file)),
  }));
  for (const { change, patch } of unlisted(pkg, files)) {
    described.push({ group: "record", file: pageFile(change, patch, NEVER) });
  }
  const members = groupBy(described, ({ group }): string => group);
  const first = Object.keys(GROUPS).find((key) => members.has(key) && key !== "metadata" && key !== "record");
  return Object.entries(GROUPS).flatMap(([key, { label, minor }]) => {
    const inGroup = members.get(key)?.map(({ file }) => file);
    const folded = minor && key !== first && files.length > SMALL_PACKAGE_FILES;
    return inGroup ? { label, folded, counted: key !== "record", files: inGroup.sort(treeOrder) } : [];
  });
}

/** Where each broken or deprecated name is in the diff. */
function definitionsOf(pkg: PackageReview): (PageFile["definitions"][number] & { path: string })[] {
  const broken = [...pkg.impact, ...pkg.possibleImpact, ...pkg.api].slice(0, MAX_DEFINITIONS).flatMap((each) => {
    const { path, oldLine = 1 } = placeOfBreak(pkg, each) ?? {};
    return path === undefined ? [] : { name: each.name, path, line: { side: "old", number: oldLine } as const };
  });
  const deprecated = pkg.deprecated.flatMap(({ name, definition }) => {
    return definition ? { name, path: definition.path, line: { side: "new", number: definition.line } as const } : [];
  });
  return distinct([...broken, ...deprecated], ({ name, line }) => `${name} ${line.number}`);
}

function groupOf({ flagged, breaks, noise, change, used, kind }: FoldedFile): keyof typeof GROUPS {
  if (flagged) return "flagged";
  if (breaks) return "breaking";
  if (change.status === "renamed" && change.similarity === 100) return "moved";
  return noise ?? (used ? "used" : kind);
}

/** The largest number of diff lines with which this file starts open. */
function opensUpTo({ flagged, change, kind }: FoldedFile): number {
  if (flagged) return Infinity;
  return change.similarity === 100 || change.status === "removed" || kind === "minified" ? NEVER : LONG_DIFF_LINES;
}

/** The patches that have no entry among the changed files. RECORD is not listed there, but its lines change too. */
function unlisted(
  { patches }: PackageReview,
  files: readonly FoldedFile[],
): { change: FileChange; patch: FilePatch }[] {
  const listed = new Set(files.map(({ patch }) => patch));
  return patches
    .filter((patch) => !listed.has(patch) && patch.hunks.length > 0)
    .map((patch) => {
      const { oldPath, newPath } = patch;
      const status = oldPath === null ? "added" : newPath === null ? "removed" : "modified";
      return { patch, change: { status, path: newPath ?? oldPath ?? "", oldPath: oldPath ?? undefined } };
    });
}
