// Edits to an attribute or a keyword. A use has a line but no column, so an ambiguous line is left unchanged.
import { field, type SyntaxNode } from "../../python/syntax/grammar.js";
import { firstName, lastName } from "../../python/syntax/imports.js";
import { dottedName } from "../../python/syntax/walk.js";
import type { Rewrite } from "../use.js";
import { addImport } from "./imports.js";
import { type Outcome, replace, type Source } from "./source.js";

export function rewriteAttribute(source: Source, rewrite: Extract<Rewrite, { kind: "attribute" }>): Outcome {
  const { expression, to, isBeside } = rewrite;
  const dotted = dottedName(expression);
  const nodes = source
    .all("attribute")
    .filter((node) => isWord(source, field(node, "attribute"), expression.name, expression.line));
  const [first] = nodes;
  if (!first || (nodes.length > 1 && nodes.some((node) => source.nameOf(node) !== dotted)))
    return `it cannot be told which \`.${expression.name}\` of the line is meant`;
  if (isBeside) return nodes.map((node) => replace(field(node, "attribute"), lastName(to)));

  if (dotted === null || nodes.some((node) => source.nameOf(node) !== dotted))
    return "the module is not written as a plain name";
  const added = addImport(source, to, first, firstName(dotted));
  return typeof added === "string" ? added : [...added, ...nodes.map((node) => replace(node, lastName(to)))];
}

export function rewriteKeyword(source: Source, { line, from, to }: Extract<Rewrite, { kind: "keyword" }>): Outcome {
  const [word, ...others] = source
    .all("keyword_argument")
    .map((node) => field(node, "name"))
    .filter((name) => isWord(source, name, from, line));
  return word && others.length === 0
    ? [replace(word, to)]
    : `it cannot be told which \`${from}=\` of the line is meant`;
}

function isWord(source: Source, node: SyntaxNode, word: string, line: number): boolean {
  return node.start >= source.startOf(line) && node.start < source.endOf(line) && source.textOf(node) === word;
}
