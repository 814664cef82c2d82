import type { Language, Parser, TreeCursor } from "web-tree-sitter";
import { BoundedCache } from "../../model/bounded-cache.js";
import type { Problem } from "./tree.js";

/** A copy of a tree-sitter node, which outlives its tree and is read without calls into WebAssembly. */
export interface SyntaxNode {
  readonly type: string;
  /** The tree-sitter field name under which its parent has it. */
  readonly field: string | null;
  readonly start: number;
  readonly end: number;
  /** Named nodes and operators; no punctuation and no comments. */
  readonly children: SyntaxNode[];
}

/** The parsing time left for one file. */
export interface Budget {
  milliseconds: number;
}

/** Parses one complete statement. */
export type Grammar = (text: string, budget: Budget) => SyntaxNode | Problem;

/** Thrown inside the parser, and caught for each statement, so that the other statements still parse. */
export class Unparsable extends Error {
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(problem);
    this.problem = problem;
  }
}

/** Returns the result of `parse`. If the source is unparsable, returns the result of `recover` instead. */
export function tryParsing<T>(parse: () => T, recover: (problem: Problem) => T): T {
  try {
    return parse();
  } catch (error) {
    if (!(error instanceof Unparsable)) throw error;
    return recover(error.problem);
  }
}

const IGNORED = new Set(["comment", "line_continuation", "string_end", "escape_sequence", "escape_interpolation"]);
const PUNCTUATION = new Set(["(", ")", "[", "]", "{", "}", ",", ".", ":", "=", "string_end", "comment"]);
const LEAVES = new Set(["identifier", "string_start", "string_content", "integer", "float", "true", "false", "none"]);
/** Node types whose children have no field names. */
const LISTS = new Set([
  "module",
  "expression_statement",
  "argument_list",
  "list",
  "tuple",
  "dictionary",
  "parameters",
  "type",
]);
/** Parsed lines are cached, since most lines recur in the other release, or in other files of the same one. */
const CACHED_CHARACTERS = 500_000;

export function createGrammar(parser: Parser, language: Language, now: () => number): Grammar {
  const cache = new BoundedCache<SyntaxNode>(CACHED_CHARACTERS);
  const named = language.types.map((type, id) => language.nodeTypeIsNamed(id) && !IGNORED.has(type));

  function parse(text: string, deadline: number): SyntaxNode | Problem {
    const tree = parser.parse(text, null, { progressCallback: () => now() > deadline });
    if (!tree) {
      parser.reset();
      return "parseSeconds";
    }
    const cursor = tree.walk();
    try {
      return tree.rootNode.hasError ? "syntax" : copy(cursor, language, named);
    } finally {
      cursor.delete();
      tree.delete();
    }
  }

  return (text, budget) => {
    const known = cache.get(text);
    if (known) return known;
    if (budget.milliseconds <= 0) return "parseSeconds";
    const deadline = now() + budget.milliseconds;
    const root = parse(`${text}\n`, deadline);
    budget.milliseconds = deadline - now();
    // The key is copied, because V8 keeps the whole file in memory for as long as a slice of it lives.
    if (typeof root !== "string") cache.add(structuredClone(text), root, text.length);
    return root;
  };
}

function copy(cursor: TreeCursor, language: Language, named: readonly boolean[]): SyntaxNode {
  const root: SyntaxNode = { type: "module", field: null, start: 0, end: 0, children: [] };
  const parents: SyntaxNode[] = [];
  let parent: SyntaxNode | undefined = root;
  if (!cursor.gotoFirstChild()) return root;
  while (parent) {
    const id = cursor.nodeTypeId;
    const type = language.types[id] ?? "";
    // Each read of the cursor is a call into WebAssembly, so it is skipped where the node can have no field name.
    const field = PUNCTUATION.has(type) || LISTS.has(parent.type) ? null : cursor.currentFieldName;
    if (named[id] || field?.startsWith("operator")) {
      const node: SyntaxNode = { type, field, start: cursor.startIndex, end: cursor.endIndex, children: [] };
      parent.children.push(node);
      if (named[id] && !LEAVES.has(type) && cursor.gotoFirstChild()) {
        parents.push(parent);
        parent = node;
        continue;
      }
    }
    while (parent && !cursor.gotoNextSibling()) {
      cursor.gotoParent();
      parent = parents.pop();
    }
  }
  return root;
}

export function optionalField(node: SyntaxNode, name: string): SyntaxNode | undefined {
  return node.children.find((child) => child.field === name);
}

export function field(node: SyntaxNode, name: string): SyntaxNode {
  return required(optionalField(node, name));
}

export function fields(node: SyntaxNode, name: string): SyntaxNode[] {
  return node.children.filter((child) => child.field === name);
}

export function firstChild(node: SyntaxNode): SyntaxNode {
  return required(node.children[0]);
}

export function required<T>(value: T | undefined): T {
  if (value === undefined) throw new Unparsable("syntax");
  return value;
}
