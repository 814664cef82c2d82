import { append } from "../../../model/group.js";
import type { Call, Expression, FromImport, Parameter, Statement, Statements } from "../../../python/syntax/tree.js";
import { blocksOf, boundNames, childrenOf, dottedName, expressionsOf } from "../../../python/syntax/walk.js";
import { truthAtImport } from "./guards.js";
import { absoluteName, type Binding, type Definition, type Module, type Scope } from "./scope.js";

/** Methods that put their arguments into their object. */
const ADDING_METHODS = new Set("add append extend insert setdefault update write writelines writestr".split(" "));

export function buildScope(
  module: Module,
  definition: Definition | null,
  parameters: readonly Parameter[],
  statements: Statements,
): Scope {
  const builder = new ScopeBuilder({
    module,
    definition,
    parameters,
    bindings: new Map(),
    additions: new Map(),
    imports: [],
    starImports: [],
    definitions: new Map(),
    sites: [],
    returns: [],
    startsThread: false,
  });
  return builder.build(statements);
}

class ScopeBuilder {
  readonly #scope: Scope;
  #dormant = false;
  #hasSubclassHook = false;

  constructor(scope: Scope) {
    this.#scope = scope;
  }

  build(statements: Statements): Scope {
    this.#scope.parameters.forEach((parameter, index) => {
      append(this.#scope.bindings, parameter.name, { kind: "parameter", line: 0, parameter, index });
    });
    this.#block(statements, false);
    return this.#scope;
  }

  #block(statements: Statements, dormant: boolean): void {
    for (const statement of statements) {
      this.#dormant = dormant;
      for (const expression of expressionsOf(statement)) this.#expression(expression);
      this.#statement(statement);
      if (statement.kind === "if") {
        let isSettled = dormant;
        for (const { test, body } of statement.branches) {
          const truth = truthAtImport(test, this.#scope);
          this.#block(body, isSettled || truth === false);
          isSettled ||= truth === true;
        }
        this.#block(statement.otherwise, isSettled);
      } else for (const block of blocksOf(statement)) this.#block(block, dormant);
    }
  }

  #statement(statement: Statement): void {
    const { line } = statement;
    switch (statement.kind) {
      case "import":
        for (const { name, alias } of statement.names) {
          const [top = name] = name.split(".", 1);
          this.#bind(alias ?? top, { kind: "import", line, module: alias ? name : top, name: null });
          this.#imports(name, line);
        }
        return;
      case "from":
        return this.#fromImport(statement);
      case "def":
      case "class":
        return this.#definition(statement);
      case "assign":
        for (const target of statement.targets) if (statement.value) this.#assign(target, statement.value);
        return;
      case "for":
        return this.#bindItems(statement.target, statement.iterable);
      case "with":
        for (const { value, target } of statement.items) {
          if (target) this.#assign(target, value);
          for (const name of ["__enter__", "__exit__"]) this.#imply({ kind: "attribute", line, object: value, name });
        }
        return;
      case "return":
        for (const value of statement.values) this.#scope.returns.push(value);
        return;
      default:
    }
  }

  #fromImport({ level, module: relative, names, line }: FromImport): void {
    const module = absoluteName(this.#scope.module, level, relative);
    this.#imports(module, line);
    for (const { name, alias } of names) {
      if (name === "*") this.#scope.starImports.push(module);
      else {
        this.#bind(alias ?? name, { kind: "import", line, module, name });
        this.#imports(`${module}.${name}`, line);
      }
    }
  }

  #imports(module: string, line: number): void {
    if (!this.#dormant) this.#scope.imports.push({ module, line });
  }

  #definition(node: Extract<Statement, { kind: "def" | "class" }>): void {
    const { line, name } = node;
    this.#bind(name, { kind: "definition", line, definition: this.#define(node) });
    for (const decorator of node.decorators) this.#imply(decorator, { kind: "name", line: line + 1, name });
    if (node.kind === "class") {
      for (const { keyword, value } of node.bases) {
        if (keyword === "metaclass") this.#imply(value);
        // Only when the hook is in sight, since looking for it means parsing every base.
        else if (this.#hasSubclassHook)
          this.#imply({ kind: "attribute", line, object: value, name: "__init_subclass__" });
      }
      this.#hasSubclassHook ||= node.body.text.includes("__init_subclass__");
      return;
    }
    // Defaults and annotations are evaluated with the `def`. Only a second bracket can be a call.
    const signature = /[\w)\]]\s?\(/.test(node.signature.text) ? node.signature.parse() : null;
    for (const parameter of signature?.parameters ?? []) {
      for (const part of [parameter.default, parameter.annotation]) if (part) this.#expression(part);
    }
    if (signature?.returns) this.#expression(signature.returns);
  }

  #define(node: Definition["node"]): Definition {
    const definition = { node, parent: this.#scope, dormant: this.#dormant };
    this.#scope.definitions.set(node, definition);
    return definition;
  }

  #expression(expression: Expression): void {
    switch (expression.kind) {
      case "lambda":
        this.#define(expression);
        for (const parameter of expression.parameters) if (parameter.default) this.#expression(parameter.default);
        return;
      case "named":
        this.#bind(expression.name, { kind: "value", line: expression.line, value: expression.value });
        break;
      case "comprehension":
        for (const { target, iterable } of expression.loops) this.#bindItems(target, iterable);
        break;
      case "operation":
        if (expression.operator === "yield") for (const value of expression.operands) this.#scope.returns.push(value);
        break;
      case "call":
        this.#call(expression);
        break;
      default:
    }
    for (const child of childrenOf(expression)) this.#expression(child);
  }

  #call(call: Call): void {
    this.#scope.sites.push({ call, scope: this.#scope, dormant: this.#dormant });
    const { callee } = call;
    if (callee.kind !== "attribute") return;
    this.#scope.startsThread ||= callee.name === "start" || callee.name === "run";
    const values = call.arguments.map(({ value }) => value);
    if (ADDING_METHODS.has(callee.name) || /^write_(bytes|text)$/.test(callee.name)) this.#addTo(callee.object, values);
    // `json.dump(data, file)` and `shutil.copyfileobj(source, file)`
    else if (/^(dump|copyfileobj)$/.test(callee.name) && values[1]) this.#addTo(values[1], values.slice(0, 1));
  }

  /** Writing to `open(path)`, or to a name bound to it, also fills what `path` stands for. */
  #addTo(target: Expression, values: readonly Expression[]): void {
    const name = dottedName(target);
    const bound = name === null ? undefined : this.#scope.bindings.get(name)?.at(-1);
    const opened = bound?.kind === "value" ? bound.value : target;
    const path = opened.kind === "call" ? opened.arguments[0]?.value : undefined;
    for (const each of [name, path && dottedName(path)]) {
      if (each) for (const value of values) append(this.#scope.additions, each, value);
    }
  }

  #imply(callee: Expression, argument?: Expression): void {
    const { line } = callee;
    const list = argument ? [{ line, keyword: null, unpack: null, value: argument }] : [];
    this.#call({ kind: "call", line, callee, arguments: list });
  }

  #assign(target: Expression, value: Expression): void {
    const name = dottedName(target);
    if (name !== null) this.#bind(name, { kind: "value", line: target.line, value });
    else if (target.kind === "subscript") this.#addTo(target.object, [value]);
    else if (target.kind === "sequence" && value.kind === "sequence" && target.items.length === value.items.length) {
      target.items.forEach((item, index) => this.#assign(item, value.items[index] ?? value));
    } else this.#bindItems(target, value);
  }

  #bindItems(target: Expression, value: Expression): void {
    for (const name of boundNames(target)) this.#bind(name, { kind: "item", line: target.line, value });
  }

  #bind(name: string, binding: Binding): void {
    append(this.#scope.bindings, name, binding);
  }
}
