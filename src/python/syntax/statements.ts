import { toExpression, tupleOrOnly } from "./expressions.js";
import { field, fields, firstChild, optionalField, type SyntaxNode, Unparsable } from "./grammar.js";
import type { Snippet } from "./snippet.js";
import type { Expression, ImportedName, Statement } from "./tree.js";

/** Converts a statement that has no block. Returns null for a statement with no effect, such as `pass`. */
export function toSimpleStatement(node: SyntaxNode, source: Snippet): Statement | null {
  const line = source.line(node);
  const values = (nodes = node.children) => nodes.map((child) => toExpression(child, source));
  switch (node.type) {
    case "expression_statement": {
      const first = firstChild(node);
      if (first.type.endsWith("assignment")) return toAssignment(first, source);
      const value = tupleOrOnly(values(), line);
      return value.kind === "string" ? null : { kind: "expression", line, text: source.text(node), value };
    }
    case "import_statement":
      return { kind: "import", line, names: importedNames(node, source) };
    case "future_import_statement":
      return { kind: "from", line, level: 0, module: "__future__", names: importedNames(node, source) };
    case "import_from_statement":
      return { kind: "from", line, ...origin(field(node, "module_name"), source), names: importedNames(node, source) };
    case "return_statement":
      return { kind: "return", line, text: source.text(node), values: values() };
    case "raise_statement":
      return { kind: "raise", line, text: source.text(node), values: values() };
    case "assert_statement":
      return { kind: "assert", line, values: values() };
    case "delete_statement":
      return { kind: "del", line, values: values().flatMap((one) => (one.kind === "sequence" ? one.items : [one])) };
    case "global_statement":
      return { kind: "global", line, names: node.children.map((name) => source.name(name)) };
    case "nonlocal_statement":
      return { kind: "nonlocal", line, names: node.children.map((name) => source.name(name)) };
    case "type_alias_statement": {
      const left = firstChild(firstChild(node));
      const targets = values([left.type === "generic_type" ? firstChild(left) : left]);
      const value = toExpression(field(node, "right"), source);
      return { kind: "assign", line, text: source.text(node), targets, operator: "=", annotation: null, value };
    }
    case "break_statement":
    case "continue_statement":
      return { kind: "jump", line };
    case "pass_statement":
      return null;
    default:
      throw new Unparsable("syntax");
  }
}

function toAssignment(node: SyntaxNode, source: Snippet): Statement {
  const targets: Expression[] = [];
  let value: SyntaxNode | undefined = node;
  for (; value?.type.endsWith("assignment"); value = optionalField(value, "right")) {
    targets.push(toExpression(field(value, "left"), source));
  }
  const annotation = optionalField(node, "type");
  return {
    kind: "assign",
    line: source.line(node),
    text: source.text(node),
    targets,
    operator: optionalField(node, "operator")?.type ?? "=",
    annotation: annotation ? toExpression(annotation, source) : null,
    value: value ? toExpression(value, source) : null,
  };
}

function origin(node: SyntaxNode, source: Snippet): { level: number; module: string } {
  if (node.type === "dotted_name") return { level: 0, module: source.dottedName(node) };
  const name = node.children[1];
  return { level: source.text(firstChild(node)).split(".").length - 1, module: name ? source.dottedName(name) : "" };
}

function importedNames(node: SyntaxNode, source: Snippet): ImportedName[] {
  const star = node.children.find((child) => child.type === "wildcard_import");
  if (star) return [{ line: source.line(star), name: "*", alias: null }];
  return fields(node, "name").map((name) => {
    const line = source.line(name);
    if (name.type === "dotted_name") return { line, name: source.dottedName(name), alias: null };
    return { line, name: source.dottedName(field(name, "name")), alias: source.name(field(name, "alias")) };
  });
}
