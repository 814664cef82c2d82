// The unchanged lines around hunks. They follow from the hunks and the old file, so nothing is diffed again for them.
import type { Distribution } from "../../model/distribution.js";
import type { FilePatch, Hunk } from "../../model/files.js";
import { decodeUtf8 } from "../content.js";
import { prefixLines, splitLines } from "./hunks.js";

type Range = Pick<Hunk, "oldStart" | "oldLines">;

/** The fields of a patch that locate its hunks. */
export interface PatchRanges extends Pick<FilePatch, "oldPath" | "newPath"> {
  readonly hunks: readonly Range[];
}

/** The size limits for showing changed files in full on the diff page: per file, and in total per package. */
const CONTEXT_BYTES = { file: 1_000_000, package: 24_000_000 };

/** The `context` of each patch, in the order of `patches`. */
export function contextsOf(patches: readonly PatchRanges[], old: Distribution): FilePatch["context"][] {
  const members = new Map(old.members.map((member) => [member.path, member]));
  const edited = patches.flatMap((patch) => {
    const member = patch.oldPath !== null && patch.newPath !== null && members.get(patch.oldPath);
    return member && patch.hunks.length > 0 && member.size <= CONTEXT_BYTES.file ? { patch, member } : [];
  });
  // Python files come first, and then the smallest, so that many data files cannot use up the budget.
  const isPython = ({ newPath }: PatchRanges) => Number(/\.pyi?$/.test(newPath ?? ""));
  let left = CONTEXT_BYTES.package;
  const chosen = new Map(
    edited
      .sort((a, b) => isPython(b.patch) - isPython(a.patch) || a.member.size - b.member.size)
      .filter(({ member }) => (left -= member.size) >= 0)
      .map(({ patch, member }) => [patch, member]),
  );
  return patches.map((patch) => {
    const bytes = chosen.get(patch)?.read();
    return bytes ? linesAround(patch.hunks, decodeUtf8(bytes)) : undefined;
  });
}

export function linesAround(hunks: readonly Range[], oldText: string): string[] {
  const old = splitLines(oldText);
  let at = 0;
  const before = hunks.map(({ oldStart, oldLines }) => {
    const start = oldStart - Math.sign(oldLines);
    const lines = prefixLines(" ", old, at, start);
    at = start + oldLines;
    return lines;
  });
  return [...before, prefixLines(" ", old, at, old.length)];
}
