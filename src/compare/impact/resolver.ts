import { limit } from "../../model/limits.js";
import { firstName, lastName } from "../../python/syntax/imports.js";
import type { Call, Expression, FromImport } from "../../python/syntax/tree.js";
import { childrenOf, dottedName } from "../../python/syntax/walk.js";
import { memoizeRecursive } from "../recursion.js";
import { OwnDefinitions } from "./own-definitions.js";
import { instanceOf, type Packages } from "./packages.js";
import { join, type Repository } from "./repository.js";
import { type Binding, isPlaceholder, latest, type Scope } from "./scope.js";
import { PROBE, type Value } from "./values.js";

/** Where an expression is read: its scope, and the first line of its statement. */
export interface Site {
  readonly scope: Scope;
  readonly line: number;
}

/** Types that stand for their first argument. */
const WRAPPING_TYPES = new Set(["Optional", "Annotated", "Final", "ClassVar", "Union"]);
/** Functions that ask which release is installed, given its name. */
const VERSION_QUERIES = new Set(["version", "get_distribution", "find_spec"]);

/** Tells what the repository's expressions stand for. */
export class Resolver {
  readonly own = new OwnDefinitions(this);
  readonly #packages: Packages;
  readonly #repository: Repository;
  readonly #values = new Map<Expression, Value | null>();
  #depth = 0;

  constructor(packages: Packages, repository: Repository) {
    this.#packages = packages;
    this.#repository = repository;
  }

  valueOf(expression: Expression, site: Site): Value | null {
    const known = this.#values.get(expression);
    if (known !== undefined || this.#depth >= limit("nestingDepth")) return known ?? null;
    this.#depth++;
    const value = this.#evaluate(expression, site);
    this.#depth--;
    this.#values.set(expression, value);
    return value;
  }

  /** A name that was gone where it was imported or assigned is not used a second time. */
  readonly bound: (binding: Binding) => Value | null = memoizeRecursive(
    (binding) => {
      const value = this.#resolve(binding);
      return value?.kind === "removed" ? null : value;
    },
    () => null,
  );

  named(name: string, { scope, line }: Site): Value | null {
    const binding = scope.lookUp(name, line);
    const module = this.#repository.module(scope.path).scope;
    if (!binding) return this.#starred(module, name);
    const isSetLater = binding.scope === module && isPlaceholder(binding);
    return this.bound(isSetLater ? (this.own.globalsSet(module).get(name) ?? binding) : binding);
  }

  importedModule(module: string, importer: string): Value | null {
    const stem = this.#repository.absoluteStem(module, importer);
    if (stem !== null) return { kind: "own-module", stem };
    return this.#packages.roots.has(firstName(module)) ? this.#packages.module(module) : null;
  }

  origin(statement: FromImport, importer: string): Value | null {
    if (statement.level === 0) return this.importedModule(statement.module, importer);
    return { kind: "own-module", stem: this.#repository.relativeStem(statement, importer) };
  }

  attribute(object: Value | null, name: string): Value | null {
    switch (object?.kind) {
      case "module":
        return this.#packages.moduleMember(object.name, name);
      case "reached":
        return this.#packages.member(object, name);
      case "own-class":
        return this.own.member(object, name);
      case "own-module":
        return this.#ownModuleMember(object.stem, name);
      case "probe":
        return PROBE;
      default:
        return null;
    }
  }

  /** The instance that an annotation describes. */
  annotated(annotation: Expression, site: Site): Value | null {
    if (annotation.kind === "operation" && annotation.operator === "|")
      return this.#soleType(annotation.operands, site);
    if (annotation.kind === "subscript" && WRAPPING_TYPES.has(lastName(dottedName(annotation.object) ?? ""))) {
      const items = annotation.index.kind === "sequence" ? annotation.index.items : [annotation.index];
      return this.#soleType(dottedName(annotation.object)?.endsWith("Union") ? items : items.slice(0, 1), site);
    }
    if (annotation.kind !== "string") return instantiate(this.valueOf(annotation, site));
    const [first = "", ...rest] = annotation.value.replace(/ \| None$/, "").split(".", limit("nestingDepth"));
    const start = this.named(first, { ...site, line: Infinity });
    return instantiate(rest.reduce((object, name) => this.attribute(object, name), start));
  }

  #soleType(types: readonly Expression[], site: Site): Value | null {
    const [sole, ...others] = types.filter(({ kind }) => kind !== "constant");
    return sole && others.length === 0 ? this.annotated(sole, site) : null;
  }

  #resolve(binding: Binding): Value | null {
    const { scope } = binding;
    if (binding.kind === "known") return binding.value;
    if (binding.kind === "import") return this.importedModule(binding.module, scope.path);
    if (binding.kind === "from") return this.attribute(this.origin(binding.statement, scope.path), binding.name);
    const site = { scope, line: binding.from - 1 };
    const value = binding.value && this.valueOf(binding.value, site);
    return value ?? (binding.annotation && this.annotated(binding.annotation, site));
  }

  #evaluate(expression: Expression, site: Site): Value | null {
    switch (expression.kind) {
      case "name":
        return this.named(expression.name, site);
      case "attribute": {
        const assigned = latest(site.scope.attributes.get(dottedName(expression) ?? ""), site.line);
        return assigned ? this.bound(assigned) : this.attribute(this.valueOf(expression.object, site), expression.name);
      }
      case "call":
        return this.#result(expression, site);
      case "named":
        return this.valueOf(expression.value, site);
      case "subscript": {
        const object = this.valueOf(expression.object, site);
        return object === PROBE || instantiate(object) ? object : null;
      }
      case "conditional":
        return this.#either([expression.value, expression.otherwise], site);
      case "operation":
        if (expression.operator === "await") return this.#either(expression.operands, site);
        return (
          this.#probing(expression, site) ??
          (expression.operator === "or" ? this.#either(expression.operands, site) : null)
        );
      case "comprehension":
        return this.#either(
          expression.loops.slice(0, 1).map(({ iterable }) => iterable),
          site,
        ) === PROBE
          ? PROBE
          : null;
      default:
        return null;
    }
  }

  /** `client or Client()` is taken for a `Client`. */
  #either(options: readonly Expression[], site: Site): Value | null {
    return (
      options.map((option) => this.valueOf(option, site)).find((value) => value && value.kind !== "removed") ?? null
    );
  }

  #probing(expression: Expression, site: Site): Value | null {
    return childrenOf(expression).some((child) => this.valueOf(child, site) === PROBE) ? PROBE : null;
  }

  #result(call: Call, site: Site): Value | null {
    const name = lastName(dottedName(call.callee) ?? "");
    const first = call.arguments[0]?.value;
    if (name === "super" && site.scope.owner) return { ...site.scope.owner, as: "super" };
    if (name === "cast" && first) return this.annotated(first, site);
    if (VERSION_QUERIES.has(name) && first?.kind === "string") return PROBE;
    if (["hasattr", "getattr", "signature"].includes(name) && first && this.valueOf(first, site)) return PROBE;
    const callee = this.valueOf(call.callee, site);
    if (callee?.kind === "own-function") return this.own.result(callee) ?? this.#probing(call, site);
    return instantiate(callee) ?? this.#probing(call, site);
  }

  #ownModuleMember(stem: string, name: string): Value | null {
    const scope = this.#repository.scopeOf(stem);
    const binding = latest(scope?.bindings.get(name));
    const value = binding ? this.bound(binding) : scope && this.#starred(scope, name);
    if (value) return value.kind === "removed" ? null : value;
    return this.#repository.has(join(stem, name)) ? { kind: "own-module", stem: join(stem, name) } : null;
  }

  /** What a module's star imports make of a name. Each module is asked once, however the imports loop. */
  #starred(module: Scope, name: string): Value | null {
    const modules = new Set([module]);
    for (const scope of modules) {
      const binding = scope === module ? undefined : latest(scope.bindings.get(name));
      if (binding) return this.bound(binding);
      for (const origin of scope.stars.map((star) => this.origin(star, scope.path)).reverse()) {
        const value = origin?.kind === "module" ? this.#packages.starMember(origin.name, name) : null;
        if (value) return value;
        const inner = origin?.kind === "own-module" ? this.#repository.scopeOf(origin.stem) : null;
        if (inner) modules.add(inner);
      }
    }
    return null;
  }
}

function instantiate(type: Value | null): Value | null {
  if (type?.kind === "own-class") return type.as === "itself" ? { ...type, as: "instance" } : null;
  return type?.kind === "reached" && type.as === "itself" && type.object.kind === "class" ? instanceOf(type) : null;
}
