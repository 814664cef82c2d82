import { append } from "../../model/group.js";
import { limit } from "../../model/limits.js";
import { memoize } from "../../model/memo.js";
import { lastName } from "../../python/syntax/imports.js";
import type { ClassDefinition, Expression, FunctionDefinition } from "../../python/syntax/tree.js";
import { decoratorNames, dottedName, flatten } from "../../python/syntax/walk.js";
import { instanceOf } from "./packages.js";
import { type Binding, isPlaceholder, latest, Scope } from "./scope.js";
import type { OwnClass, Reached, Value } from "./values.js";

interface Evaluator {
  valueOf(expression: Expression, site: { scope: Scope; line: number }): Value | null;
  annotated(annotation: Expression, site: { scope: Scope; line: number }): Value | null;
  attribute(object: Value | null, name: string): Value | null;
  bound(binding: Binding): Value | null;
}

type OwnFunction = Extract<Value, { kind: "own-function" }>;

const EMPTY_BASES = new Set(["object", "ABC", "Generic", "Protocol"]);
const ASSIGNS_ATTRIBUTE = /\.\w+(?::[^=\n]{1,200})? ?=[^=]| as \w+\./;

/** The repository's own classes and functions. */
export class OwnDefinitions {
  readonly #evaluator: Evaluator;
  readonly #scopes = new Map<ClassDefinition | FunctionDefinition, Scope>();
  readonly #attributes = new Map<ClassDefinition, Map<string, Binding[]>>();
  readonly #results = new Map<FunctionDefinition, Value | null>();

  constructor(evaluator: Evaluator) {
    this.#evaluator = evaluator;
  }

  classScope(node: ClassDefinition, outer: Scope): Scope {
    const owner: OwnClass = { kind: "own-class", node, scope: outer, as: "itself" };
    const scope =
      this.#scopes.get(node) ?? new Scope("class", outer.path, outer, owner).read(node.body.parse().statements);
    this.#scopes.set(node, scope);
    return scope;
  }

  functionScope(node: FunctionDefinition, outer: Scope): Scope {
    const known = this.#scopes.get(node);
    if (known) return known;
    const scope = new Scope("function", outer.path, outer);
    const decorators = decoratorNames(node.decorators);
    const receiver = outer.kind === "class" && !decorators.includes("staticmethod") ? outer.owner : null;
    for (const [index, { name, kind, annotation }] of (node.signature.parse()?.parameters ?? []).entries()) {
      const type = kind.startsWith("*") ? null : annotation;
      const as = decorators.includes("classmethod") ? "itself" : "instance";
      const binding: Binding =
        receiver && index === 0
          ? { kind: "known", value: { ...receiver, as }, scope, from: 0 }
          : { kind: "expression", value: null, annotation: type, scope: outer, from: node.line };
      append(scope.bindings, name, binding);
    }
    this.#scopes.set(node, scope);
    return scope.read(node.body.parse().statements);
  }

  /** What a module's functions assign to its names, by way of `global`. */
  readonly globalsSet = memoize((module: Scope): ReadonlyMap<string, Binding | undefined> => {
    const functions = [...module.bindings.values()].flat().flatMap((binding) => {
      const value = binding.kind === "known" ? binding.value : null;
      return value?.kind === "own-function" && value.node.body.text.includes("global ")
        ? this.functionScope(value.node, module)
        : [];
    });
    const assigned = functions.flatMap(({ outerNames, bindings }) =>
      [...outerNames].map((name) => [name, latest(bindings.get(name))] as const),
    );
    return new Map(assigned.filter(([, binding]) => binding && !isPlaceholder(binding)));
  });

  /** What a function gives: the type that it declares, or else its last `return`. */
  result({ node, scope }: OwnFunction): Value | null {
    const known = this.#results.get(node);
    if (known !== undefined) return known;
    this.#results.set(node, null);
    const declared = node.signature.parse()?.returns;
    const last = declared ? undefined : flatten(node.body.parse().statements).findLast(({ kind }) => kind === "return");
    const returned = last?.kind === "return" ? last.values[0] : undefined;
    const value = declared
      ? this.#evaluator.annotated(declared, { scope, line: node.line })
      : returned && this.#evaluator.valueOf(returned, { scope: this.functionScope(node, scope), line: returned.line });
    this.#results.set(node, value && value.kind !== "removed" ? value : null);
    return this.#results.get(node) ?? null;
  }

  member(type: OwnClass, name: string): Value | null {
    const { own, inherited, hasUnknownBase } = this.#ancestry(type);
    for (const ancestor of type.as === "super" ? own.slice(1) : own) {
      const scope = this.classScope(ancestor.node, ancestor.scope);
      const binding = latest(this.#instanceAttributes(ancestor).get(name)) ?? latest(scope.bindings.get(name));
      if (binding) return this.#throughProperty(this.#evaluator.bound(binding));
      if (name === "__init__" && ancestor.node.decorators.length > 0) return null;
    }
    if (hasUnknownBase === "first") return null;
    const [value = null] = inherited.flatMap((base) => {
      return this.#evaluator.attribute(type.as === "itself" ? base : instanceOf(base), name) ?? [];
    });
    const hasHook = own.some((one) => this.classScope(one.node, one.scope).bindings.has("__getattr__"));
    return value?.kind === "removed" && (hasUnknownBase || hasHook) ? null : value;
  }

  #throughProperty(value: Value | null): Value | null {
    const isProperty =
      value?.kind === "own-function" && decoratorNames(value.node.decorators).some((one) => one.endsWith("property"));
    return isProperty ? this.result(value) : value;
  }

  /** A base that we know nothing of may have any member, and overrides those of the bases after it. */
  #ancestry(type: OwnClass): { own: OwnClass[]; inherited: Reached[]; hasUnknownBase: false | "first" | "later" } {
    const own = [type];
    const inherited: Reached[] = [];
    let hasUnknownBase: false | "first" | "later" = false;
    for (const { node, scope } of own) {
      for (const { keyword, value } of node.bases) {
        const plain = value.kind === "subscript" ? value.object : value;
        if (keyword !== null || EMPTY_BASES.has(lastName(dottedName(plain) ?? ""))) continue;
        const base = this.#evaluator.valueOf(value, { scope, line: node.line });
        if (base?.kind === "reached") inherited.push(base);
        else if (base?.kind !== "own-class" || own.length >= limit("nestingDepth"))
          hasUnknownBase ||= inherited.length > 0 ? "later" : "first";
        else if (!own.some((one) => one.node === base.node)) own.push(base);
      }
    }
    return { own, inherited, hasUnknownBase };
  }

  /** What the methods of a class assign to `self`. */
  #instanceAttributes({ node, scope }: OwnClass): ReadonlyMap<string, readonly Binding[]> {
    const known = this.#attributes.get(node);
    if (known) return known;
    const attributes = new Map<string, Binding[]>();
    for (const method of flatten(node.body.parse().statements)) {
      if (method.kind !== "def" || !ASSIGNS_ATTRIBUTE.test(method.body.text)) continue;
      const prefix = `${method.signature.parse()?.parameters[0]?.name}.`;
      for (const [target, bindings] of this.functionScope(method, this.classScope(node, scope)).attributes) {
        if (target.startsWith(prefix))
          for (const binding of bindings) append(attributes, target.slice(prefix.length), binding);
      }
    }
    this.#attributes.set(node, attributes);
    return attributes;
  }
}
