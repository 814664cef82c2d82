// Most lines outside functions are plain imports, assignments and calls. Their shape is told without the grammar.
import { Unparsable } from "./grammar.js";
import type { LineParser, Piece } from "./line-parser.js";
import type { Assignment, Expression, ExpressionStatement, FromImport, Import, ImportedName, Problem } from "./tree.js";

const IMPORT = /^(?:from (\.*)(\w[\w.]*)? )?import (?:\(([\w ,\n]*)\)|(\w[\w ,.]*))$/;
const IMPORTED_NAME = /^([A-Za-z_][\w.]*)(?: as (\w+))?$/;
const ASSIGNMENT = /^([A-Za-z_]\w*) = /;
const CALL = /^(?!(?:assert|await|del|lambda|not|raise|return|yield|from)\b)[A-Za-z_][\w.]*\(/;

/** Stands for an expression that does not parse, so that what surrounds it is not lost. */
export function unknown(line: number): Expression {
  return { kind: "constant", line, text: "..." };
}

/** An import in the usual spelling, with no comment inside. */
export function plainImport({ text, line }: Piece): Import | FromImport | null {
  const [, dots, module = "", bracketed, bare] = IMPORT.exec(text) ?? [];
  const names: ImportedName[] = [];
  for (const [offset, row] of (bracketed ?? bare ?? "").split("\n").entries()) {
    const items = row.split(",").map((item) => item.trim());
    for (const item of items.filter(Boolean)) {
      const [, name, alias = null] = IMPORTED_NAME.exec(item) ?? [];
      // In brackets, `a`, `as` and `b` may each have a line.
      if (!name || name === "as") return null;
      names.push({ line: line + offset, name, alias });
    }
  }
  if (names.length === 0) return null;
  return dots === undefined
    ? { kind: "import", line, names }
    : { kind: "from", line, level: dots.length, module, names };
}

/** `name = value` or `name(…)`, whose value may be a large table that nobody asks about. */
export function lateStatement(
  piece: Piece,
  separators: number,
  parser: LineParser,
): Assignment | ExpressionStatement | null {
  const target = separators === 1 ? ASSIGNMENT.exec(piece.text)?.[1] : undefined;
  if (target) return new LateAssignment(piece, parser, target);
  return separators === 0 && CALL.test(piece.text) ? new LateExpression(piece, parser) : null;
}

export abstract class LateValue {
  readonly text: string;
  readonly line: number;
  readonly #parser: LineParser;
  #parsed: { value: Expression; problem: Problem | null } | undefined;

  constructor({ text, line }: Piece, parser: LineParser) {
    this.text = text;
    this.line = line;
    this.#parser = parser;
  }

  get value(): Expression {
    return (this.#parsed ??= this.#parse()).value;
  }

  get problem(): Problem | null {
    return (this.#parsed ??= this.#parse()).problem;
  }

  #parse(): { value: Expression; problem: Problem | null } {
    try {
      const [statement] = this.#parser.statements(this);
      const value = statement && "value" in statement ? statement.value : null;
      return value ? { value, problem: null } : { value: unknown(this.line), problem: "syntax" };
    } catch (error) {
      if (!(error instanceof Unparsable)) throw error;
      return { value: unknown(this.line), problem: error.problem };
    }
  }
}

class LateExpression extends LateValue implements ExpressionStatement {
  readonly kind = "expression";
}

class LateAssignment extends LateValue implements Assignment {
  readonly kind = "assign";
  readonly operator = "=";
  readonly annotation = null;
  readonly targets: readonly Expression[];

  constructor(piece: Piece, parser: LineParser, name: string) {
    super(piece, parser);
    this.targets = [{ kind: "name", line: piece.line, name }];
  }
}
