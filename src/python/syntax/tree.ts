// Python source as plain data. Comments and `pass` leave no trace, and a docstring is not a statement.

import type { SyntaxNode } from "./grammar.js";
import type { Outline } from "./outline.js";

export interface PythonParser {
  /** Never throws: a failure is reported in the block's `problem`. Pass the text's outline if you already have it. */
  parse(text: string, outline?: Outline): Block;
  /** Parses a whole text into a concrete syntax tree with offsets. This is slow, and is for files being edited. */
  concrete(text: string): SyntaxNode | Problem;
}

/** Why some source was not parsed: "syntax" for invalid Python, or else the name of the limit that it exceeds. */
export type Problem = "syntax" | "pythonFileBytes" | "parseSeconds" | "nestingDepth";

/** A module, or the body of a function or class. */
export interface Block {
  readonly statements: readonly Statement[];
  /** As written between its quotes. */
  readonly docstring: string | null;
  /** Set when some statements were left out because they could not be parsed. The remaining ones are reliable. */
  readonly omission: Problem | null;
  /**
   * The omission, or else why a value failed to parse and was replaced by `...`. Reading this property parses every
   * value in the block, but no `Deferred` part.
   */
  readonly problem: Problem | null;
}

/** Source that is parsed on demand, and only once. Parsing is costly, so check `text` first. */
export interface Deferred<T> {
  readonly text: string;
  parse(): T;
}

interface Located {
  /** Counted from 1. */
  readonly line: number;
}

type Node<Kind extends string, Fields> = { readonly kind: Kind } & Located & Readonly<Fields>;

export type Expression =
  | Node<"name", { name: string }>
  /** Its line is the one on which `name` is written. */
  | Node<"attribute", { object: Expression; name: string }>
  | Call
  | Node<"subscript", { object: Expression; index: Expression }>
  /** Escapes are decoded and adjacent literals joined. In a bytes literal, each byte is one character. */
  | Node<"string", { value: string; bytes: boolean }>
  /** An f-string or t-string; its literal parts are strings. */
  | Node<"template", { parts: readonly Expression[] }>
  /** A number, `True`, `False`, `None` or `...`, as written. */
  | Node<"constant", { text: string }>
  | Node<"sequence", { type: "list" | "tuple" | "set"; items: readonly Expression[] }>
  | Node<"dict", { entries: readonly DictEntry[] }>
  | Node<"starred", { value: Expression }>
  /**
   * `a + b + c`, `a and b`, `a not in b`, `not a`, `-a`, `await a`, `yield a`, `yield from a`.
   * A slice has the operator `:` and three operands, of which those left out are `None`.
   * The operator of a chained comparison lists them all, as in `< <=`.
   */
  | Node<"operation", { operator: string; operands: readonly Expression[] }>
  | Node<"conditional", { test: Expression; value: Expression; otherwise: Expression }>
  | Lambda
  /** A generator expression counts as a list. A dict comprehension has two elements, the key and the value. */
  | Node<"comprehension", { type: "list" | "set" | "dict"; elements: readonly Expression[]; loops: readonly Loop[] }>
  /** `name := value` */
  | Node<"named", { name: string; value: Expression }>;

export type Call = Node<"call", { callee: Expression; arguments: readonly Argument[] }>;

export type Lambda = Node<"lambda", { parameters: readonly Parameter[]; body: Expression }>;

export type ExpressionOf<Kind extends Expression["kind"]> = Extract<Expression, { kind: Kind }>;

export interface Argument extends Located {
  readonly keyword: string | null;
  readonly unpack: "*" | "**" | null;
  readonly value: Expression;
}

export interface DictEntry {
  /** Null for `**value`. */
  readonly key: Expression | null;
  readonly value: Expression;
}

export interface Loop {
  readonly target: Expression;
  readonly iterable: Expression;
  readonly conditions: readonly Expression[];
}

export type ParameterKind = "positional-only" | "ordinary" | "keyword-only" | "*" | "**";

export interface Parameter {
  readonly name: string;
  readonly kind: ParameterKind;
  readonly annotation: Expression | null;
  readonly default: Expression | null;
}

export interface Signature {
  readonly parameters: readonly Parameter[];
  readonly returns: Expression | null;
}

export type Statement =
  | Import
  | FromImport
  | FunctionDefinition
  | ClassDefinition
  | Assignment
  | ExpressionStatement
  | Exit
  | Node<"assert" | "del", { values: readonly Expression[] }>
  | Node<"global" | "nonlocal", { names: readonly string[] }>
  /** `break` or `continue` */
  | Node<"jump", object>
  | If
  | Node<"while", { test: Expression; body: Statements; otherwise: Statements }>
  | Node<"for", { target: Expression; iterable: Expression; body: Statements; otherwise: Statements }>
  | Try
  | Node<"with", { items: readonly WithItem[]; body: Statements }>
  | Node<"match", { subject: Expression; cases: readonly Case[] }>;

export type Statements = readonly Statement[];

/** `import a.b as c` has the name `a.b` and the alias `c`. */
export type Import = Node<"import", { names: readonly ImportedName[] }>;

/** `from ..a import b` has the level 2 and the module `a`, which is "" in `from . import b`. A star is the name `*`. */
export type FromImport = Node<"from", { level: number; module: string; names: readonly ImportedName[] }>;

export interface ImportedName extends Located {
  readonly name: string;
  readonly alias: string | null;
}

/** Its line is that of `def`, below any decorators. */
export type FunctionDefinition = Node<
  "def",
  {
    name: string;
    /** The source of its decorators, which are parsed when first read. */
    text: string;
    decorators: readonly Expression[];
    /** Its text runs from the opening bracket to the colon. `parse` returns null for an unparsable signature. */
    signature: Deferred<Signature | null>;
    body: Deferred<Block>;
  }
>;

export type ClassDefinition = Node<
  "class",
  {
    name: string;
    /** The source of its decorators and bases, which are parsed when first read. */
    text: string;
    decorators: readonly Expression[];
    bases: readonly Argument[];
    body: Deferred<Block>;
  }
>;

/** Its values are parsed when first read. `text` is null in the implicit `return` of a lambda. */
export type Exit = Node<"return" | "raise", { text: string | null; values: readonly Expression[] }>;

/** Its value is parsed when first read, so check `text` first. */
export type ExpressionStatement = Node<"expression", { text: string; value: Expression }>;

/** `a = b = value`, `a: annotation`, `a += value` or `type a = value`. The value may be parsed lazily. */
export type Assignment = Node<
  "assign",
  {
    text: string;
    targets: readonly Expression[];
    operator: string;
    annotation: Expression | null;
    value: Expression | null;
  }
>;

/** `if` and each `elif` are branches. */
export type If = Node<"if", { branches: readonly Branch[]; otherwise: Statements }>;

interface Branch {
  readonly test: Expression;
  readonly body: Statements;
}

export type Try = Node<
  "try",
  { body: Statements; handlers: readonly Handler[]; otherwise: Statements; final: Statements }
>;

export interface Handler {
  /** Empty for a bare `except`. */
  readonly types: readonly Expression[];
  readonly name: string | null;
  readonly body: Statements;
}

export interface WithItem {
  readonly value: Expression;
  readonly target: Expression | null;
}

export interface Case {
  /** The classes and dotted constants that the pattern names. */
  readonly values: readonly Expression[];
  /** The names that it binds. */
  readonly captures: readonly string[];
  readonly guard: Expression | null;
  readonly body: Statements;
}
