// Parses one logical line at a time. The grammar takes only whole statements, so a header is completed with `pass`.
import { limit } from "../../model/limits.js";
import { toArguments, toExpression, toParameters, tupleOrOnly } from "./expressions.js";
import {
  type Budget,
  field,
  fields,
  firstChild,
  type Grammar,
  optionalField,
  required,
  type SyntaxNode,
  Unparsable,
} from "./grammar.js";
import { Snippet } from "./snippet.js";
import { toSimpleStatement } from "./statements.js";
import type { Argument, Case, Expression, Handler, Signature, Statement, WithItem } from "./tree.js";

/** Some text of a logical line, and the line on which it starts. */
export interface Piece {
  readonly text: string;
  readonly line: number;
}

/** The grammar mistakes these names for keywords at the start of a statement, as in `type(a).b = 1` or `print >> a`. */
const MISREAD_NAME = /(?<=^|; {0,8})(?:type(?! +[\w\x80-\uffff])|print|exec)\b/g;
/** The grammar does not support lazy imports (PEP 810). */
const LAZY_IMPORT = /^lazy +(?=import |from )/;

export class LineParser {
  readonly #grammar: Grammar;
  readonly #budget: Budget = { milliseconds: limit("parseSeconds") * 1000 };

  constructor(grammar: Grammar) {
    this.#grammar = grammar;
  }

  statements(piece: Piece): Statement[] {
    const text = piece.text.replace(LAZY_IMPORT, "");
    // Names are read from the original text by offset, so the grammar can be given a stand-in of the same length.
    const root = this.#tree(text.replaceAll(MISREAD_NAME, (name) => "_".repeat(name.length)));
    const source = new Snippet(text, piece.line);
    return root.children.map((node) => toSimpleStatement(node, source)).filter((statement) => statement !== null);
  }

  expression(piece: Piece): Expression {
    const [node, source] = this.#complete("(", piece, ")");
    return toExpression(firstChild(node), source);
  }

  /** `piece` is the text after the function's name. */
  signature(piece: Piece): Signature {
    const [node, source] = this.#complete("def f", withoutTypeParameters(piece), ":pass");
    const returns = optionalField(node, "return_type");
    const parameters = toParameters(field(node, "parameters").children, source);
    return { parameters, returns: returns ? toExpression(returns, source) : null };
  }

  /** `piece` is the text after the class's name. */
  bases(piece: Piece): Argument[] {
    if (piece.text === "") return [];
    const [node, source] = this.#complete("class C", withoutTypeParameters(piece), ":pass");
    const list = optionalField(node, "superclasses");
    return list ? toArguments(list, source) : [];
  }

  loop(piece: Piece): { target: Expression; iterable: Expression } {
    const [node, source] = this.#complete("for", piece, ":pass");
    return { target: toExpression(field(node, "left"), source), iterable: toExpression(field(node, "right"), source) };
  }

  withItems(piece: Piece): WithItem[] {
    const [node, source] = this.#complete("with", piece, ":pass");
    return firstChild(node).children.flatMap((item) => {
      const inner = firstChild(item);
      const bracketed = inner.type === "tuple" || inner.type === "parenthesized_expression";
      return (bracketed ? inner.children : [inner]).map((one) => {
        const { value, alias } = splitAlias(one);
        return { value: toExpression(value, source), target: alias ? toExpression(alias, source) : null };
      });
    });
  }

  handler(piece: Piece): Omit<Handler, "body"> {
    const items = piece.text.trim() === "" ? [] : this.withItems({ ...piece, text: piece.text.replace(/^ *\*/, " ") });
    const target = items.at(-1)?.target;
    const types = items.flatMap(({ value }) => (value.kind === "sequence" ? value.items : [value]));
    return { types, name: target?.kind === "name" ? target.name : null };
  }

  subject(piece: Piece): Expression {
    const [node, source] = this.#complete("match", piece, ":\n case _:pass");
    const subjects = fields(node, "subject").map((subject) => toExpression(subject, source));
    return tupleOrOnly(subjects, piece.line);
  }

  pattern(piece: Piece): Omit<Case, "body"> {
    const [node, source] = this.#complete("match _:\n case", { ...piece, line: piece.line - 1 }, ":pass");
    const clause = firstChild(field(node, "body"));
    const guard = optionalField(clause, "guard");
    const patterns = clause.children.filter((child) => child.type === "case_pattern");
    return { ...readPatterns(patterns, source), guard: guard ? toExpression(firstChild(guard), source) : null };
  }

  #complete(before: string, piece: Piece, after: string): [SyntaxNode, Snippet] {
    const text = before + piece.text + after;
    return [firstChild(this.#tree(text)), new Snippet(text, piece.line)];
  }

  #tree(text: string): SyntaxNode {
    const root = this.#grammar(text, this.#budget);
    if (typeof root === "string") throw new Unparsable(root);
    return root;
  }
}

/** The model does not use type parameters, and the grammar cannot parse their defaults (PEP 696). */
function withoutTypeParameters(piece: Piece): Piece {
  const { text } = piece;
  if (!text.startsWith("[")) return piece;
  let end = 1;
  for (let depth = 1; depth > 0 && end < text.length; end++)
    depth += Number(text[end] === "[") - Number(text[end] === "]");
  return { text: text.slice(end), line: piece.line + text.slice(0, end).split("\n").length - 1 };
}

/** In `a if b else c as d`, the grammar attaches `as d` to `c` rather than to the whole expression. */
function splitAlias(node: SyntaxNode, depth = 0): { value: SyntaxNode; alias?: SyntaxNode | undefined } {
  if (node.type === "as_pattern") return { value: firstChild(node), alias: field(node, "alias") };
  if (node.type !== "conditional_expression" || depth > limit("nestingDepth")) return { value: node };
  const { value, alias } = splitAlias(required(node.children.at(-1)), depth + 1);
  return { value: { ...node, children: node.children.with(-1, value) }, alias };
}

function readPatterns(patterns: readonly SyntaxNode[], source: Snippet): Pick<Case, "values" | "captures"> {
  const values: Expression[] = [];
  const captures: string[] = [];
  const pending = [...patterns];
  for (const node of pending) {
    node.children.forEach((child, index) => {
      const namesClass = node.type === "class_pattern" && index === 0;
      if (child.type === "dotted_name" && (namesClass || child.children.length > 1))
        values.push(toChain(child, source));
      else if (child.type !== "identifier") pending.push(child);
      else if (node.type !== "keyword_pattern") captures.push(source.name(child));
    });
  }
  return { values, captures };
}

function toChain(dotted: SyntaxNode, source: Snippet): Expression {
  if (dotted.children.length > limit("nestingDepth")) throw new Unparsable("nestingDepth");
  return dotted.children
    .slice(1)
    .reduce<Expression>(
      (object, part) => ({ kind: "attribute", line: source.line(part), object, name: source.name(part) }),
      toExpression(firstChild(dotted), source),
    );
}
