import type { Hunk } from "../../model/files.js";
import type { FileKind } from "../file-kind.js";
import { changedLines, type FoldedFile } from "./fold.js";

/** A file's diff, or the part of it that is most worth reading. */
export interface Excerpt {
  readonly file: FoldedFile;
  /** Raw lines of a unified diff. */
  readonly lines: readonly string[];
  readonly whole: boolean;
}

interface Excerpts {
  /** The most worth reading first. */
  readonly shown: readonly Excerpt[];
  /** How many files have lines worth reading. */
  readonly total: number;
  /** All of them are shown, and in full. */
  readonly small: boolean;
}

const READABLE = new Set<FileKind>(["code", "vendored", "tests", "data"]);
/** Up to so many changed lines, an update is small and is shown whole. */
const SMALL_UPDATE = 200;
/** Past so many in its own code, a sample says nothing, and only files that concern the reader are shown. */
const LARGE_UPDATE = 1_000;
const MOST_FILES = 8;
const MOST_LINES_OF_FILE = 60;
const LINES_AROUND_FINDING = 6;
const MOST_FINDINGS_OF_FILE = 3;

export function excerptsOf(files: readonly FoldedFile[]): Excerpts {
  const readable = files.filter(isWorthReading);
  const linesIn = (some: FoldedFile[]) => some.reduce((sum, file) => sum + changedLines(file), 0);
  if (linesIn(readable) <= SMALL_UPDATE) {
    return { shown: readable.map((file) => leadingHunks(file, Infinity)), total: readable.length, small: true };
  }
  const large = linesIn(readable.filter(({ kind }) => kind === "code")) > LARGE_UPDATE;
  const isSample = (file: FoldedFile) => !large && file.kind === "code" && changedLines(file) <= MOST_LINES_OF_FILE / 2;
  const chosen = readable.filter((file) => file.flagged || file.used || isSample(file));
  const shown = chosen.slice(0, MOST_FILES).map((file) => {
    const atFindings = changedLines(file) > MOST_LINES_OF_FILE / 2 ? aroundFindings(file) : [];
    return atFindings.length > 0 ? { file, lines: atFindings, whole: false } : leadingHunks(file, MOST_LINES_OF_FILE);
  });
  return { shown, total: readable.length, small: false };
}

function isWorthReading({ change, patch, kind, flagged, noise }: FoldedFile): boolean {
  if (!patch || patch.hunks.length === 0 || change.status === "removed") return false;
  return flagged !== undefined || (!noise && READABLE.has(kind));
}

function leadingHunks(file: FoldedFile, most: number): Excerpt {
  let lines: string[] = [];
  for (const hunk of file.patch?.hunks ?? []) {
    const longer = [...lines, header(hunk), ...linesOf(hunk, most)];
    if (longer.length > most) return { file, lines: lines.length > 0 ? lines : longer.slice(0, most), whole: false };
    lines = longer;
  }
  return { file, lines, whole: true };
}

function aroundFindings({ patch, flagged = [] }: FoldedFile): string[] {
  const lines: string[] = [];
  let shownUpTo = 0;
  for (const line of flagged.slice(0, MOST_FINDINGS_OF_FILE).sort((a, b) => a - b)) {
    const hunk = patch?.hunks.find(({ newStart, newLines }) => newStart <= line && line < newStart + newLines);
    if (!hunk || line <= shownUpTo) continue;
    const first = Math.max(line - LINES_AROUND_FINDING, shownUpTo + 1, hunk.newStart);
    shownUpTo = line + LINES_AROUND_FINDING;
    lines.push(`@@ from line ${first} @@`, ...newLinesBetween(hunk, first, shownUpTo));
  }
  return lines;
}

function newLinesBetween(hunk: Hunk, first: number, last: number): string[] {
  let next = hunk.newStart;
  const lines = linesOf(hunk, last - hunk.newStart + 1 + hunk.oldLines).filter((text) => {
    const line = text.startsWith("+") || text.startsWith(" ") ? next++ : next;
    return first <= line && line <= last;
  });
  const removals = lines.filter((text) => text.startsWith("-")).length;
  return removals > MOST_LINES_OF_FILE / 2 ? lines.filter((text) => !text.startsWith("-")) : lines;
}

function header({ oldStart, oldLines, newStart, newLines, heading }: Hunk): string {
  return `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@ ${heading}`.trimEnd();
}

function linesOf({ body }: Hunk, most: number): string[] {
  return body.slice(0, -1).split("\n", Number.isFinite(most) ? most : undefined);
}
