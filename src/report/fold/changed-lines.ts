import type { Hunk } from "../../model/files.js";

/** Neighbouring lines that a hunk removes and adds, without their signs or "\n". */
export interface Run {
  readonly removed: string[];
  readonly added: string[];
}

/** This is a generator so that a caller can stop early without parsing the remaining lines. */
export function* runsOf(hunks: readonly Hunk[]): Generator<Run> {
  for (const { body } of hunks) {
    let run: Run | undefined;
    for (let start = 0, end = body.indexOf("\n"); end !== -1; start = end + 1, end = body.indexOf("\n", start)) {
      const sign = body[start];
      if (sign === "-" || sign === "+") {
        run ??= { removed: [], added: [] };
        (sign === "-" ? run.removed : run.added).push(body.slice(start + 1, end));
      } else if (sign === " " && run) {
        yield run;
        run = undefined;
      }
    }
    if (run) yield run;
  }
}

/** A line of a hunk, with its sign. On a side that lacks the line, the number is that of the side's next line. */
export interface NumberedLine {
  readonly text: string;
  readonly old: number;
  readonly new: number;
}

export function numberedLines({ body, oldStart, newStart }: Hunk): NumberedLine[] {
  const next = { old: oldStart, new: newStart };
  return body
    .slice(0, -1)
    .split("\n")
    .map((text) => {
      const line = { text, ...next };
      if (text.startsWith("-") || text.startsWith(" ")) next.old++;
      if (text.startsWith("+") || text.startsWith(" ")) next.new++;
      return line;
    });
}

export function isBlank(line: string): boolean {
  return !/[^ \t\r\f]/.test(line);
}

/** Removes the "\r" of a final CRLF. Any other "\r" is kept and must be shown, since Python ends a line there too. */
export function withoutCr(line: string): string {
  return line.endsWith("\r") ? line.slice(0, -1) : line;
}
