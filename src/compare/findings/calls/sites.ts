// Lists the explicit and implied calls of one scope, its imports, and the values that it adds to objects in place.
import { append } from "../../../model/group.js";
import type { Frame, Place } from "../../../python/semantic/frame.js";
import type { Model } from "../../../python/semantic/model.js";
import { expressionsIn, type Step } from "../../../python/semantic/scope.js";
import { importedModule } from "../../../python/syntax/imports.js";
import type { Call, ClassDefinition, Expression, FunctionDefinition } from "../../../python/syntax/tree.js";
import { dottedName, lastWord } from "../../../python/syntax/walk.js";
import { isDormant } from "./guards.js";
import { assignedValue, type Definition, type ScannedModule, type Scope } from "./scope.js";

/** Methods that put their arguments into their object. */
const ADDING_METHOD = /^(?:add|append|extend|insert|setdefault|update|write(?:lines|str|_bytes|_text)?)$/;

export function listSites(module: ScannedModule, definition: Definition | null, frame: Frame, model: Model): Scope {
  const lists = { places: new Map(), additions: new Map(), imports: [], definitions: new Map(), sites: [] };
  const scope: Scope = { module, definition, frame, model, ...lists, startsThread: false };
  const lister = new SiteLister(scope);
  for (const step of frame.scope.steps) lister.step(step);
  return scope;
}

class SiteLister {
  readonly #scope: Scope;
  #dormant = false;
  #hasSubclassHook = false;

  constructor(scope: Scope) {
    this.#scope = scope;
  }

  step(step: Step): void {
    const { statement, at } = step;
    const { line } = statement;
    const place = { frame: this.#scope.frame, at };
    this.#dormant = isDormant(at.arm, this.#scope);
    const expressions = expressionsIn(step);
    for (const expression of expressions) this.#expression(expression, place);
    switch (statement.kind) {
      case "import":
        for (const { name } of statement.names) this.#addImport(name, line);
        return;
      case "from": {
        const module = importedModule(statement, this.#scope.module);
        this.#addImport(module, line);
        for (const { name } of statement.names) this.#addImport(`${module}.${name}`, line);
        return;
      }
      case "def":
      case "class":
        return this.#definition(statement, place);
      case "assign":
        for (const target of statement.targets) {
          if (target.kind === "subscript" && statement.value) this.#addTo(target.object, [statement.value], place);
        }
        return;
      case "with":
        for (const object of expressions) {
          for (const name of ["__enter__", "__exit__"])
            this.#addImpliedCall({ kind: "attribute", line, object, name }, place);
        }
        return;
      default:
    }
  }

  #addImport(module: string, line: number): void {
    if (!this.#dormant) this.#scope.imports.push({ module, line });
  }

  #definition(node: FunctionDefinition | ClassDefinition, place: Place): void {
    const { line, name } = node;
    this.#define(node, place);
    for (const decorator of node.decorators) this.#addImpliedCall(decorator, place, { kind: "name", line, name });
    if (node.kind === "class") {
      for (const { keyword, value: object } of node.bases) {
        if (keyword === "metaclass") this.#addImpliedCall(object, place);
        // The hook must be defined earlier in this scope, since searching elsewhere means parsing every base.
        else if (this.#hasSubclassHook)
          this.#addImpliedCall({ kind: "attribute", line, object, name: "__init_subclass__" }, place);
      }
      this.#hasSubclassHook ||= node.body.text.includes("__init_subclass__");
      return;
    }
    // Defaults and annotations are evaluated with the `def`. They can hold a call only if there is a second `(`.
    const signature = /[\w)\]]\s?\(/.test(node.signature.text) ? node.signature.parse() : null;
    const parts = signature?.parameters.flatMap((parameter) => [parameter.default, parameter.annotation]) ?? [];
    for (const part of [...parts, signature?.returns]) if (part) this.#expression(part, place);
  }

  #define(node: Definition["node"], place: Place): void {
    this.#scope.definitions.set(node, { node, place, parent: this.#scope, dormant: this.#dormant });
  }

  #expression(expression: Expression, place: Place): void {
    this.#scope.places.set(expression, place);
    if (expression.kind === "lambda") this.#define(expression, place);
    if (expression.kind === "call") this.#call(expression, place);
    // `cdll["name"]` loads that library.
    if (expression.kind === "subscript" && lastWord(expression.object).endsWith("dll")) {
      const { line, object, index } = expression;
      this.#addImpliedCall({ kind: "attribute", line, object, name: "LoadLibrary" }, place, index);
    }
    for (const [child, inner] of this.#scope.model.expressions.children(expression, place))
      this.#expression(child, inner);
  }

  #call(call: Call, place: Place): void {
    this.#scope.sites.push({ call, scope: this.#scope, dormant: this.#dormant });
    const { callee } = call;
    if (callee.kind !== "attribute") return;
    this.#scope.startsThread ||= callee.name === "start" || callee.name === "run";
    const values = call.arguments.map(({ value }) => value);
    if (ADDING_METHOD.test(callee.name)) this.#addTo(callee.object, values, place);
    // `json.dump(data, file)` and `shutil.copyfileobj(source, file)`
    else if (/^(dump|copyfileobj)$/.test(callee.name) && values[1]) this.#addTo(values[1], values.slice(0, 1), place);
  }

  /** Data written to `open(path)`, or to a name bound to it, is also recorded as added to `path`. */
  #addTo(target: Expression, values: readonly Expression[], { frame, at }: Place): void {
    const name = dottedName(target);
    const bound = frame.scope.bindings.get(name ?? "")?.findLast((binding) => binding.at.order <= at.order);
    const opened = (bound && assignedValue(bound)) ?? target;
    const path = opened.kind === "call" ? opened.arguments[0]?.value : undefined;
    for (const each of [name, path && dottedName(path)]) {
      if (each) for (const value of values) append(this.#scope.additions, each, value);
    }
  }

  #addImpliedCall(callee: Expression, place: Place, argument?: Expression): void {
    const { line } = callee;
    this.#scope.places.set(callee, place);
    const list = argument ? [{ line, keyword: null, unpack: null, value: argument }] : [];
    this.#call({ kind: "call", line, callee, arguments: list }, place);
  }
}
