// Statements whose expressions are parsed only when they are read. Most are never read, and parsing is the main cost.
import { tryParsing } from "./grammar.js";
import type { LineParser, Piece } from "./line-parser.js";
import type {
  Argument,
  Assignment,
  Block,
  ClassDefinition,
  Deferred,
  Exit,
  Expression,
  ExpressionStatement,
  FunctionDefinition,
  Problem,
  Signature,
} from "./tree.js";
import { expressionsOf } from "./walk.js";

/** A placeholder for an expression that does not parse, so that the rest of its statement is kept. */
export function unknown(line: number): Expression {
  return { kind: "constant", line, text: "..." };
}

export abstract class LazyStatement<Parts = unknown> {
  readonly text: string;
  readonly line: number;
  #parts: Parts | undefined;
  #problem: Problem | null = null;

  constructor({ text, line }: Piece) {
    this.text = text;
    this.line = line;
  }

  get problem(): Problem | null {
    this.parts();
    return this.#problem;
  }

  protected parts(): Parts {
    return (this.#parts ??= this.read());
  }

  protected abstract read(): Parts;

  protected attempt<T>(parse: () => T, fallback: T): T {
    return tryParsing(parse, (problem) => {
      this.#problem ??= problem;
      return fallback;
    });
  }
}

abstract class SimpleStatement extends LazyStatement<readonly Expression[]> {
  readonly #parser: LineParser;

  constructor(piece: Piece, parser: LineParser) {
    super(piece);
    this.#parser = parser;
  }

  protected read(): readonly Expression[] {
    return this.attempt(() => this.#parser.statements(this).flatMap(expressionsOf), [unknown(this.line)]);
  }

  protected first(): Expression {
    return this.parts()[0] ?? unknown(this.line);
  }
}

export class LazyExpression extends SimpleStatement implements ExpressionStatement {
  readonly kind = "expression";

  get value(): Expression {
    return this.first();
  }
}

export class LazyAssignment extends SimpleStatement implements Assignment {
  readonly kind = "assign";
  readonly operator = "=";
  readonly annotation = null;
  readonly targets: readonly Expression[];

  constructor(piece: Piece, parser: LineParser, target: Expression) {
    super(piece, parser);
    this.targets = [target];
  }

  get value(): Expression {
    return this.first();
  }
}

export class LazyExit extends SimpleStatement implements Exit {
  readonly kind: Exit["kind"];

  constructor(piece: Piece, parser: LineParser, kind: Exit["kind"]) {
    super(piece, parser);
    this.kind = kind;
  }

  get values(): readonly Expression[] {
    return this.parts();
  }
}

/** What a function and a class have in common. */
export interface Header {
  readonly name: string;
  readonly line: number;
  readonly decorators: readonly Piece[];
  readonly body: Deferred<Block>;
}

abstract class Definition extends LazyStatement<Pick<ClassDefinition, "decorators" | "bases">> {
  readonly name: string;
  readonly body: Deferred<Block>;
  readonly #decorators: readonly Piece[];
  readonly #bases: Piece;
  readonly #parser: LineParser;

  constructor({ name, line, decorators, body }: Header, parser: LineParser, bases = "") {
    super({ text: decorators.map(({ text }) => `@${text}\n`).join("") + bases, line });
    this.name = name;
    this.body = body;
    this.#decorators = decorators;
    this.#bases = { text: bases, line };
    this.#parser = parser;
  }

  get decorators(): readonly Expression[] {
    return this.parts().decorators;
  }

  protected read() {
    return {
      decorators: this.#decorators.map((one) => this.attempt(() => this.#parser.expression(one), unknown(one.line))),
      bases: this.attempt(() => this.#parser.bases(this.#bases), UNKNOWN_BASES),
    };
  }
}

/** A class whose bases do not parse may inherit anything. */
const UNKNOWN_BASES: readonly Argument[] = [{ line: 0, keyword: null, unpack: null, value: unknown(0) }];

export class LazyFunction extends Definition implements FunctionDefinition {
  readonly kind = "def";
  readonly signature: Deferred<Signature | null>;

  constructor(header: Header, parser: LineParser, signature: Deferred<Signature | null>) {
    super(header, parser);
    this.signature = signature;
  }
}

export class LazyClass extends Definition implements ClassDefinition {
  readonly kind = "class";

  get bases(): readonly Argument[] {
    return this.parts().bases;
  }
}
