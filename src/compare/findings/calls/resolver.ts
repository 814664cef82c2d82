import { limit } from "../../../model/limits.js";
import type { Argument, Call, Expression } from "../../../python/syntax/tree.js";
import { dottedName } from "../../../python/syntax/walk.js";
import { Answers } from "./answers.js";
import { canonical, libraryName } from "./apis.js";
import { importedBy, literal } from "./literals.js";
import type { Program } from "./program.js";
import { type Binding, bodyText, type Definition, isClass, lookUp, type Scope } from "./scope.js";
import { api, asLibrary, distinct, instancesOf, isBound, type Value, type Values } from "./values.js";

const MOST_ENTRIES = 200;

/** Follows names, imports, attributes and returns to what they may stand for. */
export class Resolver {
  readonly program: Program;
  readonly #answers: Answers<Value>;

  constructor(program: Program) {
    this.program = program;
    this.#answers = new Answers(program);
  }

  valuesOf(expression: Expression | null | undefined, scope: Scope): Values {
    if (!expression || expression.kind === "string" || expression.kind === "constant") return [];
    return this.#ask(scope, expression, () => this.#evaluate(expression, scope));
  }

  apisOf(expression: Expression, scope: Scope): string[] {
    return this.valuesOf(expression, scope).flatMap((value) => (value.kind === "api" ? value.name : []));
  }

  attribute(value: Value, name: string): Values {
    if (name === "__dict__") return [{ kind: "namespace", of: value }];
    switch (value.kind) {
      case "api":
        return api(`${value.name}.${name}`);
      case "module":
        return this.#moduleAttribute(value.name, name);
      case "definition":
      case "instance": {
        if (value.definition.node.kind !== "class") return name === "__call__" ? [value] : [];
        const members = this.#member(value.definition, name);
        return members.map((one) =>
          one.kind === "definition" ? { ...one, bound: isBound(one.definition, value) } : one,
        );
      }
      default:
        return [];
    }
  }

  basesOf({ node, parent }: Definition): Values {
    const bases = node.kind === "class" ? node.bases.filter(({ keyword }) => keyword === null) : [];
    return bases.flatMap(({ value }) => this.valuesOf(value.kind === "subscript" ? value.object : value, parent));
  }

  /** The body of a class's `__init__`, when its text names that attribute. */
  initializerSetting(owner: Definition, name: string): Scope | null {
    const binding = this.program.inside(owner).bindings.get("__init__")?.at(-1);
    const sets = binding?.kind === "definition" && bodyText(binding.definition).includes(`self.${name}`);
    return sets ? this.program.inside(binding.definition) : null;
  }

  #ask(scope: Scope, question: unknown, answer: () => Values): Values {
    return this.#answers.to(scope, question, () => distinct(answer()));
  }

  #evaluate(expression: Expression, scope: Scope): Values {
    const valuesOf = (inner: Expression) => this.valuesOf(inner, scope);
    switch (expression.kind) {
      case "name":
        return this.#name(scope, expression.name, expression.line);
      case "attribute": {
        const inherent = valuesOf(expression.object).flatMap((value) => this.attribute(value, expression.name));
        return [...inherent, ...this.#bound(scope, dottedName(expression) ?? "")];
      }
      case "call":
        return valuesOf(expression.callee).flatMap((callee) => this.#result(callee, expression, scope));
      case "subscript":
        return valuesOf(expression.object).flatMap((value) => this.#item(value, literal(expression.index, scope)));
      case "sequence":
      case "dict":
      case "comprehension":
        return [{ kind: "collection", expression, scope }];
      case "lambda": {
        const definition = scope.definitions.get(expression);
        return definition ? [{ kind: "definition", definition }] : [];
      }
      case "conditional":
        return [expression.value, expression.otherwise].flatMap(valuesOf);
      case "named":
        return valuesOf(expression.value);
      case "operation":
        return ["or", "and", "await"].includes(expression.operator) ? expression.operands.flatMap(valuesOf) : [];
      default:
        return [];
    }
  }

  #name(scope: Scope, name: string, line: number): Values {
    const { owners, mayBeBuiltin } = lookUp(scope, name, line);
    const bound = owners.flatMap((owner) => this.#bound(owner, name));
    if (!mayBeBuiltin) return bound;
    const starred = this.#starred(this.program.topLevel(scope.module), name);
    return [...bound, ...starred, ...(starred.some(({ kind }) => kind !== "api") ? [] : api(name))];
  }

  #bound(scope: Scope, name: string): Values {
    const bindings = scope.bindings.get(name);
    return bindings ? this.#ask(scope, name, () => bindings.flatMap((one) => this.#binding(one, scope))) : [];
  }

  #starred(scope: Scope, name: string): Values {
    if (scope.starImports.length === 0) return [];
    const modules = () => scope.starImports.slice(0, limit("nestingDepth")).map((module) => this.#import(module));
    return this.#ask(scope, `* ${name}`, () => {
      const values = modules().flatMap((module) => this.attribute(module, name));
      return values.toSorted((a, b) => Number(a.kind === "api") - Number(b.kind === "api"));
    });
  }

  #binding(binding: Binding, scope: Scope): Values {
    switch (binding.kind) {
      case "value":
        return this.valuesOf(binding.value, scope);
      case "item":
        return this.valuesOf(binding.value, scope).flatMap((value) => this.#item(value, null));
      case "import": {
        const module = this.#import(binding.module);
        return binding.name === null ? [module] : this.attribute(module, binding.name);
      }
      case "definition":
        return [{ kind: "definition", definition: binding.definition }, ...asLibrary(binding.definition)];
      case "parameter": {
        const { parent } = scope.definition ?? { parent: scope };
        const definition = binding.index === 0 && isClass(parent) ? parent.definition : null;
        if (definition) return [{ kind: binding.parameter.name === "cls" ? "definition" : "instance", definition }];
        return this.valuesOf(binding.parameter.default, parent);
      }
    }
  }

  /** The standard library comes first on `sys.path`, so a release cannot pass off `os` as its own. */
  #import(name: string): Value {
    const isOwn = this.program.importable.has(name) && !/^(os|subprocess|socket|urllib|ctypes|base64)\b/.test(name);
    return isOwn ? { kind: "module", name } : { kind: "api", name: canonical(libraryName(name) ?? name) };
  }

  #moduleAttribute(moduleName: string, name: string): Values {
    const dotted = `${moduleName}.${name}`;
    const submodule: Values = this.program.importable.has(dotted) ? [{ kind: "module", name: dotted }] : [];
    const module = this.program.moduleNamed(moduleName);
    if (!module) return submodule;
    const scope = this.program.topLevel(module);
    return [...submodule, ...(scope.bindings.has(name) ? this.#bound(scope, name) : this.#starred(scope, name))];
  }

  /** From the class's body, else from what its `__init__` sets, else from its bases. */
  #member(definition: Definition, name: string): Values {
    return this.#ask(this.program.inside(definition), `. ${name}`, () => {
      const body = this.program.inside(definition);
      const initializer = this.initializerSetting(definition, name);
      const set = initializer ? this.#bound(initializer, `self.${name}`) : [];
      if (set.length > 0 || body.bindings.has(name)) return [...this.#bound(body, name), ...set];
      return this.basesOf(definition).flatMap((base) => instancesOf(base).flatMap((one) => this.attribute(one, name)));
    });
  }

  #item(value: Value, key: string | null): Values {
    if (value.kind === "namespace") return key === null ? [] : this.attribute(value.of, key);
    if (value.kind === "api") {
      if (key === null) return [];
      return value.name === "sys.modules" ? [this.#import(key)] : value.name === "__builtins__" ? api(key) : [];
    }
    if (value.kind !== "collection") return [];
    const { expression, scope } = value;
    const resolve = (items: readonly Expression[]) => items.flatMap((item) => this.valuesOf(item, scope));
    if (expression.kind === "comprehension") return resolve(expression.elements);
    if (expression.kind === "sequence") return this.#ask(scope, expression.items, () => resolve(expression.items));
    const entries = expression.kind === "dict" ? expression.entries.slice(0, MOST_ENTRIES) : [];
    const matching = entries.filter((one) => key === null || one.key?.kind !== "string" || one.key.value === key);
    return resolve(matching.map((entry) => entry.value));
  }

  #result(callee: Value, call: Call, scope: Scope): Values {
    if (callee.kind === "api") return this.#reflect(callee.name, call.arguments, scope) ?? instancesOf(callee);
    if (callee.kind !== "definition") return [];
    if (callee.definition.node.kind === "class") return instancesOf(callee);
    const body = this.program.inside(callee.definition);
    return this.#ask(body, body.returns, () => body.returns.flatMap((value) => this.valuesOf(value, body)));
  }

  /** The calls that give a module, a function or a namespace by name. */
  #reflect(name: string, list: readonly Argument[], scope: Scope): Values | null {
    const [first, second] = list.map(({ value }) => value);
    switch (name) {
      case "getattr": {
        const attribute = literal(second, scope);
        return attribute === null ? [] : this.valuesOf(first, scope).flatMap((one) => this.attribute(one, attribute));
      }
      case "__import__":
      case "importlib.__import__":
      case "importlib.import_module":
      case "sys.modules.get": {
        const module = importedBy(name, list, scope);
        return module === null ? [] : [this.#import(module)];
      }
      case "functools.partial":
      case "staticmethod":
      case "contextlib.closing":
        return this.valuesOf(first, scope);
      case "vars":
      case "globals":
      case "locals": {
        const owners: Values = first ? this.valuesOf(first, scope) : [{ kind: "module", name: scope.module.name }];
        return owners.map((of) => ({ kind: "namespace", of }));
      }
      case "super": {
        const definition = scope.definition?.parent.definition;
        return definition ? this.basesOf(definition).flatMap(instancesOf) : [];
      }
      default:
        return null;
    }
  }
}
