import { append } from "../../../model/group.js";
import { both, type Likelihood, likelihoodOf, opposite } from "../../../python/syntax/conditions.js";
import { firstName, importedModule, type Importer } from "../../../python/syntax/imports.js";
import type {
  Assignment,
  ClassDefinition,
  Expression,
  FunctionDefinition,
  If,
  Statement,
  Statements,
} from "../../../python/syntax/tree.js";
import { blocksOf, boundNames } from "../../../python/syntax/walk.js";

/**
 * How surely a statement binds its name. `fallback`: in a special case, or after an error. `incidental`: perhaps,
 * as a loop variable does. `typing`: for a type checker alone.
 */
export type Standing = "usual" | "fallback" | "incidental" | "typing";

type Origin =
  | { readonly kind: "module"; readonly module: string }
  /** `explicit`: written `import a as a`, which marks a re-export (PEP 484). */
  | { readonly kind: "import"; readonly module: string; readonly name: string; readonly explicit: boolean }
  | { readonly kind: "def"; readonly node: FunctionDefinition }
  | { readonly kind: "class"; readonly node: ClassDefinition }
  /** Its node is null when the value cannot be told, as in `a, b = c`. */
  | { readonly kind: "value"; readonly node: Assignment | null }
  /** Listed for a module's `__getattr__`, perhaps beside the module that holds it. */
  | { readonly kind: "lazy"; readonly name: string; readonly hints: readonly string[] };

export type Binding = Origin & { readonly standing: Standing; readonly line: number };

/** The names that the body of a module or class binds. */
export interface Scope {
  readonly bindings: ReadonlyMap<string, readonly Binding[]>;
  readonly stars: readonly { readonly module: string; readonly standing: Standing; readonly line: number }[];
  /** Names whose value is changed in place, as by `a += b`, `a[b] = c` or `a.update(b)`. */
  readonly altered: ReadonlySet<string>;
  /** Those that can run, nested ones included. */
  readonly statements: readonly Statement[];
}

export const UNKNOWN_VALUE = { kind: "value", node: null } as const;
const ALTERATION = /^(\w+)(?:\[|\.\w+\(| ?[+|]=)/;
const SUREST_FIRST: readonly Standing[] = ["usual", "fallback", "incidental", "typing"];

export function weaker(a: Standing, b: Standing): Standing {
  return SUREST_FIRST.indexOf(a) > SUREST_FIRST.indexOf(b) ? a : b;
}

/** The binding that most likely holds once the lines above `line` have run. */
export function prevailing(bindings: readonly Binding[] = [], line = Infinity): Binding | undefined {
  for (const standing of SUREST_FIRST) {
    const found = bindings.findLast((binding) => binding.standing === standing && binding.line < line);
    if (found) return found;
  }
  return undefined;
}

export function readScope(statements: Statements, module: Importer): Scope {
  const reader = new ScopeReader(module);
  reader.read(statements, "usual", true);
  return reader;
}

class ScopeReader implements Scope {
  readonly bindings = new Map<string, Binding[]>();
  readonly stars: Scope["stars"][number][] = [];
  readonly altered = new Set<string>();
  readonly statements: Statement[] = [];
  readonly #module: Importer;

  constructor(module: Importer) {
    this.#module = module;
  }

  read(statements: Statements, standing: Standing, unconditional = false): void {
    for (const statement of statements) {
      if (standing !== "typing") this.statements.push(statement);
      if (statement.kind === "if") this.#readBranches(statement, standing);
      else if (statement.kind === "del") this.#delete(statement.values.flatMap(boundNames), unconditional);
      else if (statement.kind === "try") {
        this.read([...statement.body, ...statement.otherwise], standing);
        for (const handler of statement.handlers) this.read(handler.body, weaker(standing, "fallback"));
        this.read(statement.final, standing);
      } else {
        this.#bindNames(statement, standing);
        const altered = "text" in statement ? ALTERATION.exec(statement.text)?.[1] : undefined;
        if (altered) this.altered.add(altered);
        const inner = statement.kind === "with" ? standing : weaker(standing, "incidental");
        for (const block of blocksOf(statement)) this.read(block, inner);
      }
    }
  }

  #readBranches({ branches, otherwise }: If, standing: Standing): void {
    let reached: Likelihood = "always";
    for (const { test, body } of [...branches, { test: null, body: otherwise }]) {
      const holds = test ? likelihoodOf(test) : "always";
      const taken = both(reached, holds);
      // An `if` that has no `else` mostly mends a special case.
      const isRare = taken === "rarely" || (taken === "unknown" && otherwise.length === 0);
      const own = taken === "typing" ? "typing" : isRare ? "fallback" : "usual";
      if (taken !== "never" && taken !== "script") this.read(body, weaker(standing, own));
      reached = both(reached, opposite(holds));
    }
  }

  #delete(names: readonly string[], unconditional: boolean): void {
    for (const name of names) {
      const last = this.bindings.get(name)?.at(-1);
      if (unconditional) this.bindings.delete(name);
      else if (last) this.bindings.set(name, [{ ...last, standing: weaker(last.standing, "incidental") }]);
    }
  }

  #bindNames(statement: Statement, standing: Standing): void {
    const { line } = statement;
    const bind = (name: string, origin: Origin, own: Standing = "usual") => {
      // With the spread first, V8 gives each copy a shape of its own, and every later read is slow.
      append(this.bindings, name, { standing: weaker(standing, own), line, ...origin });
    };
    switch (statement.kind) {
      case "import":
        for (const { name, alias } of statement.names) {
          bind(alias ?? firstName(name), { kind: "module", module: alias ? name : firstName(name) });
        }
        break;
      case "from": {
        const module = importedModule(statement, this.#module);
        for (const { name, alias } of statement.names) {
          if (name === "*") this.stars.push({ module, standing, line });
          else bind(alias ?? name, { kind: "import", module, name, explicit: alias === name });
        }
        break;
      }
      case "def":
        bind(statement.name, { kind: "def", node: statement });
        break;
      case "class":
        bind(statement.name, { kind: "class", node: statement });
        break;
      case "assign":
        for (const [name, origin] of assigned(statement)) {
          bind(name, origin, statement.annotation && !statement.value ? "incidental" : "usual");
        }
        break;
      case "for":
        for (const name of boundNames(statement.target)) bind(name, UNKNOWN_VALUE, "incidental");
        break;
      case "with":
        for (const { target } of statement.items) {
          for (const name of target ? boundNames(target) : []) bind(name, UNKNOWN_VALUE, "incidental");
        }
        break;
      default:
    }
  }
}

function assigned(statement: Assignment): [string, Origin][] {
  if (statement.operator !== "=") return [];

  return statement.targets.flatMap((target): [string, Origin][] => {
    if (target.kind === "name") return [[target.name, { kind: "value", node: statement }]];
    return boundNames(target).map((name) => [name, UNKNOWN_VALUE]);
  });
}

/** The expression that a name is last given. */
export function assignedValue(binding: Binding | undefined): Expression | null {
  return binding?.kind === "value" ? (binding.node?.value ?? null) : null;
}
