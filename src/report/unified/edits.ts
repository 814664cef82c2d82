import type { Edit } from "../../model/api.js";
import { groupBy } from "../../model/group.js";
import { hunkText } from "./lines.js";
import { fileHeader } from "./patch.js";

/** The edits of `wheelwatch fix` as a patch. It has no context lines, so `git apply` needs `--unidiff-zero`. */
export function editsPatch(edits: readonly Edit[]): string {
  return [...groupBy(edits, ({ file }) => file)].map(([file, own]) => fileHeader(file, file) + hunksOf(own)).join("");
}

function hunksOf(edits: readonly Edit[]): string {
  let shift = 0;
  const hunks = edits
    .toSorted((a, b) => a.line - b.line)
    .map(({ line, before, after }) => {
      // A side with no lines is numbered by the line before it.
      const oldStart = line - Number(before.length === 0);
      const newStart = line + shift - Number(after.length === 0);
      const body = [...before.map((text) => `-${text}\n`), ...after.map((text) => `+${text}\n`)].join("");
      shift += after.length - before.length;
      return hunkText({ oldStart, oldLines: before.length, newStart, newLines: after.length, heading: "", body });
    });
  return hunks.join("");
}
