import type { Hunk } from "../../model/files.js";
import type { FileKind } from "../file-kind.js";
import { isCertificateBundle, withoutBase64 } from "./certificates.js";
import { type NumberedLine, numberedLines } from "./changed-lines.js";
import { changedLines, hasFindingOrBreak, type FoldedFile } from "./fold.js";

/** A file's diff, or the part of it that is most worth reading. */
export interface Excerpt {
  readonly file: FoldedFile;
  /** Raw lines of a unified diff. */
  readonly lines: readonly string[];
  readonly whole: boolean;
}

export interface Excerpts {
  /** The most worth reading first. */
  readonly shown: readonly Excerpt[];
  /** How many files have lines worth reading. */
  readonly total: number;
  /** `whole` shows all of those files, and `explaining` shows the lines that cause the findings and breaks. */
  readonly choice: "whole" | "explaining" | "sample";
}

/** A line that explains a finding or a break. */
interface TargetLine {
  readonly side: "old" | "new";
  readonly line: number;
  readonly name?: string;
}

const READABLE = new Set<FileKind>(["code", "vendored", "tests", "data"]);
/** An update with at most this many changed lines is shown whole. */
const SMALL_UPDATE = 200;
/** When more lines of the package's own code changed, a sample would not be representative, so none is shown. */
const LARGE_UPDATE = 1_000;
const MAX_FILES = 8;
const MAX_LINES_OF_FILE = 60;
const SHORT_EDIT_LINES = 30;
const LINES_AROUND = { before: 4, after: 8 };
const MAX_TARGETS_OF_FILE = 4;

export function excerptsOf(files: readonly FoldedFile[]): Excerpts {
  const readable = files.filter(isWorthReading);
  const total = readable.length;
  const linesIn = (some: FoldedFile[]) => some.reduce((sum, file) => sum + changedLines(file), 0);
  if (linesIn(readable) <= SMALL_UPDATE) {
    const shown = readable.map((file) => (hasFindingOrBreak(file) ? explanation(file) : leadingHunks(file, Infinity)));
    return { shown, total, choice: "whole" };
  }
  const explaining = readable.filter(hasFindingOrBreak);
  if (explaining.length > 0)
    return { shown: explaining.slice(0, MAX_FILES).map(explanation), total, choice: "explaining" };

  const large = linesIn(readable.filter(({ kind }) => kind === "code")) > LARGE_UPDATE;
  const isSample = (file: FoldedFile) =>
    file.used ||
    isCertificateBundle(file.change.path) ||
    (file.kind === "code" && changedLines(file) <= SHORT_EDIT_LINES);
  const samples = large ? [] : readable.filter(isSample).slice(0, MAX_FILES);
  return { shown: samples.map((file) => leadingHunks(file, MAX_LINES_OF_FILE)), total, choice: "sample" };
}

function isWorthReading(file: FoldedFile): boolean {
  const { change, patch, kind, noise } = file;
  if (!patch || patch.hunks.length === 0) return false;
  return hasFindingOrBreak(file) || (change.status !== "removed" && !noise && READABLE.has(kind));
}

function leadingHunks(file: FoldedFile, most: number): Excerpt {
  const shorten = isCertificateBundle(file.change.path) && !file.flagged ? withoutBase64 : (lines: string[]) => lines;
  let lines: string[] = [];
  for (const hunk of file.patch?.hunks ?? []) {
    const longer = [...lines, header(hunk), ...shorten(hunk.body.slice(0, -1).split("\n"))];
    if (longer.length > most) return { file, lines: lines.length > 0 ? lines : longer.slice(0, most), whole: false };
    lines = longer;
  }
  return { file, lines, whole: true };
}

function explanation(file: FoldedFile): Excerpt {
  const { patch, flagged = [], breaks = [] } = file;
  const targets = [
    ...flagged.map((line): TargetLine => ({ side: "new", line })),
    ...breaks.flatMap(({ name, oldLine }): TargetLine[] => (oldLine ? [{ side: "old", line: oldLine, name }] : [])),
  ].slice(0, MAX_TARGETS_OF_FILE);
  const isShort = changedLines(file) <= SHORT_EDIT_LINES && (patch?.hunks.length ?? 0) <= 2;
  const lines = isShort ? [] : (patch?.hunks ?? []).flatMap((hunk) => linesAround(hunk, targets));
  return lines.length > 0 ? { file, lines, whole: false } : leadingHunks(file, isShort ? Infinity : MAX_LINES_OF_FILE);
}

/** The parts of a hunk around the target lines, each under its own header. */
function linesAround(hunk: Hunk, targets: readonly TargetLine[]): string[] {
  // A `def` line can be just above the hunk that changes its parameters.
  const inHunk = targets.filter(({ side, line }) => {
    const start = hunk[`${side}Start`];
    return start - LINES_AROUND.before <= line && line < start + hunk[`${side}Lines`];
  });
  const all = inHunk.length > 0 ? numberedLines(hunk) : [];
  const indexOf = ({ side, line }: TargetLine) => all.findIndex((each) => each[side] >= line && isOn(side, each));
  const lines: string[] = [];
  let end = 0;
  for (const target of inHunk.sort((a, b) => indexOf(a) - indexOf(b))) {
    const index = indexOf(target);
    if (index < end) continue;
    const start = Math.max(index - LINES_AROUND.before, end);
    if (start > end || lines.length === 0) {
      lines.push(
        `@@ from ${target.side} line ${all[start]?.[target.side]} @@ ${target.name ?? hunk.heading}`.trimEnd(),
      );
    }
    end = index + LINES_AROUND.after + 1;
    lines.push(...all.slice(start, end).map(({ text }) => text));
  }
  return lines;
}

function isOn(side: TargetLine["side"], { text }: NumberedLine): boolean {
  return text.startsWith(" ") || text.startsWith(side === "old" ? "-" : "+");
}

function header({ oldStart, oldLines, newStart, newLines, heading }: Hunk): string {
  return `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@ ${heading}`.trimEnd();
}
