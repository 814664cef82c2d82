import type { Expression, Statement } from "../../../python/syntax/tree.js";
import { dottedName } from "../../../python/syntax/walk.js";
import { assignedValue, prevailing, type Scope } from "./scope.js";

/** A module's `__all__`. */
export interface ExportList {
  readonly names: ReadonlySet<string>;
  /** False when it may hold more, since part of it is computed. */
  readonly exact: boolean;
}

const ALL = "__all__";
const ALTERATION = /__all__(?:\.append|\.extend|\.insert| \+=)/;
const COPIES = new Set(["list", "tuple", "sorted", "set"]);

/** `listOf` gives the `__all__` of another module. */
export function exportList(scope: Scope, listOf: (module: string) => ExportList | null): ExportList | null {
  if (!scope.bindings.has(ALL)) return null;
  const names = new Set<string>();
  const followed = new Set<string>();
  const pending = scope.statements.flatMap(additions);
  let exact = true;

  function addList(module: string | null): void {
    const list = module === null ? null : listOf(module);
    for (const name of list?.names ?? []) names.add(name);
    exact &&= list?.exact ?? false;
  }

  function addVariable(name: string): void {
    followed.add(name);
    const bindings = scope.bindings.get(name) ?? [];
    exact &&= bindings.length > 0 && (name === ALL || !scope.altered.has(name));
    for (const binding of bindings) {
      const value = assignedValue(binding);
      if (value) pending.push(value);
      else addList(binding.kind === "import" && binding.name === ALL ? binding.module : null);
    }
  }

  addVariable(ALL);
  for (const part of pending) {
    const inner = partsOf(part);
    if (inner) for (const one of inner) pending.push(one);
    else if (part.kind === "string") names.add(part.value);
    else if (part.kind === "attribute" && part.name === ALL) addList(moduleNamed(part.object, scope));
    else if (part.kind !== "name") exact = false;
    else if (!followed.has(part.name)) addVariable(part.name);
  }
  for (const statement of scope.statements) {
    for (const name of argumentsOf(statement, ["remove"])) if (name.kind === "string") names.delete(name.value);
  }
  const isAlteredByFunction = scope.statements.some((one) => one.kind === "def" && ALTERATION.test(one.body.text));
  return { names, exact: exact && !isAlteredByFunction };
}

function partsOf(expression: Expression): readonly Expression[] | null {
  if (expression.kind === "sequence") return expression.items;
  if (expression.kind === "starred") return [expression.value];
  if (expression.kind === "operation" && ["+", "|"].includes(expression.operator)) return expression.operands;
  if (expression.kind !== "call" || !COPIES.has(dottedName(expression.callee) ?? "")) return null;
  return expression.arguments.map((argument) => argument.value);
}

function additions(statement: Statement): readonly Expression[] {
  if (statement.kind !== "assign") return argumentsOf(statement, ["append", "extend", "insert"]);
  const adds = statement.operator === "+=" && statement.targets.some((target) => dottedName(target) === ALL);
  return adds && statement.value ? [statement.value] : [];
}

function argumentsOf(statement: Statement, methods: readonly string[]): Expression[] {
  if (statement.kind !== "expression" || !statement.text.startsWith(ALL) || statement.value.kind !== "call") return [];
  const callee = dottedName(statement.value.callee);
  const matches = methods.some((method) => callee === `${ALL}.${method}`);
  return matches ? statement.value.arguments.map((argument) => argument.value) : [];
}

function moduleNamed(expression: Expression, scope: Scope): string | null {
  const [first = "", ...rest] = dottedName(expression)?.split(".") ?? [];
  const binding = prevailing(scope.bindings.get(first));
  if (binding?.kind === "module") return [binding.module, ...rest].join(".");
  return binding?.kind === "import" ? [binding.module, binding.name, ...rest].join(".") : null;
}
