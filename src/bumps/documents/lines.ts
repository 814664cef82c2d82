import { limit, limitError } from "../../model/limits.js";

export interface Line {
  readonly number: number;
  readonly text: string;
}

export function* linesOf(text: string, lineEnd = /\n/g): Generator<Line> {
  let [start, number] = [0, 1];
  for (const end of text.matchAll(lineEnd)) {
    if (number > limit("dependencyFileItems")) throw limitError("dependencyFileItems", "it");
    yield { number: number++, text: text.slice(start, end.index) };
    start = end.index + end[0].length;
  }
  if (start < text.length) yield { number, text: text.slice(start) };
}

export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at !== -1 && at < offset; at = text.indexOf("\n", at + 1)) line++;
  return line;
}

/** Returns the line of a key or a string under a TOML header. Each repeated call returns the next occurrence. */
export type LineFinder = (header: string, token: string) => number | undefined;

/** Searches the parent headers too, since a table that is inline or has dotted keys has no header of its own. */
export function lineUnder(lineOf: LineFinder, keys: readonly string[], token: string): number | undefined {
  for (let length = keys.length; length >= 0; length--) {
    const line = lineOf(keys.slice(0, length).join("."), token);
    if (line !== undefined) return line;
  }
  return undefined;
}

const HEADER = /^\s*\[{1,2}([\w.\-"' ]+)\]/;
const KEY = /^\s*([\w.-]+)\s*=/;
const STRING = /"(?:[^"\\]|\\.)*"?|'[^']*'?/g;
const LONGEST_LINE_SEARCHED = 10_000;

/**
 * The TOML and JSON parsers keep no positions, so lines are found by searching the text. For JSON, the header is "".
 */
export function lineFinder(text: string): LineFinder {
  const found = new Map<string, { lines: number[]; lookups: number }>();
  const record = (header: string, token: string, line: number) => {
    const entry = found.get(`${header}\n${token}`) ?? { lines: [], lookups: 0 };
    entry.lines.push(line);
    found.set(`${header}\n${token}`, entry);
  };
  let header = "";
  for (const line of linesOf(text)) {
    if (line.text.length > LONGEST_LINE_SEARCHED || line.text.trimStart().startsWith("#")) continue;
    const keys = HEADER.exec(line.text)?.[1]?.replaceAll(/["' ]/g, "").slice(0, 200).split(".");
    if (keys) {
      header = keys.join(".");
      record(keys.slice(0, -1).join("."), keys.at(-1) ?? "", line.number);
      continue;
    }
    const key = KEY.exec(line.text)?.[1];
    if (key !== undefined) record(header, key, line.number);
    for (const [string] of line.text.matchAll(STRING))
      record(header, string.slice(1, -1).replaceAll('\\"', '"'), line.number);
  }
  return (under, token) => {
    const entry = found.get(`${under}\n${token}`);
    return entry?.lines[Math.min(entry.lookups++, entry.lines.length - 1)];
  };
}
