import type { FilePatch } from "../../model/files.js";
import type { Review } from "../../model/review.js";
import { visible } from "../visible.js";
import { hunkText, remarksOf } from "./lines.js";

/** Every text change, for `git apply`, which passes over the comment lines at the top. */
export function renderPatch(review: Review): string {
  const patches = review.packages.flatMap((each) => each.patches).filter(({ content }) => content === "text");
  return [...remarksOf(review).map((remark) => `# ${remark}\n`), ...patches.map(filePatch)].join("");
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
