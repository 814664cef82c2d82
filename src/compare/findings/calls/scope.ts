import type { Member } from "../../../model/distribution.js";
import type { Call, ClassDefinition, Expression, FunctionDefinition, Parameter } from "../../../python/syntax/tree.js";

/** A Python file. */
export interface Module {
  readonly member: Member;
  readonly text: string;
  /** The dotted name that its path gives it. */
  readonly name: string;
  readonly isPackage: boolean;
  /** `import`: its top level runs on import. `build`: when an sdist is installed. `command`: only when someone runs it. */
  readonly runsOn: "import" | "build" | "command";
}

type Lambda = Extract<Expression, { kind: "lambda" }>;

/** A function, lambda or class and the scope that defines it. Its body is not parsed until someone looks inside. */
export interface Definition {
  readonly node: FunctionDefinition | ClassDefinition | Lambda;
  readonly parent: Scope;
  /** It stands under a main guard or the like. */
  readonly dormant: boolean;
}

/** One way in which a name gets a value. Order and branches are not followed: a name may hold any of its values. */
export type Binding = { readonly line: number } & (
  | { readonly kind: "value"; readonly value: Expression }
  /** One of the items of `value`, as in a loop. */
  | { readonly kind: "item"; readonly value: Expression }
  /** `name` is null when the module itself is bound. */
  | { readonly kind: "import"; readonly module: string; readonly name: string | null }
  | { readonly kind: "definition"; readonly definition: Definition }
  | { readonly kind: "parameter"; readonly parameter: Parameter; readonly index: number }
);

/** A call, written or implied by a decorator or `with`. */
export interface Site {
  readonly call: Call;
  readonly scope: Scope;
  /** Importing its module does not run it. */
  readonly dormant: boolean;
}

/** The body of a module, class, function or lambda, without the bodies inside it. */
export interface Scope {
  readonly module: Module;
  /** Null for a module. */
  readonly definition: Definition | null;
  readonly parameters: readonly Parameter[];
  /** Also by dotted name, for `self.session = …`. */
  readonly bindings: Map<string, Binding[]>;
  /** What was put into a name's object in place, as by `items.append(x)` or `table[key] = x`. */
  readonly additions: Map<string, Expression[]>;
  /** The modules that it may import: `from a import b` names both `a` and `a.b`. */
  readonly imports: { readonly module: string; readonly line: number }[];
  readonly starImports: string[];
  readonly definitions: Map<Definition["node"], Definition>;
  readonly sites: Site[];
  readonly returns: Expression[];
  /** It calls some object's `start` or `run`. */
  startsThread: boolean;
}

export function nameOf({ node }: Definition): string {
  return node.kind === "lambda" ? "lambda" : node.name;
}

/** `Class.method`, or "" for a module. */
export function qualifiedName({ definition }: Scope): string {
  return definition ? [qualifiedName(definition.parent), nameOf(definition)].filter(Boolean).join(".") : "";
}

/** For a look before parsing. A lambda is parsed already, and has none. */
export function bodyText({ node }: Definition): string {
  return node.kind === "lambda" ? "" : node.body.text;
}

export function isClass({ definition }: Scope): boolean {
  return definition?.node.kind === "class";
}

/** The function or method, not nested in another, that a scope is or lies in. */
function outermostFunction(scope: Scope): Definition | null {
  const { definition } = scope;
  return definition && (outermostFunction(definition.parent) ?? (isClass(scope) ? null : definition));
}

/** The name of that function, or "" outside all functions. */
export function ownerName(scope: Scope): string {
  const owner = outermostFunction(scope);
  return owner?.node.kind === "def" ? owner.node.name : "";
}

/** The last word before a call's bracket. */
export function calledName({ call: { callee } }: Site): string {
  return "name" in callee ? callee.name : "getattr";
}

export function isInFunction(scope: Scope): boolean {
  return outermostFunction(scope) !== null;
}

/** The scopes whose bindings of a name its use on a line may see, and whether a builtin may be meant. */
export function lookUp(scope: Scope, name: string, line: number): { owners: Scope[]; mayBeBuiltin: boolean } {
  const owners: Scope[] = [];
  let runsInOrder = true;
  for (let at: Scope | undefined = scope; at; at = at.definition?.parent) {
    runsInOrder &&= !at.definition || isClass(at);
    // A method does not see the names of its class.
    const first = at !== scope && isClass(at) ? undefined : at.bindings.get(name)?.[0];
    if (!first) continue;
    owners.push(at);
    // Until a module or class has bound a name, it still means what it does further out.
    if (!runsInOrder || first.line < line) return { owners, mayBeBuiltin: false };
  }
  return { owners, mayBeBuiltin: true };
}

/** The module that an import with `level` leading dots names. */
export function absoluteName({ name, isPackage }: Module, level: number, relative: string): string {
  const base = level === 0 ? [] : [...name.split("."), ...(isPackage ? [""] : [])].slice(0, -level);
  return [...base, relative].filter(Boolean).join(".");
}
