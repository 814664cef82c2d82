import type { ClassDefinition, FunctionDefinition, Expression, Parameter, Statement, Statements } from "./tree.js";

const present = (expressions: readonly (Expression | null)[]) => expressions.filter((one) => one !== null);

/** A statement's own expressions, without those of nested statements or of a function's signature. */
export function expressionsOf(statement: Statement): readonly Expression[] {
  switch (statement.kind) {
    case "import":
    case "from":
    case "global":
    case "nonlocal":
    case "jump":
      return [];
    case "def":
      return statement.decorators;
    case "class":
      return [...statement.decorators, ...statement.bases.map((base) => base.value)];
    case "assign":
      return present([statement.value, statement.annotation, ...statement.targets]);
    case "expression":
      return [statement.value];
    case "return":
    case "raise":
    case "assert":
    case "del":
      return statement.values;
    case "if":
      return statement.branches.map((branch) => branch.test);
    case "while":
      return [statement.test];
    case "for":
      return [statement.iterable, statement.target];
    case "try":
      return statement.handlers.flatMap((handler) => handler.types);
    case "with":
      return present(statement.items.flatMap((item) => [item.value, item.target]));
    case "match":
      return present([statement.subject, ...statement.cases.flatMap((one) => [...one.values, one.guard])]);
  }
}

/** The source of a statement's expressions, to search before parsing them. Null when they are already parsed. */
export function sourceTextOf(statement: Statement): string | null {
  return "text" in statement ? statement.text : null;
}

/** The blocks nested in a statement that share its scope, so not the body of a function or class. */
export function blocksOf(statement: Statement): readonly Statements[] {
  switch (statement.kind) {
    case "if":
      return [...statement.branches.map((branch) => branch.body), statement.otherwise];
    case "while":
    case "for":
      return [statement.body, statement.otherwise];
    case "try":
      return [statement.body, ...statement.handlers.map(({ body }) => body), statement.otherwise, statement.final];
    case "with":
      return [statement.body];
    case "match":
      return statement.cases.map((one) => one.body);
    default:
      return [];
  }
}

/** Every statement of one scope, in the order written. */
export function flatten(statements: Statements, into: Statement[] = []): Statement[] {
  for (const statement of statements) {
    into.push(statement);
    for (const block of blocksOf(statement)) flatten(block, into);
  }
  return into;
}

/** The direct children of an expression. */
export function childrenOf(expression: Expression): readonly Expression[] {
  switch (expression.kind) {
    case "name":
    case "string":
    case "constant":
      return [];
    case "attribute":
      return [expression.object];
    case "call":
      return [expression.callee, ...expression.arguments.map((argument) => argument.value)];
    case "subscript":
      return [expression.object, expression.index];
    case "template":
      return expression.parts;
    case "sequence":
      return expression.items;
    case "dict":
      return present(expression.entries.flatMap((entry) => [entry.key, entry.value]));
    case "starred":
    case "named":
      return [expression.value];
    case "operation":
      return expression.operands;
    case "conditional":
      return [expression.test, expression.value, expression.otherwise];
    case "lambda":
      return [...defaultsOf(expression.parameters), expression.body];
    case "comprehension":
      return [
        ...expression.loops.flatMap((loop) => [loop.iterable, loop.target, ...loop.conditions]),
        ...expression.elements,
      ];
  }
}

/** An expression and all of its subexpressions, outermost first. */
export function descendants(expression: Expression, into: Expression[] = []): Expression[] {
  into.push(expression);
  for (const child of childrenOf(expression)) descendants(child, into);
  return into;
}

function defaultsOf(parameters: readonly Parameter[]): Expression[] {
  return present(parameters.map((parameter) => parameter.default));
}

/** `a.b.c`, when the expression is nothing more than that. */
export function dottedName(expression: Expression): string | null {
  if (expression.kind === "name") return expression.name;
  if (expression.kind !== "attribute") return null;
  const object = dottedName(expression.object);
  return object === null ? null : `${object}.${expression.name}`;
}

/** The names that assigning to a target binds: `a, (b, *c), d.e` binds `a`, `b` and `c`. */
export function boundNames(target: Expression): string[] {
  if (target.kind === "name") return [target.name];
  if (target.kind === "starred") return boundNames(target.value);
  return target.kind === "sequence" ? target.items.flatMap(boundNames) : [];
}

/** `c` for `a.b.c` or `a().c`, and "" for what is neither a name nor an attribute. */
export function lastWord(expression: Expression): string {
  return expression.kind === "name" || expression.kind === "attribute" ? expression.name : "";
}

/** `a` for both `@a` and `@a(b)`. */
export function withoutArguments(decorator: Expression): Expression {
  return decorator.kind === "call" ? decorator.callee : decorator;
}

/** The last word of each decorator: `setter` for `@a.setter`. */
export function decoratorNames(decorators: readonly Expression[]): string[] {
  return decorators.map((decorator) => lastWord(withoutArguments(decorator)));
}

export function isDefinition(statement: Statement): statement is FunctionDefinition | ClassDefinition {
  return statement.kind === "def" || statement.kind === "class";
}
