import type { Impact } from "../../model/api.js";
import { both, type Likelihood, likelihoodOf, opposite } from "../../python/syntax/conditions.js";
import type {
  Block,
  Call,
  Expression,
  FromImport,
  FunctionDefinition,
  If,
  Import,
  Problem,
  Statement,
  Statements,
  Try,
} from "../../python/syntax/tree.js";
import { blocksOf, boundNames, childrenOf, expressionsOf } from "../../python/syntax/walk.js";
import { wordsOf } from "../import-words.js";
import { completed, passedBy } from "./arguments.js";
import { callBreaks } from "./calls.js";
import {
  absorb,
  type Failure,
  type Guard,
  isFallback,
  isUnreached,
  recoveredBy,
  suppressedBy,
  unreached,
} from "./guards.js";
import type { Packages } from "./packages.js";
import type { Resolver, Site } from "./resolver.js";
import type { Scope } from "./scope.js";
import { PROBE, type Value } from "./values.js";

interface Observer {
  use(packageIndex: number, impact: Impact): void;
  imports(module: string): void;
  /** The repository puts a removed name back. */
  restores(name: string): void;
  problem(problem: Problem, path: string): void;
}

/** Walks the repository's code, and reports each unguarded use of something that broke. */
export class Search {
  readonly #packages: Packages;
  readonly #resolver: Resolver;
  readonly #observer: Observer;

  constructor(packages: Packages, resolver: Resolver, observer: Observer) {
    this.#packages = packages;
    this.#resolver = resolver;
    this.#observer = observer;
  }

  block({ statements, problem }: Block, scope: Scope, guard: Guard | null = null): void {
    if (problem) this.#observer.problem(problem, scope.path);
    this.#statements(statements, scope, guard);
  }

  #statements(statements: Statements, scope: Scope, outer: Guard | null): void {
    let guard = outer;
    for (const statement of statements) {
      const site = { scope, line: statement.line };
      this.#statement(statement, site, guard);
      // What follows a caught failure does not run, and what follows `if <old release>: return` knows its release.
      const leavesEarly =
        statement.kind === "if" &&
        statement.branches.some(({ test, body }) => {
          return body.at(-1)?.kind === "return" && this.#isProbe(test, site);
        });
      if (guard === outer && (leavesEarly || outer?.tripped)) guard = unreached(outer);
    }
  }

  #statement(statement: Statement, site: Site, guard: Guard | null): void {
    const { scope } = site;
    if (statement.kind === "if") return this.#branches(statement, site, guard);
    if (statement.kind === "import" || statement.kind === "from") return this.#import(statement, site, guard);
    const stored = new Set(statement.kind === "assign" && statement.operator === "=" ? statement.targets : []);
    for (const expression of expressionsOf(statement)) {
      if (stored.has(expression)) this.#store(expression, site, guard);
      else this.#expression(expression, site, guard);
    }
    if (statement.kind === "def") return this.#function(statement, site, guard);
    if (statement.kind === "try") return this.#try(statement, site, guard);
    if (statement.kind === "class") {
      return this.block(statement.body.parse(), this.#resolver.own.classScope(statement, scope), guard);
    }
    const failures =
      statement.kind === "with" ? statement.items.flatMap((item) => suppressedBy(item, scope.kind === "module")) : [];
    const inner = failures.length > 0 ? { failures, outer: guard, tripped: false } : guard;
    for (const block of blocksOf(statement)) this.#statements(block, scope, inner);
  }

  #branches({ branches, otherwise }: If, site: Site, outer: Guard | null): void {
    let guard = outer;
    let reached: Likelihood = "always";
    for (const { test, body } of branches) {
      this.#expression(test, site, guard);
      const later = this.#laterReleases(test, site);
      const probed = guard === outer && this.#isProbe(test, site) ? unreached(outer) : guard;
      const holds = likelihoodOf(test);
      const inBody = later === "pass" ? guard : probed;
      this.#statements(body, site.scope, both(reached, holds) === "never" ? unreached(outer) : inBody);
      if (later !== "fail") guard = probed;
      reached = both(reached, opposite(holds));
    }
    this.#statements(otherwise, site.scope, reached === "never" ? unreached(outer) : guard);
  }

  #try({ body, handlers, otherwise, final }: Try, { scope }: Site, outer: Guard | null): void {
    const failures = handlers.flatMap((handler) => recoveredBy(handler, scope.kind === "module"));
    const guard: Guard = { failures, outer, tripped: false };
    this.#statements(body, scope, guard);
    const onlyImports = body.every(({ kind }) => kind === "import" || kind === "from");
    for (const handler of handlers) {
      const isIdle = !guard.tripped && (onlyImports || isFallback(handler));
      this.#statements(handler.body, scope, isIdle ? unreached(outer) : outer);
    }
    this.#statements(otherwise, scope, guard.tripped ? unreached(outer) : outer);
    this.#statements(final, scope, outer);
  }

  #function(node: FunctionDefinition, site: Site, guard: Guard | null): void {
    if (this.#mayMatter(node.signature.text, site.scope)) {
      const signature = node.signature.parse();
      if (!signature) this.#observer.problem("syntax", site.scope.path);
      const parts = signature?.parameters.flatMap((parameter) => [parameter.annotation, parameter.default]) ?? [];
      for (const part of [...parts, signature?.returns]) if (part) this.#expression(part, site, guard);
    }
    if (!this.#mayMatter(node.body.text, site.scope)) return;
    // The body runs later, outside any `try` around the definition.
    this.block(
      node.body.parse(),
      this.#resolver.own.functionScope(node, site.scope),
      isUnreached(guard) ? unreached(null) : null,
    );
  }

  #mayMatter(text: string, scope: Scope): boolean {
    const words = [...new Set(wordsOf(text))];
    if (words.some((word) => word === "import" || this.#packages.triggers.has(word))) return true;
    return words.some((word) => this.#callee(this.#resolver.named(word, { scope, line: Infinity }))?.call);
  }

  #import(statement: Import | FromImport, { scope }: Site, guard: Guard | null): void {
    const found = (module: Value | null, line: number) => {
      this.#reportRemoval(module, "ModuleNotFoundError", scope, line, guard);
      if (module?.kind === "module" || module?.kind === "removed") this.#observer.imports(module.name);
    };
    if (statement.kind === "import") {
      for (const { name, line } of statement.names) found(this.#resolver.importedModule(name, scope.path), line);
      return;
    }
    const origin = this.#resolver.origin(statement, scope.path);
    found(origin, statement.line);
    for (const { name, line } of origin?.kind === "module" ? statement.names : []) {
      this.#reportRemoval(this.#resolver.attribute(origin, name), "ImportError", scope, line, guard);
    }
  }

  /** Setting a removed attribute of an instance now does nothing. Setting one of a module or class puts it back. */
  #store(target: Expression, site: Site, guard: Guard | null): void {
    if (target.kind === "name") return;
    if (target.kind === "sequence") return target.items.forEach((item) => this.#store(item, site, guard));
    if (target.kind !== "attribute") return this.#expression(target, site, guard);
    this.#expression(target.object, site, guard);
    const object = this.#resolver.valueOf(target.object, site);
    if (object?.kind !== "reached" && object?.kind !== "module") return;
    const member = this.#resolver.attribute(object, target.name);
    if (object.kind === "reached" && object.as === "instance")
      this.#reportRemoval(member, "AttributeError", site.scope, target.line, guard);
    else if (member?.kind === "removed") this.#observer.restores(member.name);
  }

  #expression(expression: Expression, outerSite: Site, outer: Guard | null): void {
    if (expression.kind === "name" || expression.kind === "attribute") {
      const failure = expression.kind === "name" ? "NameError" : "AttributeError";
      this.#reportRemoval(
        this.#resolver.valueOf(expression, outerSite),
        failure,
        outerSite.scope,
        expression.line,
        outer,
      );
    }
    if (expression.kind === "call") this.#call(expression, outerSite, outer);

    const hidden = namesBoundBy(expression);
    const site = hidden.length > 0 ? { ...outerSite, scope: outerSite.scope.hiding(hidden) } : outerSite;
    const isChoice =
      expression.kind === "conditional" ||
      (expression.kind === "operation" && ["and", "or"].includes(expression.operator));
    let guard = outer;
    for (const child of childrenOf(expression)) {
      this.#expression(child, site, guard);
      if (isChoice && guard === outer && this.#isProbe(child, site)) guard = unreached(outer);
    }
  }

  #call(written: Call, site: Site, guard: Guard | null): void {
    const call = completed(written);
    const callee = this.#callee(this.#resolver.valueOf(call.callee, site));
    if (!callee?.call) return;
    for (const { kind, parameter, line } of callBreaks(passedBy(call, Number(callee.unbound), site), callee.call)) {
      if (absorb(guard, "TypeError")) return;
      this.#observer.use(callee.package, { name: callee.name, kind, parameter, file: site.scope.path, line });
    }
  }

  /** The function or constructor of an updated package that calling a value runs. */
  #callee(value: Value | null) {
    if (value?.kind !== "own-class" && value?.kind !== "reached") return null;
    if (value.kind === "reached" && value.as !== "instance") return value;
    const method = this.#resolver.attribute(value, value.as === "itself" ? "__init__" : "__call__");
    return method?.kind === "reached" ? { ...method, unbound: false } : null;
  }

  #isProbe(test: Expression, site: Site): boolean {
    return this.#resolver.valueOf(test, site) === PROBE;
  }

  /**
   * How a test such as `version >= 2` goes for later releases. What their branch uses must once have worked there, so
   * the release that breaks it takes that branch too, whatever the number.
   */
  #laterReleases(test: Expression, site: Site): "pass" | "fail" | null {
    if (test.kind !== "operation" || !/^[<>]=?$/.test(test.operator)) return null;
    const [onLeft, onRight] = test.operands.map((operand) => this.#isProbe(operand, site));
    if (onLeft === onRight) return null;
    return test.operator.startsWith(">") === onLeft ? "pass" : "fail";
  }

  #reportRemoval(value: Value | null, failure: Failure, scope: Scope, line: number, guard: Guard | null): void {
    if (value?.kind !== "removed" || absorb(guard, failure)) return;
    this.#observer.use(value.package, { name: value.name, kind: "removed", file: scope.path, line });
  }
}

function namesBoundBy(expression: Expression): string[] {
  if (expression.kind === "lambda") return expression.parameters.map(({ name }) => name);
  return expression.kind === "comprehension" ? expression.loops.flatMap(({ target }) => boundNames(target)) : [];
}
