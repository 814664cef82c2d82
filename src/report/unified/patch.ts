import type { FilePatch } from "../../model/files.js";
import type { Review } from "../../model/review.js";
import { visible } from "../visible.js";
import { hunkText, diffWarnings } from "./lines.js";
import type { Edit } from "../../model/api.js";
import { groupBy } from "../../model/group.js";

/** Every text change, as a patch for `git apply`, which ignores the comment lines at the top. */
export function renderPatch(review: Review): string {
  const patches = review.packages.flatMap((each) => each.patches).filter(({ content }) => content === "text");
  return [...diffWarnings(review).map((remark) => `# ${remark}\n`), ...patches.map(filePatch)].join("");
}

function filePatch({ oldPath, newPath, hunks }: FilePatch): string {
  const [from, to] = [oldPath ?? newPath ?? "", newPath ?? oldPath ?? ""];
  const lines = [`diff --git ${quotePath(`a/${from}`)} ${quotePath(`b/${to}`)}`];
  if (oldPath === null) lines.push("new file mode 100644");
  if (newPath === null) lines.push("deleted file mode 100644");
  if (from !== to) lines.push(`rename from ${quotePath(from)}`, `rename to ${quotePath(to)}`);
  const header = hunks.length > 0 ? fileHeader(oldPath, newPath) : "";
  return `${lines.join("\n")}\n${header}${hunks.map(hunkText).join("")}`;
}

export function fileHeader(oldPath: string | null, newPath: string | null): string {
  return `--- ${side("a", oldPath)}\n+++ ${side("b", newPath)}\n`;
}

function side(prefix: string, path: string | null): string {
  return path === null ? "/dev/null" : quotePath(`${prefix}/${path}`);
}

/** git's C-style quoting. */
function quotePath(path: string): string {
  if (visible(path) === path && !/["\\\s]/.test(path)) return path;
  const octal = (byte: number) => `\\${byte.toString(8).padStart(3, "0")}`;
  return `"${path.replaceAll(/[^ -~]|["\\]/gu, (character) => Array.from(Buffer.from(character), octal).join(""))}"`;
}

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
