// Most lines are simple imports, assignments, calls and returns, which can be recognised without the grammar.
import { LazyAssignment, LazyExit, LazyExpression } from "./lazy.js";
import type { LineParser, Piece } from "./line-parser.js";
import type { Expression, FromImport, Import, ImportedName } from "./tree.js";

const IMPORT = /^(?:from (\.*)(\w[\w.]*)? )?import (?:\(([\w ,\n]*)\)|(\w[\w ,.]*))$/;
const IMPORTED_NAME = /^([A-Za-z_][\w.]*)(?: as (\w+))?$/;
const ASSIGNMENT = /^([A-Za-z_]\w*(?:\.[A-Za-z_]\w*){0,8}) = /;
const EXIT = /^(?:return|raise)(?= |$)/;
const CALL = /^(?!(?:assert|await|del|lambda|not|raise|return|yield|from)\b)[A-Za-z_][\w.]*\(/;

/** An import in the usual spelling, with no comment inside. */
export function plainImport({ text, line }: Piece): Import | FromImport | null {
  const [, dots, module = "", bracketed, bare] = IMPORT.exec(text) ?? [];
  const names: ImportedName[] = [];
  for (const [offset, row] of (bracketed ?? bare ?? "").split("\n").entries()) {
    const items = row.split(",").map((item) => item.trim());
    for (const item of items.filter(Boolean)) {
      const [, name, alias = null] = IMPORTED_NAME.exec(item) ?? [];
      // Inside brackets, `a as b` may be split over three lines.
      if (!name || name === "as") return null;
      names.push({ line: line + offset, name, alias });
    }
  }
  if (names.length === 0) return null;
  return dots === undefined
    ? { kind: "import", line, names }
    : { kind: "from", line, level: dots.length, module, names };
}

/**
 * Recognises `a.b = value`, `name(…)`, `return value` and `raise error`. The value is parsed lazily, since it may be a
 * large table that is never needed.
 */
export function lazyStatement(
  piece: Piece,
  separators: number,
  parser: LineParser,
): LazyAssignment | LazyExpression | LazyExit | null {
  const target = separators === 1 ? ASSIGNMENT.exec(piece.text)?.[1] : undefined;
  if (target) return new LazyAssignment(piece, parser, parseDotted(target, piece.line));
  if (separators !== 0) return null;
  const exit = EXIT.exec(piece.text)?.[0];
  if (exit === "return" || exit === "raise") return new LazyExit(piece, parser, exit);
  return CALL.test(piece.text) ? new LazyExpression(piece, parser) : null;
}

function parseDotted(dotted: string, line: number): Expression {
  const [first = "", ...rest] = dotted.split(".");
  return rest.reduce<Expression>((object, name) => ({ kind: "attribute", line, object, name }), {
    kind: "name",
    line,
    name: first,
  });
}
