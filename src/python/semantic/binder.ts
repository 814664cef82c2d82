// Reads one body, and records where each name is bound and the conditions under which each statement runs.
//
//     try: from fast import loads          # binds `loads` in the first arm of a choice
//     except ImportError: loads = None     # and in the second
//     if loads: loads(text)                # a step, whose flow includes the test `loads`
import { append } from "../../model/group.js";
import { firstName } from "../syntax/imports.js";
import type {
  Assignment,
  Block,
  Exit,
  Expression,
  Handler,
  If,
  Parameter,
  Statement,
  Statements,
} from "../syntax/tree.js";
import { childrenOf, dottedName, lastWord } from "../syntax/walk.js";
import { statementMayContain } from "./filters.js";
import {
  type Access,
  type Arm,
  type AssignmentOrigin,
  type Attempt,
  type Binding,
  type Choice,
  type Definition,
  expressionsIn,
  type Flow,
  type Origin,
  type Output,
  type Point,
  type Scope,
  type Step,
} from "./scope.js";

const START: Flow = { kind: "start", before: null };
const UNREACHABLE: Flow = { kind: "unreachable", before: null };
/** A text match is safe here, since the start of a statement cannot be inside a comment or a string. */
const NEVER_RETURNS = /^(?:(?:sys\.)?exit|pytest\.(?:skip|xfail|fail)|self\.skipTest)\(/;
const EXIT_KINDS = new Set(["return", "raise", "jump"]);
const SWALLOWS_ERRORS = /^(?:suppress|raises|assertRaises\w*)$/;
const BINDS_IN_EXPRESSION = /:=|yield/;

const scopes = new WeakMap<Block | Definition, Scope>();

export function scopeOf(body: Block | Definition): Scope {
  let scope = scopes.get(body);
  if (!scope) scopes.set(body, (scope = bind(body)));
  return scope;
}

function bind(body: Block | Definition): Scope {
  if (!("kind" in body)) return new Binder([], body);
  if (body.kind === "class") return new Binder([], body.body.parse());
  if (body.kind === "def") return new Binder(body.signature.parse()?.parameters ?? [], body.body.parse());
  const statements: Statements = [{ kind: "return", line: body.line, text: null, values: [body.body] }];
  return new Binder(body.parameters, { statements, docstring: null, omission: null });
}

class Binder implements Scope {
  readonly parameters: readonly Parameter[];
  readonly bindings = new Map<string, Binding[]>();
  readonly outerNames = new Map<string, "global" | "nonlocal">();
  readonly steps: Step[] = [];
  readonly returns: Output[] = [];
  readonly yields: Output[] = [];
  readonly end: Point;
  readonly docstring: Scope["docstring"];
  readonly omission: Scope["omission"];

  #arm: Arm = { choice: null, start: 0, end: Infinity, exit: START, isTyping: false };
  #flow = START;
  #order = 0;
  /** Counts the statements that leave their block, such as `return`, to detect whether a choice contains any. */
  #exits = 0;

  constructor(parameters: readonly Parameter[], block: Omit<Block, "problem">) {
    this.parameters = parameters;
    this.docstring = block.docstring;
    this.omission = block.omission;
    parameters.forEach((parameter, index) => this.#bind(parameter.name, 0, { kind: "parameter", parameter, index }));
    this.#block(block.statements);
    this.end = this.#point();
  }

  #point(): Point {
    return { order: this.#order++, arm: this.#arm, flow: this.#flow };
  }

  #bind(name: string, line: number, origin: Origin, at = this.#point()): void {
    // The spread comes last. If it came first, V8 would give each object its own hidden class, which slows reads.
    append(this.bindings, name, { name, line, at, ...origin });
  }

  #block(statements: Statements, attempt?: Attempt): void {
    for (const statement of statements) this.#statement(statement, attempt);
  }

  #step(statement: Statement, header?: readonly Expression[], attempt?: Attempt): Point {
    const step: Step = { statement, at: this.#point(), header };
    this.steps.push(step);
    if (statementMayContain(statement, BINDS_IN_EXPRESSION)) {
      for (const expression of expressionsIn(step)) this.#expression(expression, step.at);
    }
    attempt?.steps.push(step);
    if (attempt) this.#flow = { kind: "succeeded", before: this.#flow, step };
    return step.at;
  }

  #expression(expression: Expression, at: Point): void {
    if (expression.kind === "lambda") return;
    if (expression.kind === "named") {
      // The rest of the same statement sees the name.
      const origin: Origin = { kind: "assign", source: expression, path: [], from: at };
      this.#bind(expression.name, expression.line, origin, { ...at, order: at.order - 0.5 });
    } else if (expression.kind === "operation" && expression.operator.startsWith("yield")) {
      this.yields.push({ value: expression.operands[0] ?? null, at, isEach: expression.operator !== "yield" });
    }
    for (const child of childrenOf(expression)) this.#expression(child, at);
  }

  #statement(statement: Statement, attempt?: Attempt): void {
    if (statement.kind === "if") this.#if(statement, attempt);
    else if (statement.kind === "with") this.#with(statement, attempt);
    else if (statement.kind !== "try") this.#bindNames(statement, this.#step(statement, undefined, attempt));
    else {
      this.#step(statement, [], attempt);
      this.#attempt(statement, statement.body, statement.handlers, statement.otherwise);
      this.#block(statement.final);
    }
  }

  #bindNames(statement: Statement, at: Point): void {
    const { line } = statement;
    switch (statement.kind) {
      case "import":
        for (const { name, alias, line } of statement.names) {
          this.#bind(alias ?? firstName(name), line, { kind: "import", module: alias ? name : firstName(name) });
        }
        return;
      case "from":
        for (const { name, alias, line } of statement.names) {
          this.#bind(alias ?? name, line, { kind: "from", statement, imported: name, isExplicit: alias === name });
        }
        return;
      case "def":
        return this.#bind(statement.name, line, { kind: "def", node: statement }, at);
      case "class":
        return this.#bind(statement.name, line, { kind: "class", node: statement }, at);
      case "assign":
        return this.#assignment(statement, at);
      case "del":
        for (const one of statement.values) if (one.kind === "name") this.#bind(one.name, line, { kind: "deleted" });
        return;
      case "global":
      case "nonlocal":
        for (const name of statement.names) this.outerNames.set(name, statement.kind);
        return;
      case "for":
      case "while":
        return this.#loop(statement, at);
      case "match":
        return this.#match(statement);
      default:
        return this.#control(statement, at);
    }
  }

  #control(statement: Statement, at: Point): void {
    const { kind } = statement;
    if (kind === "return") this.returns.push(new Returned(statement, at));
    const [test] = kind === "assert" ? statement.values : [];
    if (test) this.#flow = { kind: "assumed", before: this.#flow, test, holds: true, at };
    const leaves = kind === "expression" ? NEVER_RETURNS.test(statement.text) : EXIT_KINDS.has(kind);
    if (!leaves) return;
    // What was bound before a `break` or `continue` is still seen later on.
    if (kind === "jump") this.#arm.exit = this.#flow;
    this.#flow = UNREACHABLE;
    this.#exits++;
  }

  #assignment(statement: Assignment, from: Point): void {
    const { targets, operator, annotation, line } = statement;
    for (const target of targets) {
      if (annotation && !statement.value) {
        this.#bind(dottedName(target) ?? "", line, { kind: "declared", annotation });
      } else if (operator !== "=" && statement.value) {
        const operands = [target, statement.value];
        const value: Expression = { kind: "operation", line, operator: operator.slice(0, -1), operands };
        this.#assign(target, { value }, [], from);
      } else this.#assign(target, statement, [], from);
    }
  }

  #assign(target: Expression, source: AssignmentOrigin["source"], path: readonly Access[], from: Point): void {
    const name = dottedName(target.kind === "starred" ? target.value : target);
    if (name !== null) this.#bind(name, target.line, { kind: "assign", source, path, from });
    else if (target.kind === "sequence") {
      const hasStar = target.items.some(({ kind }) => kind === "starred");
      target.items.forEach((item, index) => {
        this.#assign(item, source, item.kind === "starred" ? path : [...path, hasStar ? "item" : index], from);
      });
    }
  }

  /** Reads each arm starting from its own flow, then continues from the arms that fall through. */
  #choose(choice: Choice, arms: readonly { flow: Flow; isTyping?: boolean; read?: () => void }[]): void {
    const [before, exits] = [this.#flow, this.#exits];
    const flows = arms.map(({ flow, isTyping = false, read }) => {
      const arm: Arm = { choice, start: this.#order++, end: Infinity, exit: UNREACHABLE, isTyping };
      choice.arms.push(arm);
      [this.#arm, this.#flow] = [arm, flow];
      read?.();
      arm.end = this.#order++;
      if (this.#flow !== UNREACHABLE) arm.exit = this.#flow;
      return this.#flow;
    });
    this.#arm = choice.parent;
    const [first = UNREACHABLE, ...others] = flows.filter((flow) => flow !== UNREACHABLE);
    if (this.#exits === exits || choice.kind === "loop") this.#flow = before;
    else this.#flow = others.length === 0 ? first : { kind: "join", before, flows };
  }

  #newChoice() {
    return { parent: this.#arm, start: this.#order++, arms: [] };
  }

  #if(statement: If, attempt?: Attempt): void {
    const before = this.#flow;
    let isTyping = false;
    const arms = statement.branches.map(({ test, body }) => {
      const at = this.#step(statement, [test]);
      const forTyping = holdsForTyping(test);
      const kind = forTyping === null ? "test" : "assumed";
      const flow: Flow = { kind, before: this.#flow, test, holds: true, at };
      const arm = { flow, isTyping: isTyping || forTyping === true, read: () => this.#block(body) };
      this.#flow = { ...flow, holds: false };
      isTyping ||= forTyping === false;
      return arm;
    });
    const otherwise = { flow: this.#flow, isTyping, read: () => this.#block(statement.otherwise) };
    this.#flow = before;
    attempt?.steps.push(...this.steps.slice(-1));
    const tests = statement.branches.map(({ test }) => test);
    this.#choose({ kind: "if", tests, ...this.#newChoice() }, [...arms, otherwise]);
  }

  #loop(statement: Extract<Statement, { kind: "for" | "while" }>, at: Point): void {
    const read = () => {
      if (statement.kind === "for") this.#assign(statement.target, { value: statement.iterable }, ["item"], at);
      this.#block(statement.body);
    };
    const flow: Flow = { kind: "maybe", before: this.#flow };
    this.#choose({ kind: "loop", ...this.#newChoice() }, [{ flow, read }, { flow }]);
    if (statement.otherwise.length === 0) return;
    this.#choose({ kind: "match", ...this.#newChoice() }, [
      { flow, read: () => this.#block(statement.otherwise) },
      { flow },
    ]);
  }

  #match(statement: Extract<Statement, { kind: "match" }>): void {
    const flow: Flow = { kind: "maybe", before: this.#flow };
    const arms = statement.cases.map(({ captures, body }) => {
      const read = () => {
        for (const name of captures) this.#bind(name, statement.line, { kind: "unknown" });
        this.#block(body);
      };
      return { flow, read };
    });
    this.#choose({ kind: "match", ...this.#newChoice() }, [...arms, { flow }]);
  }

  #with(statement: Extract<Statement, { kind: "with" }>, attempt?: Attempt): void {
    for (const item of statement.items) {
      const at = this.#step(statement, [item.value], attempt);
      if (item.target) this.#assign(item.target, item, ["enter"], at);
    }
    const types = statement.items.flatMap(({ value }) => {
      const swallows = value.kind === "call" && SWALLOWS_ERRORS.test(lastWord(value.callee));
      return swallows ? value.arguments.flatMap(({ value }) => (value.kind === "sequence" ? value.items : value)) : [];
    });
    if (types.length === 0) this.#block(statement.body, attempt);
    else this.#attempt(statement, statement.body, [{ types, name: null, body: [] }], []);
  }

  #attempt(statement: Statement, body: Statements, handlers: readonly Handler[], otherwise: Statements): void {
    const attempt: Attempt = { handlers, steps: [], end: Infinity };
    const before = this.#flow;
    const read = () => {
      this.#block(body, attempt);
      attempt.end = this.#order;
      this.#block(otherwise);
    };
    const fallbacks = handlers.map((handler) => {
      const readHandler = () => {
        const { name, types } = handler;
        const from = this.#step(statement, statement.kind === "try" ? types : []);
        const value: Expression = { kind: "sequence", type: "tuple", line: statement.line, items: types };
        if (name)
          this.#bind(name, statement.line, { kind: "assign", source: { value }, path: ["item", "caught"], from });
        this.#block(handler.body);
      };
      return { flow: { kind: "caught", before, attempt, handler } as const, read: readHandler };
    });
    this.#choose({ kind: "try", attempt, ...this.#newChoice() }, [{ flow: before, read }, ...fallbacks]);
  }
}

/** A `return` whose value is parsed only when it is read. */
class Returned implements Output {
  readonly #statement: Exit;
  readonly at: Point;

  constructor(statement: Exit, at: Point) {
    this.#statement = statement;
    this.at = at;
  }

  get value(): Expression | null {
    return this.#statement.values[0] ?? null;
  }
}

/** True for `TYPE_CHECKING` and its older spellings, false for their negation, and null for any other test. */
function holdsForTyping(test: Expression): boolean | null {
  if (test.kind === "operation" && test.operator === "not" && test.operands[0]) {
    const inner = holdsForTyping(test.operands[0]);
    return inner === null ? null : !inner;
  }
  return /^_?(?:TYPE_CHECKING|MYPY)$/.test(lastWord(test)) || null;
}
