// Builds Review values by hand, for tests of whatever shows or posts them.
import { structuredPatch } from "diff";
import type { Bumps, PinChange } from "../../src/model/bumps.js";
import type { FileChange, FilePatch } from "../../src/model/files.js";
import type { PackageReview, ReleaseInfo, Review } from "../../src/model/review.js";

export function reviewOf(packages: readonly PackageReview[] = [], fields: Partial<Review> = {}): Review {
  return { packages, ranges: [], other: [], findings: [], ignored: [], notChecked: [], ...fields };
}

export function releaseOf(name: string, version: string, fields: Partial<ReleaseInfo> = {}): ReleaseInfo {
  const filename = `${name.replaceAll("-", "_")}-${version}-py3-none-any.whl`;
  return { version, filename, sha256: "0".repeat(64), trust: "verified", ...fields };
}

/** `demo` 1.0 → 1.1, compared, with nothing changed. */
export function packageOf(fields: Partial<PackageReview> = {}): PackageReview {
  const name = fields.name ?? "demo";
  return {
    name,
    from: releaseOf(name, "1.0"),
    to: releaseOf(name, "1.1"),
    outcome: "compared",
    downgrade: false,
    locations: [{ file: "requirements.txt", line: 1 }],
    private: false,
    withheld: false,
    notes: [],
    ...changesOf([]),
    metadata: [],
    api: [],
    impact: [],
    possibleImpact: [],
    deprecated: [],
    dependents: [],
    requiredBy: [],
    edits: [],
    releaseNotes: [],
    findings: [],
    ignoredFindings: [],
    advisories: [],
    notChecked: [],
    ...fields,
  };
}

/** A file's two sides. One without `old` is added, one without `new` removed, and one with `oldPath` renamed. */
export interface Edit {
  path: string;
  oldPath?: string;
  old?: string;
  new?: string;
  binary?: boolean;
}

/** The `files`, `summary` and `patches` of a package: `packageOf(changesOf([{ path, old, new }]))`. */
export function changesOf(edits: readonly Edit[], unchanged = 0): Pick<PackageReview, "files" | "summary" | "patches"> {
  const files = edits.map(fileOf);
  const count = (status: string) => files.filter((file) => file.status === status).length;
  const summary = {
    added: count("added"),
    removed: count("removed"),
    modified: count("modified"),
    renamed: count("renamed"),
    unchanged,
    sizeDelta: files.reduce((sum, { oldSize = 0, newSize = 0 }) => sum + newSize - oldSize, 0),
  };
  return { files, summary, patches: edits.map(patchOf) };
}

function fileOf(edit: Edit): FileChange {
  const paired = edit.oldPath === undefined ? "modified" : "renamed";
  return {
    status: edit.old === undefined ? "added" : edit.new === undefined ? "removed" : paired,
    path: edit.path,
    ...(edit.oldPath !== undefined && { oldPath: edit.oldPath, similarity: edit.old === edit.new ? 100 : 80 }),
    ...(edit.old !== undefined && { oldSize: Buffer.byteLength(edit.old) }),
    ...(edit.new !== undefined && { newSize: Buffer.byteLength(edit.new) }),
  };
}

function patchOf(edit: Edit): FilePatch {
  const { hunks } = structuredPatch("", "", edit.old ?? "", edit.new ?? "", "", "", { context: 3 });
  const shown = edit.binary ? [] : hunks;
  const count = (sign: string) => shown.flatMap(({ lines }) => lines).filter((line) => line[0] === sign).length;
  return {
    oldPath: edit.old === undefined ? null : (edit.oldPath ?? edit.path),
    newPath: edit.new === undefined ? null : edit.path,
    content: edit.binary ? "binary" : "text",
    additions: count("+"),
    deletions: count("-"),
    hunks: shown.map(({ oldStart, oldLines, newStart, newLines, lines }) => ({
      oldStart: oldLines === 0 ? oldStart - 1 : oldStart,
      oldLines,
      newStart: newLines === 0 ? newStart - 1 : newStart,
      newLines,
      heading: "",
      body: lines.map((line) => `${line}\n`).join(""),
    })),
  };
}

export function bumpsOf(fields: Partial<Bumps> = {}): Bumps {
  return { changes: [], ranges: [], other: [], repins: [], notChecked: [], ...fields };
}

export function pinChangeOf(
  name: string,
  from: string | null,
  to: string | null,
  file = "requirements.txt",
): PinChange {
  const pin = (version: string | null) =>
    version === null ? null : { version, source: { kind: "default" as const, extraIndexes: [] }, files: [] };
  return { name, from: pin(from), to: pin(to), sites: [{ file, line: 1, extras: [], neighbours: new Map() }] };
}
