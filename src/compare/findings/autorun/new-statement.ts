import type { Member } from "../../../model/distribution.js";
import { logicalLines } from "../../../python/syntax/lines.js";
import { excerpt } from "../grouping.js";
import { withoutKnown } from "../scan.js";
import { isDocstring, textOf } from "../text/reading.js";

/**
 * The first statement of a Python file that its old version lacks, ignoring layout and comments. `simplify` may strip
 * more from a statement before it is compared.
 */
export function firstNewStatement(
  member: Member,
  old: Member | null,
  simplify = (statement: string) => statement,
): { line: number; evidence: string } | null {
  const [first] = withoutKnown(statementsOf(member, simplify), old ? statementsOf(old, simplify) : []);
  return first ? { line: first.line, evidence: excerpt(first.text) } : null;
}

function statementsOf(member: Member, simplify: (statement: string) => string) {
  const source = (textOf(member) ?? "").replaceAll(/\r\n?/g, "\n");
  return logicalLines(source).flatMap(({ start, end, line, indent }) => {
    const text = source.slice(start, end);
    const bare = simplify(text)
      .replaceAll(/\s{1,1000}/g, "")
      .replaceAll('"', "'");
    return isDocstring(text) ? [] : [{ key: `${indent > 0} ${bare.replaceAll(/,(?=[)\]}])/g, "")}`, line, text }];
  });
}
