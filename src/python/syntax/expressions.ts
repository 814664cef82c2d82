import { limit } from "../../model/limits.js";
import { field, fields, firstChild, optionalField, required, type SyntaxNode, Unparsable } from "./grammar.js";
import type { Snippet } from "./snippet.js";
import { stringValue } from "./strings.js";
import type { Argument, DictEntry, Expression, Loop, Parameter, ParameterKind } from "./tree.js";

const MAX_DEPTH = limit("nestingDepth");

export function toExpression(node: SyntaxNode, source: Snippet, depth = 0): Expression {
  if (depth > MAX_DEPTH) throw new Unparsable("nestingDepth");
  const line = source.line(node);
  const convert = (child: SyntaxNode) => toExpression(child, source, depth + 1);
  switch (node.type) {
    case "identifier":
      return { kind: "name", line, name: source.name(node) };
    case "integer":
    case "float":
    case "true":
    case "false":
    case "none":
    case "ellipsis":
      return { kind: "constant", line, text: source.text(node) };
    case "string":
      return toText([node], source, convert);
    case "concatenated_string":
      return toText(node.children, source, convert);
    case "attribute":
    case "member_type": {
      const name = required(node.children.at(-1));
      return wrapInsideStar(convert(firstChild(node)), (object) => {
        return { kind: "attribute", line: source.line(name), object, name: source.name(name) };
      });
    }
    case "call": {
      const list = toArguments(field(node, "arguments"), source, depth + 1);
      return wrapInsideStar(convert(firstChild(node)), (callee) => ({ kind: "call", line, callee, arguments: list }));
    }
    case "subscript":
    case "generic_type": {
      const parts = node.type === "subscript" ? node.children.slice(1) : required(node.children[1]).children;
      const index = tupleOrOnly(parts.map(convert), line);
      return wrapInsideStar(convert(firstChild(node)), (object) => ({ kind: "subscript", line, object, index }));
    }
    case "type":
    case "parenthesized_expression":
    case "parenthesized_list_splat":
    case "as_pattern_target":
      return node.children.length === 0 ? { kind: "name", line, name: source.name(node) } : convert(firstChild(node));
    case "list":
    case "list_pattern":
      return { kind: "sequence", line, type: "list", items: node.children.map(convert) };
    case "set":
      return { kind: "sequence", line, type: "set", items: node.children.map(convert) };
    case "tuple":
    case "tuple_pattern":
    case "expression_list":
    case "pattern_list":
      return { kind: "sequence", line, type: "tuple", items: node.children.map(convert) };
    case "dictionary":
      return { kind: "dict", line, entries: node.children.map((entry) => toEntry(entry, convert)) };
    case "list_splat":
    case "list_splat_pattern":
    case "splat_type":
      return { kind: "starred", line, value: convert(firstChild(node)) };
    case "conditional_expression": {
      const [value, test, otherwise] = node.children.map(convert);
      return {
        kind: "conditional",
        line,
        test: required(test),
        value: required(value),
        otherwise: required(otherwise),
      };
    }
    case "lambda": {
      const parameters = toParameters(optionalField(node, "parameters")?.children ?? [], source, depth + 1);
      return { kind: "lambda", line, parameters, body: convert(field(node, "body")) };
    }
    case "list_comprehension":
    case "set_comprehension":
    case "dictionary_comprehension":
    case "generator_expression": {
      const body = firstChild(node);
      const elements = (body.type === "pair" ? body.children : [body]).map(convert);
      const type = body.type === "pair" ? "dict" : node.type === "set_comprehension" ? "set" : "list";
      return { kind: "comprehension", line, type, elements, loops: toLoops(node.children.slice(1), line, convert) };
    }
    case "named_expression":
      return { kind: "named", line, name: source.name(field(node, "name")), value: convert(field(node, "value")) };
    case "slice":
      return { kind: "operation", line, operator: ":", operands: sliceParts(node, source, convert) };
    case "yield": {
      const operator = /^yield[\s\\]+from\b/.test(source.text(node)) ? "yield from" : "yield";
      return { kind: "operation", line, operator, operands: node.children.map(convert) };
    }
    default: {
      const { operator, operands } = operationOf(node);
      return { kind: "operation", line, operator, operands: operands.map(convert) };
    }
  }
}

type Convert = (node: SyntaxNode) => Expression;

/** The grammar sometimes reads `*a.b` as `(*a).b`. */
function wrapInsideStar(inner: Expression, wrap: (inner: Expression) => Expression): Expression {
  return inner.kind === "starred" ? { ...inner, value: wrap(inner.value) } : wrap(inner);
}

export function tupleOrOnly(items: readonly Expression[], line: number): Expression {
  return items.length === 1 ? required(items[0]) : { kind: "sequence", line, type: "tuple", items };
}

const OPERATORS = new Map(
  Object.entries({
    not_operator: "not",
    await: "await",
    constrained_type: ":",
    union_type: "|",
  }),
);

function operationOf(node: SyntaxNode): { operator: string; operands: SyntaxNode[] } {
  const implied = OPERATORS.get(node.type);
  if (implied) return { operator: implied, operands: node.children };
  if (node.type === "comparison_operator") {
    const operators = fields(node, "operators").map((operator) => operator.type);
    return { operator: operators.join(" "), operands: node.children.filter((child) => child.field !== "operators") };
  }
  const operator = field(node, "operator").type;
  if (node.type === "unary_operator") return { operator, operands: [field(node, "argument")] };
  // A chain such as `a + b + c` nests one level per operand, so it is flattened in a loop.
  const operands: SyntaxNode[] = [];
  let left = node;
  for (; left.type === node.type && field(left, "operator").type === operator; left = field(left, "left")) {
    operands.push(field(left, "right"));
  }
  operands.push(left);
  return { operator, operands: operands.reverse() };
}

/** The tree has no nodes for colons, so the text between the parts shows which parts were omitted. */
function sliceParts(node: SyntaxNode, source: Snippet, convert: Convert): Expression[] {
  const none: Expression = { kind: "constant", line: source.line(node), text: "None" };
  const parts: Expression[] = [none, none, none];
  let [position, start] = [0, node.start];
  for (const child of node.children) {
    position += source.text({ ...node, start, end: child.start }).split(":").length - 1;
    parts[Math.min(position, 2)] = convert(child);
    start = child.end;
  }
  return parts;
}

function toText(literals: readonly SyntaxNode[], source: Snippet, convert: Convert): Expression {
  const line = source.line(required(literals[0]));
  const parts: Expression[] = [];
  let value = "";
  let bytes = false;
  for (const literal of literals) {
    const prefix = source.text(firstChild(literal)).toLowerCase();
    bytes = prefix.includes("b");
    for (const part of literal.children) {
      if (part.type === "string_content") value += stringValue(source.text(part), prefix);
      if (part.type !== "interpolation") continue;
      if (value) parts.push({ kind: "string", line, value, bytes });
      for (const inner of fieldExpressions(part)) parts.push(convert(inner));
      value = "";
    }
  }
  if (parts.length === 0) return { kind: "string", line, value, bytes };
  if (value) parts.push({ kind: "string", line, value, bytes });
  return { kind: "template", line, parts };
}

/** The expression of an f-string's replacement field, and those of any fields nested in its format spec. */
function fieldExpressions(outermost: SyntaxNode): SyntaxNode[] {
  const found = [outermost];
  for (const node of found) {
    for (const inner of optionalField(node, "format_specifier")?.children ?? []) found.push(inner);
  }
  return found.map(firstChild);
}

function toEntry(node: SyntaxNode, convert: Convert): DictEntry {
  if (node.type !== "pair") return { key: null, value: convert(firstChild(node)) };
  return { key: convert(field(node, "key")), value: convert(field(node, "value")) };
}

function toLoops(clauses: readonly SyntaxNode[], line: number, convert: Convert): Loop[] {
  const loops: (Loop & { conditions: Expression[] })[] = [];
  for (const clause of clauses) {
    if (clause.type === "if_clause") required(loops.at(-1)).conditions.push(convert(firstChild(clause)));
    else {
      const iterable = tupleOrOnly(fields(clause, "right").map(convert), line);
      loops.push({ target: convert(field(clause, "left")), iterable, conditions: [] });
    }
  }
  return loops;
}

export function toArguments(list: SyntaxNode, source: Snippet, depth = 0): Argument[] {
  return (list.type === "argument_list" ? list.children : [list]).map((node) => {
    const line = source.line(node);
    if (node.type === "keyword_argument") {
      const value = toExpression(field(node, "value"), source, depth);
      return { line, keyword: source.name(field(node, "name")), unpack: null, value };
    }
    if (node.type === "dictionary_splat") {
      return { line, keyword: null, unpack: "**", value: toExpression(firstChild(node), source, depth) };
    }
    const value = toExpression(node, source, depth);
    if (value.kind === "starred") return { line, keyword: null, unpack: "*", value: value.value };
    return { line, keyword: null, unpack: null, value };
  });
}

export function toParameters(nodes: readonly SyntaxNode[], source: Snippet, depth = 0): Parameter[] {
  const parameters: Parameter[] = [];
  const optional = (node: SyntaxNode | undefined) => (node ? toExpression(node, source, depth) : null);
  let plain: ParameterKind = nodes.some((node) => node.type === "positional_separator")
    ? "positional-only"
    : "ordinary";
  for (const node of nodes) {
    if (node.type === "positional_separator") plain = "ordinary";
    else if (node.type === "keyword_separator") plain = "keyword-only";
    else {
      const pattern = node.type.endsWith("_parameter") ? firstChild(node) : node;
      const star = pattern.type === "identifier" ? null : pattern.type === "list_splat_pattern" ? "*" : "**";
      parameters.push({
        name: source.name(star ? firstChild(pattern) : pattern),
        kind: star ?? plain,
        annotation: optional(optionalField(node, "type")),
        default: optional(optionalField(node, "value")),
      });
      if (star) plain = "keyword-only";
    }
  }
  return parameters;
}
