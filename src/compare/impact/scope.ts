import { append } from "../../model/group.js";
import { firstName } from "../../python/syntax/imports.js";
import type { Expression, FromImport, Statement, Statements } from "../../python/syntax/tree.js";
import { blocksOf, boundNames, descendants, dottedName, expressionsOf } from "../../python/syntax/walk.js";
import type { OwnClass, Value } from "./values.js";

type Origin =
  | { readonly kind: "import"; readonly module: string }
  | { readonly kind: "from"; readonly statement: FromImport; readonly name: string }
  | { readonly kind: "expression"; readonly value: Expression | null; readonly annotation: Expression | null }
  | { readonly kind: "known"; readonly value: Value | null };

export type Binding = Origin & {
  /** Where its expressions are read. */
  readonly scope: Scope;
  /** The first line that sees it. */
  readonly from: number;
  /** It stands in an `except` clause. */
  readonly isFallback?: boolean;
};

const UNKNOWN = { kind: "known", value: null } as const;

/** The names of a module, class body, function or comprehension of the repository. */
export class Scope {
  readonly kind: "module" | "class" | "function";
  readonly path: string;
  readonly parent: Scope | null;
  /** The class whose method this is, or lies in. */
  readonly owner: OwnClass | null;
  readonly bindings = new Map<string, Binding[]>();
  /** Assignments such as `self.a = b`, by the dotted name of their target. */
  readonly attributes = new Map<string, Binding[]>();
  readonly stars: FromImport[] = [];
  /** Names of mappings that may lose a key, by `pop` or `del`. */
  readonly shrunk = new Set<string | null>();
  /** Names that are declared `global` or `nonlocal`. */
  readonly outerNames = new Set<string>();

  constructor(kind: Scope["kind"], path: string, parent: Scope | null = null, owner = parent?.owner ?? null) {
    this.kind = kind;
    this.path = path;
    this.parent = parent;
    this.owner = owner;
  }

  /** A scope inside this one, in which the names stand for nothing known. */
  hiding(names: readonly string[]): Scope {
    const inner = new Scope("function", this.path, this);
    for (const name of names) append(inner.bindings, name, { ...UNKNOWN, scope: inner, from: 0 });
    return inner;
  }

  /** The binding that a name has on a line of this scope, by Python's rules. Branches are taken as if all ran. */
  lookUp(name: string, line: number): Binding | undefined {
    const own = this.bindings.get(name);
    const visible = latest(own, line);
    if (visible) return visible;
    if (own && this.kind === "function" && !this.outerNames.has(name)) return { ...UNKNOWN, scope: this, from: 0 };
    let outer = this.parent;
    while (outer?.kind === "class") outer = outer.parent;
    // A function runs later, when the scopes around it have bound all their names.
    return outer?.lookUp(name, this.kind === "function" ? Infinity : line);
  }

  read(statements: Statements, isFallback = false): this {
    for (const statement of statements) {
      const bind = (name: string, origin: Origin, from = statement.line) => {
        append(name.includes(".") ? this.attributes : this.bindings, name, {
          ...origin,
          scope: this,
          from,
          isFallback,
        });
      };
      this.#bindNames(statement, bind);
      for (const part of expressionsOf(statement).flatMap((expression) => descendants(expression))) {
        if (part.kind === "attribute" && part.name === "pop") this.shrunk.add(dottedName(part.object));
        if (part.kind === "subscript" && statement.kind === "del") this.shrunk.add(dottedName(part.object));
        if (part.kind === "named")
          bind(part.name, { kind: "expression", value: part.value, annotation: null }, part.line + 1);
      }
      const handlers = new Set(statement.kind === "try" ? statement.handlers.map(({ body }) => body) : []);
      for (const block of blocksOf(statement)) this.read(block, isFallback || handlers.has(block));
    }
    return this;
  }

  #bindNames(statement: Statement, bind: (name: string, origin: Origin, from?: number) => void): void {
    // A statement does not see what it assigns, but a block on the line of its `with` does.
    const from = statement.line + Number(statement.kind !== "with");
    const assign = (target: Expression, value: Expression | null, annotation: Expression | null) => {
      const name = dottedName(target);
      if (name !== null) bind(name, { kind: "expression", value, annotation }, from);
      else for (const part of boundNames(target)) bind(part, UNKNOWN, from);
    };
    switch (statement.kind) {
      case "import":
        for (const { name, alias } of statement.names) {
          bind(alias ?? firstName(name), { kind: "import", module: alias ? name : firstName(name) });
        }
        break;
      case "from":
        for (const { name, alias } of statement.names) {
          if (name === "*") this.stars.push(statement);
          else bind(alias ?? name, { kind: "from", statement, name });
        }
        break;
      case "def":
        bind(
          statement.name,
          { kind: "known", value: { kind: "own-function", node: statement, scope: this } },
          statement.line + 1,
        );
        break;
      case "class": {
        const value: OwnClass = { kind: "own-class", node: statement, scope: this, as: "itself" };
        bind(statement.name, { kind: "known", value }, statement.line + 1);
        break;
      }
      case "assign":
        if (statement.operator !== "=") break;
        for (const target of statement.targets) assign(target, statement.value, statement.annotation);
        break;
      case "with":
        // Nearly every context manager that has a public class gives itself.
        for (const { target, value } of statement.items) if (target) assign(target, value, null);
        break;
      case "for":
        for (const name of boundNames(statement.target)) bind(name, UNKNOWN, statement.line + 1);
        break;
      case "try":
        for (const { name, types, body } of statement.handlers) {
          const annotation = types.length === 1 ? (types[0] ?? null) : null;
          if (name) bind(name, { kind: "expression", value: null, annotation }, body[0]?.line ?? Infinity);
        }
        break;
      case "match":
        for (const name of statement.cases.flatMap(({ captures }) => captures)) bind(name, UNKNOWN, statement.line + 1);
        break;
      case "global":
      case "nonlocal":
        for (const name of statement.names) this.outerNames.add(name);
        break;
      default:
    }
  }
}

/** Bounds the search through a name that is bound very often. */
const MOST_SKIPPED = 16;

/** The last binding that a line sees. A placeholder of `None` and a fallback give way to the one before them. */
export function latest(bindings: readonly Binding[] = [], line = Infinity): Binding | undefined {
  let end = bindings.length;
  for (let low = 0; low < end;) {
    const middle = (low + end) >> 1;
    if ((bindings[middle]?.from ?? 0) <= line) low = middle + 1;
    else end = middle;
  }
  const seen = bindings.slice(Math.max(end - MOST_SKIPPED, 0), end);
  const real = seen.filter((binding) => !isPlaceholder(binding));
  return real.findLast((binding) => !binding.isFallback) ?? real.at(-1) ?? seen.at(-1);
}

export function isPlaceholder(binding: Binding): boolean {
  return binding.kind === "expression" && !binding.annotation && binding.value?.kind === "constant";
}
