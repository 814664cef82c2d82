import { once } from "../../model/memo.js";
import { tryParsing } from "./grammar.js";
import type { LineParser, Piece } from "./line-parser.js";
import type { Clause, Outline } from "./outline.js";
import { LazyClass, LazyFunction, LazyStatement, unknown } from "./lazy.js";
import { lazyStatement, plainImport } from "./shortcuts.js";
import { normalizeIdentifier } from "./snippet.js";
import type { Block, Deferred, Expression, Problem, Statement, Statements } from "./tree.js";

const CONTINUATIONS = new Set(["elif", "else", "except", "finally"]);
const DEFINED_NAME = /^[\s\\]*([\w\x80-\uffff]+) */;
const DOCSTRING_START = /^[rRuU]?("""|''')/;
const DOCSTRING = /^[rRuU]?("""|'''|"|')([^]*)\1\s*$/;

/** Builds the statements of one scope. The bodies of its functions and classes are parsed on demand. */
export class BlockBuilder {
  readonly #outline: Outline;
  readonly #parser: LineParser;
  readonly #lazy: LazyStatement[] = [];
  #omission: Problem | null = null;

  constructor(outline: Outline, parser: LineParser) {
    this.#outline = outline;
    this.#parser = parser;
  }

  build(clause: Pick<Clause, "inline" | "below">): Block {
    const statements = this.#body(clause);
    const first = clause.inline?.text ?? this.#outline.firstLine(clause.below);
    return new BuiltBlock(statements, DOCSTRING.exec(first)?.[2] ?? null, this.#omission, this.#lazy);
  }

  #body(clause: Pick<Clause, "inline" | "below"> | undefined, into: Statement[] = []): Statements {
    if (!clause) return into;
    if (clause.inline) this.#addSimple(clause.inline, into);
    let decorators: Piece[] = [];
    for (const [first, ...rest] of grouped(this.#outline.clauses(clause.below))) {
      if (first.keyword === "@") {
        decorators.push(first.head);
        continue;
      }
      const compound = this.#compound(first, rest, decorators);
      decorators = [];
      if (compound) {
        into.push(compound);
        continue;
      }
      if (first.keyword === "") this.#addSimple(first.head, into, first.separators);
      if (first.keyword !== "" || first.below.first < first.below.end) this.#omission ??= "syntax";
      this.#body(first, into);
    }
    return into;
  }

  #addSimple(piece: Piece, into: Statement[], separators = Infinity): void {
    if (doesNothing(piece.text)) return;
    const plain = plainImport(piece) ?? lazyStatement(piece, separators, this.#parser);
    if (plain instanceof LazyStatement) this.#lazy.push(plain);
    if (plain) return void into.push(plain);
    for (const statement of this.#attempt(() => this.#parser.statements(piece), [])) into.push(statement);
  }

  #compound(first: Clause, rest: readonly Clause[], decorators: readonly Piece[]): Statement | null {
    const { head } = first;
    const { line } = head;
    const bodyOf = (keyword: string) => this.#body(rest.find((clause) => clause.keyword === keyword));
    switch (first.keyword) {
      case "def":
      case "class":
        return this.#definition(first, decorators);
      case "if": {
        const branches = [first, ...rest.filter((clause) => clause.keyword === "elif")].map((clause) => {
          return { test: this.#expression(clause.head), body: this.#body(clause) };
        });
        return { kind: "if", line, branches, otherwise: bodyOf("else") };
      }
      case "while":
        return {
          kind: "while",
          line,
          test: this.#expression(head),
          body: this.#body(first),
          otherwise: bodyOf("else"),
        };
      case "for": {
        const loop = this.#attempt(() => this.#parser.loop(head), { target: unknown(line), iterable: unknown(line) });
        return { kind: "for", line, ...loop, body: this.#body(first), otherwise: bodyOf("else") };
      }
      case "with":
        return {
          kind: "with",
          line,
          items: this.#attempt(() => this.#parser.withItems(head), []),
          body: this.#body(first),
        };
      case "try": {
        const body = this.#body(first);
        const handlers = rest.filter((clause) => clause.keyword === "except").map((clause) => this.#handler(clause));
        return { kind: "try", line, body, handlers, otherwise: bodyOf("else"), final: bodyOf("finally") };
      }
      case "match": {
        const subject = this.#attempt(() => this.#parser.subject(head), unknown(line));
        const cases = this.#outline.clauses(first.below, true).map((clause) => this.#case(clause));
        return { kind: "match", line, subject, cases };
      }
      default:
        return null;
    }
  }

  #handler(clause: Clause) {
    const header = this.#attempt(() => this.#parser.handler(clause.head), { types: [], name: null });
    return { ...header, body: this.#body(clause) };
  }

  #case(clause: Clause) {
    const header = this.#attempt(() => this.#parser.pattern(clause.head), { values: [], captures: [], guard: null });
    return { ...header, body: this.#body(clause) };
  }

  #definition(clause: Clause, decorators: readonly Piece[]): Statement | null {
    const { text, line } = clause.head;
    const [matched, written] = DEFINED_NAME.exec(text) ?? [];
    if (matched === undefined || written === undefined) return null;
    const name = normalizeIdentifier(written);
    const rest = { text: text.slice(matched.length), line };
    const inner = () => new BlockBuilder(this.#outline, this.#parser);
    const body = defer(clause.inline?.text ?? this.#outline.text(clause.below), () => inner().build(clause));
    const header = { name, line, decorators, body };
    const signature = () => inner().#attempt(() => this.#parser.signature(rest), null);
    const definition =
      clause.keyword === "class"
        ? new LazyClass(header, this.#parser, rest.text)
        : new LazyFunction(header, this.#parser, defer(rest.text, signature));
    this.#lazy.push(definition);
    return definition;
  }

  #expression(piece: Piece): Expression {
    return this.#attempt(() => this.#parser.expression(piece), unknown(piece.line));
  }

  #attempt<T>(parse: () => T, fallback: T): T {
    return tryParsing(parse, (problem) => {
      this.#omission ??= problem;
      return fallback;
    });
  }
}

class BuiltBlock implements Block {
  readonly statements: Statements;
  readonly docstring: string | null;
  readonly omission: Problem | null;
  readonly #lazy: readonly LazyStatement[];

  constructor(
    statements: Statements,
    docstring: string | null,
    omission: Problem | null,
    lazy: readonly LazyStatement[],
  ) {
    this.statements = statements;
    this.docstring = docstring;
    this.omission = omission;
    this.#lazy = lazy;
  }

  get problem(): Problem | null {
    return this.omission ?? this.#lazy.find((statement) => statement.problem)?.problem ?? null;
  }
}

/** Joins `else` and the like to the compound statement that they continue. */
function grouped(clauses: readonly Clause[]): [Clause, ...Clause[]][] {
  const groups: [Clause, ...Clause[]][] = [];
  for (const clause of clauses) {
    const last = groups.at(-1);
    if (last?.[0].keyword && CONTINUATIONS.has(clause.keyword)) last.push(clause);
    else groups.push([clause]);
  }
  return groups;
}

function doesNothing(text: string): boolean {
  const [opening, quotes] = DOCSTRING_START.exec(text) ?? [];
  if (!opening || !quotes) return text === "pass" || text === "...";
  return text.indexOf(quotes, opening.length) === text.trimEnd().length - quotes.length;
}

function defer<T>(text: string, parse: () => T): Deferred<T> {
  return { text, parse: once(parse) };
}
