import type { Member } from "../../../model/distribution.js";
import { decodeText } from "../../../python/encoding.js";
import { logicalLines } from "../../../python/syntax/lines.js";
import { type FileKind, kindOf } from "../file-kinds.js";
import type { Severity } from "../../../model/finding.js";
import type { Sentence } from "../../../model/text.js";
import type { Sign } from "../scan.js";

/**
 * A member's text, or null if it has no content or is binary. A script or startup file with a NUL is still read, since
 * a NUL does not stop a shell or `site` from running it.
 */
export function textOf(member: Member): string | null {
  const isBinary = kindOf(member) === "other" && member.head()?.includes(0);
  const bytes = isBinary ? null : member.read();
  return bytes && decodeText(bytes);
}

export interface Line {
  readonly number: number;
  readonly start: number;
  readonly end: number;
}

/** Finds the line of each offset. Offsets must not decrease. */
export function lineFinder(text: string): (offset: number) => Line {
  const endFrom = (start: number) => (text.indexOf("\n", start) + 1 || text.length + 1) - 1;
  let line: Line | undefined;
  return (offset) => {
    line ??= { number: 1, start: 0, end: endFrom(0) };
    while (line.end < offset) line = { number: line.number + 1, start: line.end + 1, end: endFrom(line.end + 1) };
    return line;
  };
}

const DOCSTRING_START = /^[rRuU]?("""|''')/;

/** Tests whether an offset in Python source is in a docstring or outside every statement. Offsets must not decrease. */
export function proseFinder(source: string): (offset: number) => boolean {
  let code: { start: number; end: number }[] | undefined;
  let next = 0;
  return (offset) => {
    // Each replacement keeps the same length, so that offsets stay valid.
    code ??= logicalLines(source.replaceAll("\\\r\n", " \\\n").replaceAll("\r", "\n")).filter(
      ({ start, end }) => !isDocstring(source.slice(start, end)),
    );
    while ((code[next]?.end ?? Infinity) <= offset) next++;
    return offset < (code[next]?.start ?? Infinity);
  };
}

export function isDocstring(statement: string): boolean {
  const [opening, quotes] = DOCSTRING_START.exec(statement) ?? [];
  return !!opening && !!quotes && statement.indexOf(quotes, opening.length) === statement.trimEnd().length - 3;
}

/** Something hidden in a file's text. */
export interface TextSign extends Sign {
  readonly rule: "encoded-blob" | "off-screen-code" | "invisible-characters";
  /** The severity when the file is code. In any other file it is lowered to `info`. */
  readonly severity: Severity;
  /** A noun phrase, to follow "has". */
  readonly what: Sentence;
  readonly line: number;
  readonly evidence: string;
}

export type TextCheck = (text: string, kind: FileKind) => TextSign[];
