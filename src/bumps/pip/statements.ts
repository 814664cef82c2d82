import { limit, limitError } from "../../model/limits.js";
import type { Line } from "../documents/lines.js";

/** A line with its continuations, and the comments at its end and indented below it. */
export interface Statement {
  readonly line: number;
  readonly text: string;
  readonly comments: readonly string[];
}

/** The characters at which Python's `splitlines` ends a line. */
export const PYTHON_LINE_END = new RegExp(String.raw`[\n\v\f\x1c-\x1e\x85\u2028\u2029]`, "g");

export function statementsOf(lines: Iterable<Line>): Statement[] {
  const statements: Statement[] = [];
  let comments: string[] = [];
  for (const { number, text } of joinContinuations(lines)) {
    const start = text.search(/(?:^|\s)#/);
    const code = (start === -1 ? text : text.slice(0, start)).trim();
    if (code !== "" || !/^\s/.test(text)) comments = [];
    if (code !== "") statements.push({ line: number, text: code, comments });
    if (statements.length > limit("requirements")) throw limitError("requirements", "it");
    if (start !== -1 && text.length <= limit("requirementBytes"))
      comments.push(text.slice(text.indexOf("#", start) + 1).trim());
  }
  return statements;
}

function* joinContinuations(lines: Iterable<Line>): Generator<Line> {
  let pending: Line | null = null;
  for (const line of lines) {
    // pip does not accept spaces after the backslash, but the author clearly meant a continuation.
    const text = line.text.trimEnd();
    const isComment = text.trimStart().startsWith("#");
    const continues = !isComment && text.endsWith("\\");
    const piece = continues ? text.slice(0, -1) : text;
    pending =
      pending === null
        ? { number: line.number, text: piece }
        : { number: pending.number, text: pending.text + (isComment ? " " : "") + piece };
    if (continues) continue;
    yield pending;
    pending = null;
  }
  if (pending !== null) yield pending;
}
