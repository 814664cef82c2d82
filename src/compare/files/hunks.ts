import type { FilePatch, Hunk } from "../../model/files.js";
import { diffLines } from "./line-diff.js";
import type { SearchBudget } from "./search.js";
import type { Side } from "./slide.js";

const CONTEXT = 3;
const HEADING_BYTES = 80;
const NO_FINAL_NEWLINE = "\n\\ No newline at end of file";

/** Old lines `oldStart` to `oldEnd` are replaced by new lines `newStart` to `newEnd`. Positions count from 0. */
interface Edit {
  readonly oldStart: number;
  readonly oldEnd: number;
  readonly newStart: number;
  readonly newEnd: number;
}

export function diffTexts(
  oldText: string,
  newText: string,
  budget: SearchBudget,
): Pick<FilePatch, "hunks" | "additions" | "deletions"> {
  const [old, next] = [splitLines(oldText), splitLines(newText)];
  const edits =
    (old.length === 0) === (next.length === 0)
      ? editsOf(...diffLines(old, next, budget))
      : [{ oldStart: 0, oldEnd: old.length, newStart: 0, newEnd: next.length }];
  const headingAbove = headingFinder(old);
  const hunks = cluster(edits).map(({ whole, parts }) => toHunk(whole, parts, old, next, headingAbove));
  return {
    hunks,
    additions: edits.reduce((sum, edit) => sum + edit.newEnd - edit.newStart, 0),
    deletions: edits.reduce((sum, edit) => sum + edit.oldEnd - edit.oldStart, 0),
  };
}

/** A last line without a newline gets git's marker appended, so it also differs from the same line with a newline. */
export function splitLines(text: string): string[] {
  const lines = text.split("\n");
  const last = lines.pop();
  if (last) lines.push(last + NO_FINAL_NEWLINE);
  return lines;
}

function editsOf(old: Side, next: Side): Edit[] {
  const edits: Edit[] = [];
  for (let oldAt = 0, newAt = 0; oldAt < old.lines.length || newAt < next.lines.length; oldAt++, newAt++) {
    if (!old.changed[oldAt] && !next.changed[newAt]) continue;
    const [oldStart, newStart] = [oldAt, newAt];
    while (old.changed[oldAt]) oldAt++;
    while (next.changed[newAt]) newAt++;
    edits.push({ oldStart, oldEnd: oldAt, newStart, newEnd: newAt });
  }
  return edits;
}

/** Edits whose context would touch share a hunk. */
function cluster(edits: readonly Edit[]): { whole: Edit; parts: Edit[] }[] {
  const clusters: { whole: Edit; parts: Edit[] }[] = [];
  for (const edit of edits) {
    const last = clusters.at(-1);
    if (last && edit.oldStart - last.whole.oldEnd <= 2 * CONTEXT) {
      last.whole = { ...last.whole, oldEnd: edit.oldEnd, newEnd: edit.newEnd };
      last.parts.push(edit);
    } else {
      clusters.push({ whole: edit, parts: [edit] });
    }
  }
  return clusters;
}

function toHunk(whole: Edit, parts: Edit[], old: string[], next: string[], headingAbove: (at: number) => string): Hunk {
  const before = Math.min(CONTEXT, whole.oldStart);
  const after = Math.min(CONTEXT, old.length - whole.oldEnd);
  const [oldStart, newStart] = [whole.oldStart - before, whole.newStart - before];
  const [oldLines, newLines] = [whole.oldEnd + after - oldStart, whole.newEnd + after - newStart];

  const body: string[] = [];
  let at = oldStart;
  for (const edit of parts) {
    body.push(prefixLines(" ", old, at, edit.oldStart), prefixLines("-", old, edit.oldStart, edit.oldEnd));
    body.push(prefixLines("+", next, edit.newStart, edit.newEnd));
    at = edit.oldEnd;
  }
  body.push(prefixLines(" ", old, at, at + after));
  return {
    oldStart: oldStart + Math.sign(oldLines),
    oldLines,
    newStart: newStart + Math.sign(newLines),
    newLines,
    heading: headingAbove(oldStart),
    body: body.join(""),
  };
}

export function prefixLines(mark: string, lines: readonly string[], start: number, end: number): string {
  return start === end ? "" : `${mark}${lines.slice(start, end).join(`\n${mark}`)}\n`;
}

/**
 * Finds git's default hunk heading: the nearest line above that starts like an identifier. Positions must not decrease
 * from one call to the next.
 */
function headingFinder(lines: readonly string[]): (at: number) => string {
  let [heading, searched] = ["", 0];
  return (at) => {
    const line = lines.slice(searched, at).findLast((each) => /^[a-z_$]/i.test(each));
    searched = at;
    if (line !== undefined) {
      const start = Buffer.from(line.slice(0, HEADING_BYTES)).toString("utf8", 0, HEADING_BYTES);
      heading = start.replace(/[ \t\r\n]*\uFFFD?$/, "");
    }
    return heading;
  };
}
