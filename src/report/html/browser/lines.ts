import { diffArrays } from "diff";
import type { Hunk } from "../../../model/files.js";
import { pairLines } from "./pair-lines.js";

export type View = "unified" | "split";

const MAX_EDITS = 1_000;

export interface DiffLine {
  readonly kind: "context" | "removed" | "added";
  readonly old: number | null;
  readonly new: number | null;
  /** Without its line end. */
  readonly text: string;
  readonly end: "\n" | "\r\n" | "";
  /** Set when only the line ending changed. Such a line is shown as context. */
  readonly reended?: true;
  /** The line on the other side that is most likely the old or new version of this one. */
  partner?: DiffLine;
}

/** One line in the unified view. In the split view it is an old and a new line, and either may be missing. */
export type Row = readonly (DiffLine | undefined)[];

export function rowsOf(hunk: Hunk, view: View): Row[] {
  const lines = runsOf(linesOf(hunk)).flatMap(ignoreLineEndChanges);
  return runsOf(lines).flatMap((run): Row[] => {
    if (run[0]?.kind === "context") return run.map((line) => (view === "split" ? [line, line] : [line]));
    const pairs = pairLines(...sidesOf(run));
    for (const [removed, added] of pairs) {
      if (removed && added) [removed.partner, added.partner] = [added, removed];
    }
    return view === "split" ? pairs : run.map((line) => [line]);
  });
}

/** When a file's line ends are converted every line changes, and a real edit would be lost among them. */
function ignoreLineEndChanges(run: readonly DiffLine[]): readonly DiffLine[] {
  const [removed, added] = sidesOf(run);
  if (!removed[0] || !added[0] || removed[0].end === added[0].end) return run;
  const keys = (lines: readonly DiffLine[]) => lines.map(({ text, end }) => text + end.slice(-1));
  const changes = diffArrays(keys(removed), keys(added), { maxEditLength: MAX_EDITS });
  if (!changes) return run;
  let [left, right] = [0, 0];
  return changes.flatMap((change) => {
    const before = change.added ? [] : removed.slice(left, (left += change.count));
    const after = change.removed ? [] : added.slice(right, (right += change.count));
    if (change.added || change.removed) return [...before, ...after];
    return after.map((line, at): DiffLine => ({
      ...line,
      kind: "context",
      old: before[at]?.old ?? null,
      reended: true,
    }));
  });
}

function sidesOf(run: readonly DiffLine[]): [removed: DiffLine[], added: DiffLine[]] {
  return [run.filter(({ kind }) => kind === "removed"), run.filter(({ kind }) => kind === "added")];
}

export function linesOf({ body, oldStart, newStart }: Hunk): DiffLine[] {
  const lines: DiffLine[] = [];
  const next = { old: oldStart, new: newStart };
  for (const source of body.split("\n").slice(0, -1)) {
    const last = lines.at(-1);
    if (source.startsWith("\\") && last) {
      lines[lines.length - 1] = { ...last, text: last.text + last.end.slice(0, -1), end: "" };
      continue;
    }
    const kind = source.startsWith("+") ? "added" : source.startsWith("-") ? "removed" : "context";
    const end = source.endsWith("\r") ? "\r\n" : "\n";
    const text = source.slice(1, end === "\n" ? undefined : -1);
    lines.push({
      kind,
      text,
      end,
      old: kind === "added" ? null : next.old++,
      new: kind === "removed" ? null : next.new++,
    });
  }
  return lines;
}

/** Splits the lines into runs that are either all context or all changes. */
function runsOf(lines: readonly DiffLine[]): DiffLine[][] {
  const runs: DiffLine[][] = [];
  for (const line of lines) {
    const run = runs.at(-1);
    if (run && (run[0]?.kind === "context") === (line.kind === "context")) run.push(line);
    else runs.push([line]);
  }
  return runs;
}
