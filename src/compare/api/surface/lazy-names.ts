// A module's `__getattr__` (PEP 562) serves names that no statement binds.
import type { Expression, FunctionDefinition, Statements } from "../../../python/syntax/tree.js";
import { descendants, dottedName, flatten } from "../../../python/syntax/walk.js";
import { assignedValue, prevailing, type Scope } from "./scope.js";

export interface LazyNames {
  /** Each with the strings listed beside it, of which one may name its module. */
  readonly listed: ReadonlyMap<string, readonly string[]>;
  /** It plainly serves no other name. */
  readonly closed: boolean;
}

const IDENTIFIER = /^[A-Za-z_]\w*$/;
const IMPORT_PATH = /^[\w.:]+$/;

export function lazyNames(scope: Scope): LazyNames | null {
  const hook = prevailing(scope.bindings.get("__getattr__"));
  if (hook?.kind === "def" && hook.standing !== "typing") {
    const served = servedNames(hook.node, scope);
    if (served) return { listed: served, closed: true };
    return { listed: tableEntries(tablesNamed(hook.node.body.text.match(/\w+/g) ?? [], scope)), closed: false };
  }
  const installer = scope.statements.findLast((one) => one.kind === "assign" && one.targets.some(installsHook));
  if (installer?.kind !== "assign" || !installer.value) {
    return hook && hook.standing !== "typing" ? { listed: new Map(), closed: false } : null;
  }
  const parts = descendants(installer.value);
  const names = parts.flatMap((part) => (part.kind === "name" ? part.name : []));
  return { listed: tableEntries([...parts, ...tablesNamed(names, scope)]), closed: false };
}

/** `__getattr__ = …`, or `sys.modules[__name__] = …`, which puts an object in the module's place. */
function installsHook(target: Expression): boolean {
  if (target.kind === "sequence") return target.items.some(installsHook);
  if (target.kind !== "subscript") return dottedName(target) === "__getattr__";
  return dottedName(target.object) === "sys.modules" && dottedName(target.index) === "__name__";
}

function tablesNamed(names: readonly string[], scope: Scope): Expression[] {
  return [...new Set(names)].flatMap((name) => assignedValue(prevailing(scope.bindings.get(name))) ?? []);
}

/** Reads both `{"module": ["name"]}` and `{"name": "module"}`. */
function tableEntries(tables: readonly Expression[]): Map<string, string[]> {
  const listed = new Map<string, string[]>();
  for (const { key, value } of tables.flatMap((table) => (table.kind === "dict" ? table.entries : []))) {
    if (key?.kind !== "string") continue;
    const strings = stringsIn(value);
    if (value.kind === "sequence" && value.type !== "tuple") {
      for (const name of strings) if (IDENTIFIER.test(name)) listed.set(name, [key.value]);
    } else if (IDENTIFIER.test(key.value) && strings.some((text) => IMPORT_PATH.test(text))) {
      listed.set(key.value, strings);
    }
  }
  return listed;
}

function stringsIn(expression: Expression): string[] {
  return descendants(expression).flatMap((part) => (part.kind === "string" ? part.value : []));
}

/** The names of a hook that returns only under tests such as `name == "a"` and `name in {"b", "c"}`. */
function servedNames(hook: FunctionDefinition, scope: Scope): Map<string, string[]> | null {
  const parameter = hook.signature.parse()?.parameters[0]?.name;
  const { statements, problem } = hook.body.parse();
  if (!parameter || problem || hook.decorators.length > 0 || statements.at(-1) === undefined) return null;
  const served = new Map<string, string[]>();
  for (const statement of statements) {
    if (statement.kind === "assign" && statement.targets.some((target) => dottedName(target) === parameter))
      return null;
    if (!returns([statement])) continue;
    if (statement.kind !== "if" || returns(statement.otherwise)) return null;
    for (const { test } of statement.branches.filter(({ body }) => returns(body))) {
      const names = namesTested(test, parameter, scope);
      if (!names) return null;
      for (const [name, hints] of names) served.set(name, hints);
    }
  }
  return flatten(statements).some((statement) => statement.kind === "raise") ? served : null;
}

function returns(statements: Statements): boolean {
  return flatten(statements).some((statement) => statement.kind === "return");
}

function namesTested(test: Expression, parameter: string, scope: Scope): [string, string[]][] | null {
  if (test.kind !== "operation") return null;
  if (test.operator === "or") {
    const alternatives = test.operands.map((operand) => namesTested(operand, parameter, scope));
    return alternatives.every((names) => names !== null) ? alternatives.flat() : null;
  }
  const [left, right] = test.operands;
  if (!left || !right || dottedName(left) !== parameter) return null;
  if (test.operator === "==") return right.kind === "string" ? [[right.value, []]] : null;
  const table = right.kind === "name" ? constantTable(right.name, scope) : right;
  if (test.operator !== "in" || (table?.kind !== "sequence" && table?.kind !== "dict")) return null;
  const entries = table.kind === "dict" ? table.entries : table.items.map((key) => ({ key, value: null }));
  const names = entries.flatMap(({ key, value }): [string, string[]][] => {
    return key?.kind === "string" ? [[key.value, value ? stringsIn(value) : []]] : [];
  });
  return names.length > 0 && names.length === entries.length ? names : null;
}

/** The value of a name that is bound once, and that no statement of the module adds to. */
function constantTable(name: string, scope: Scope): Expression | null {
  const [binding, ...others] = scope.bindings.get(name) ?? [];
  return others.length === 0 && !scope.altered.has(name) ? assignedValue(binding) : null;
}
