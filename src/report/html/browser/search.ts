import type { Filter, LineNumber } from "../fragment.js";
import { type File, hunksOf } from "./files.js";
import { type DiffLine, linesOf } from "./lines.js";

export interface Hit {
  readonly file: File;
  readonly line: LineNumber;
}

export interface Matches {
  readonly files: readonly File[];
  /** Absent when only paths were searched. */
  readonly hits?: readonly Hit[];
  /** What to mark in the lines, in lower case; "" for nothing. */
  readonly phrase: string;
}

const lowerCaseDiffs = new Map<File, string>();

/**
 * The files whose old or new path contains every word of the query. Lines are searched too when the reader asks for
 * that, or when no path matches. Case is ignored.
 */
export function search(files: readonly File[], { query, inLines }: Filter): Matches {
  const phrase = query.trim().toLowerCase();
  if (phrase === "") return { files, phrase };
  const words = phrase.split(/\s+/);
  const hasWords = (path = "") => words.every((word) => path.toLowerCase().includes(word));
  const byPath = files.filter(({ path, oldPath }) => hasWords(path) || hasWords(oldPath));
  if (byPath.length > 0 && !inLines) return { files: byPath, phrase: "" };

  const hits = files.flatMap((file) => hitsIn(file, phrase));
  const found = new Set([...byPath, ...hits.map(({ file }) => file)]);
  return { files: files.filter((file) => found.has(file)), hits, phrase };
}

/** The file that Enter opens: the one with that very name, or else the first. */
export function bestMatch(files: readonly File[], query: string): File | undefined {
  const ending = `/${query.trim().toLowerCase()}`;
  return files.find(({ path }) => `/${path.toLowerCase()}`.endsWith(ending)) ?? files[0];
}

function hitsIn(file: File, phrase: string): Hit[] {
  const lines = diffOf(file).includes(phrase) ? linesContaining(file, phrase) : [];
  const all = [...definitionsNamed(file, phrase).map(({ line }) => line), ...lines];
  return [...new Map(all.map((line) => [line.side + line.number, { file, line }])).values()];
}

/** Reports list a break by its full dotted name, which does not appear on the line that defines it. */
function definitionsNamed({ definitions }: File, phrase: string): File["definitions"] {
  return phrase.includes(".") ? definitions.filter(({ name }) => name.toLowerCase().includes(phrase)) : [];
}

/** The text to highlight: the phrase or, on the line of a definition that it names, the last part of that name. */
export function wordsToMark(file: File, line: DiffLine, phrase: string): string {
  const defined = definitionsNamed(file, phrase).find((each) => line[each.line.side] === each.line.number);
  return defined && !line.text.toLowerCase().includes(phrase) ? (defined.name.split(".").at(-1) ?? "") : phrase;
}

function linesContaining(file: File, phrase: string): LineNumber[] {
  return hunksOf(file)
    .flatMap(linesOf)
    .filter(({ text }) => text.toLowerCase().includes(phrase))
    .map((line) => (line.new === null ? { side: "old", number: line.old ?? 0 } : { side: "new", number: line.new }));
}

function diffOf(file: File): string {
  let diff = lowerCaseDiffs.get(file);
  if (diff === undefined) {
    diff = hunksOf(file)
      .map(({ body }) => body.toLowerCase())
      .join("");
    lowerCaseDiffs.set(file, diff);
  }
  return diff;
}
