import type { FilePatch } from "../../model/files.js";
import type { PackageReview, ReleaseInfo, Review } from "../../model/review.js";
import { visible } from "../visible.js";
import { escapeControls, hunkText, diffWarnings } from "./lines.js";

/** A diff for reading: a title, then each changed file under its path. */
export function renderDiff(review: Review): string {
  const remarks = diffWarnings(review).map((remark) => `\\ ${remark}\n`);
  const shown = review.packages.filter(({ unmatched }) => !unmatched);
  return [...shown.map(packageDiff), ...(remarks.length > 0 ? [remarks.join("")] : [])].join("\n");
}

function packageDiff({ name, from, to, patches, files }: PackageReview): string {
  const changed = new Set(files.map(({ path }) => path));
  const sections = patches
    .filter((patch) => patch.hunks.length > 0 || changed.has(patch.newPath ?? patch.oldPath ?? ""))
    .map((patch) => `${heading(patch)}\n\n${content(patch)}`);
  return [`${visible(`${name} ${label(from)} → ${label(to)}`)}\n`, ...sections].join("\n");
}

/** `1.0__py3-none-any.whl`: the version, and the part of the filename that differs among the release's files. */
function label(release: ReleaseInfo | null): string {
  if (!release) return "(none)";
  const { version, filename } = release;
  if (filename === null) return version;
  const tags = filename.endsWith(".whl") && filename.split("-").slice(2).join("-");
  return `${version}__${tags || (/(tar\.)?[a-z]+$/i.exec(filename.slice(-12))?.[0] ?? "")}`;
}

function heading({ oldPath, newPath }: FilePatch): string {
  const path = oldPath && newPath && oldPath !== newPath ? movedPath(oldPath, newPath) : (newPath ?? oldPath ?? "");
  // A path must not be mistaken for a line of a hunk.
  return visible(path).replace(/^(?=[ +@\\-])/, "./");
}

/** `a/{old → new}/b` */
function movedPath(oldPath: string, newPath: string): string {
  const [old, next] = [oldPath.split("/"), newPath.split("/")];
  const shortest = Math.min(old.length, next.length);
  let [head, tail] = [0, 0];
  while (head < shortest - 1 && old[head] === next[head]) head++;
  while (tail < shortest - head && tail < shortest - 1 && old.at(-1 - tail) === next.at(-1 - tail)) tail++;
  const middle = [old, next].map((parts) => parts.slice(head, parts.length - tail).join("/")).join(" → ");
  return head + tail === 0 ? middle : [...old.slice(0, head), `{${middle}}`, ...old.slice(old.length - tail)].join("/");
}

function content({ oldPath, newPath, content: kind, hunks }: FilePatch): string {
  if (hunks.length > 0) return escapeControls(hunks.map(hunkText).join(""));
  if (kind === "unread") return "\\ Not read\n";
  const event = oldPath === null ? "added" : newPath === null ? "removed" : null;
  if (kind === "binary") return `\\ Binary file ${event ?? "changed or moved"}\n`;
  return event ? `\\ Empty file ${event}\n` : "\\ Moved unchanged\n";
}

const COLOURS = new Map(Object.entries({ "+": 32, "-": 31, "@": 36, "\\": 2 }));
const BOLD = 1;

/** Colours a rendered diff for a terminal. */
export function paintDiff(diff: string): string {
  const paint = (line: string) =>
    line === "" || line.startsWith(" ") ? line : `\x1b[${COLOURS.get(line.charAt(0)) ?? BOLD}m${line}\x1b[0m`;
  return diff.split("\n").map(paint).join("\n");
}
