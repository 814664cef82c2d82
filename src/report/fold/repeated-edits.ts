import type { FilePatch } from "../../model/files.js";
import { counted } from "../wording/figures.js";
import { isBlank, runsOf } from "./changed-lines.js";

export interface RepeatedEdit {
  /** The edit as it appears in one of the files, as diff lines. */
  readonly sample: readonly string[];
  readonly files: number;
}

export interface Repeats {
  /** The most widespread first. */
  readonly edits: readonly RepeatedEdit[];
  /** The patches that consist only of repeated edits. */
  readonly covered: ReadonlySet<FilePatch>;
}

/** A sample of each of a file's edits, under a key that is the same in every file with that edit. */
type Edits = Map<string, readonly string[]>;

const MIN_FILES = 3;
/** A file that changes more lines than this was not edited mechanically. It also bounds the search for pairs. */
const MAX_LINES = 40;
const MAX_LINE_LENGTH = 300;
const MIN_KEPT = 0.4;
const MAX_SAMPLE_LINES = 8;

export function findRepeats(patches: readonly FilePatch[]): Repeats {
  const small = patches.filter(({ additions, deletions }) => additions + deletions <= MAX_LINES);
  const editsByPatch = new Map(small.length < MIN_FILES ? [] : small.map((patch) => [patch, editsOf(patch)]));
  const fileCounts = new Map<string, number>();
  for (const edits of editsByPatch.values()) {
    for (const key of edits.keys()) fileCounts.set(key, (fileCounts.get(key) ?? 0) + 1);
  }

  const covered = new Set<FilePatch>();
  const repeated = new Map<string, RepeatedEdit>();
  for (const [patch, edits] of editsByPatch) {
    if (edits.size === 0 || [...edits.keys()].some((key) => (fileCounts.get(key) ?? 0) < MIN_FILES)) continue;
    covered.add(patch);
    for (const [key, sample] of edits) {
      if (!repeated.has(key)) repeated.set(key, { sample, files: fileCounts.get(key) ?? 0 });
    }
  }
  return { edits: [...repeated.values()].sort((a, b) => b.files - a.files), covered };
}

/** The first edits as the lines of a diff, and a count of the others. */
export function repeatedListing(edits: readonly RepeatedEdit[], most: number): string[] {
  const lines = edits.slice(0, most).flatMap(({ sample, files }) => {
    const rest = sample.length - MAX_SAMPLE_LINES;
    const more = rest > 0 ? [`# and ${counted(rest, "more line")}`] : [];
    return [`@@ the same edit in ${files} files @@`, ...sample.slice(0, MAX_SAMPLE_LINES), ...more];
  });
  return edits.length > most ? [...lines, `@@ and ${counted(edits.length - most, "more repeated edit")} @@`] : lines;
}

/** Pairs removed and added lines across the whole file, since an import sorter moves the lines that it rewrites. */
function editsOf({ hunks }: FilePatch): Edits {
  const runs = [...runsOf(hunks)].map(({ removed, added }) => ({
    removed: removed.filter((line) => !isBlank(line)),
    added: added.filter((line) => !isBlank(line)),
  }));
  const edits: Edits = new Map();
  const candidates = runs.map(({ added }) => added);
  for (const run of runs) {
    run.removed = run.removed.filter((line) => {
      const rewritten = takeClosest(line, candidates);
      if (rewritten !== undefined) edits.set(substitution(line, rewritten), [`-${line}`, `+${rewritten}`]);
      return rewritten === undefined;
    });
  }
  for (const { removed, added } of runs) {
    const rest = [...removed.map((line) => `-${line}`), ...added.map((line) => `+${line}`)];
    if (rest.length > 0) edits.set(rest.join("\n"), rest);
  }
  return edits;
}

/** Removes and returns the candidate that is most similar to the line, if any is similar enough. */
function takeClosest(line: string, candidates: readonly string[][]): string | undefined {
  if (line.length > MAX_LINE_LENGTH) return undefined;
  let best: { lines: string[]; index: number } | undefined;
  let mostKept = line.length * MIN_KEPT;
  for (const lines of candidates) {
    for (let index = 0; index < lines.length; index++) {
      const other = lines[index] ?? "";
      const head = commonPrefixLength(line, other);
      const kept = head + commonSuffixLength(line, other, head);
      if (kept <= mostKept) continue;
      mostKept = kept;
      best = { lines, index };
    }
  }
  return best?.lines.splice(best.index, 1)[0];
}

/**
 * Describes an edit by the words that differ. If no word differs, two edits match only when their lines are identical.
 */
function substitution(before: string, after: string): string {
  let head = commonPrefixLength(before, after);
  let tail = commonSuffixLength(before, after, head);
  while (head > 0 && isWordAt(before, head - 1)) head--;
  while (tail > 0 && isWordAt(before, before.length - tail)) tail--;
  const [old = "", next = ""] = [before, after].map((line) => line.slice(head, line.length - tail));
  return /\w/.test(old) ? `=${old}\n${next}` : `-${before}\n+${after}`;
}

function isWordAt(line: string, index: number): boolean {
  return /\w/.test(line.charAt(index));
}

function commonPrefixLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a.charCodeAt(length) === b.charCodeAt(length)) length++;
  return length;
}

function commonSuffixLength(a: string, b: string, head: number): number {
  const most = Math.min(a.length, b.length) - head;
  let length = 0;
  while (length < most && a.charCodeAt(a.length - 1 - length) === b.charCodeAt(b.length - 1 - length)) length++;
  return length;
}
