import type { Distribution, Member } from "../../../model/distribution.js";
import { limit } from "../../../model/limits.js";
import { memoize } from "../../../model/memo.js";
import type { Block, Problem } from "../../../python/syntax/tree.js";
import type { ModuleFiles, Sources } from "../../sources.js";
import { kindOf } from "../file-kinds.js";
import { buildScripts } from "../unasked/build-code.js";
import { buildScope } from "./scope-builder.js";
import { type Definition, isInFunction, type Module, type Scope } from "./scope.js";
import { linesOf, type Part, sketch } from "./sketch.js";
import { mayHaveTelltales, telltalesOf } from "./telltales.js";

/** The Python code of one release. Each part is parsed when it is first asked for. */
export class Program {
  /** The files in which something that was asked for did not parse. */
  readonly problems = new Map<Member, Problem>();
  readonly importable: ReadonlyMap<string, ModuleFiles>;
  readonly #distribution: Distribution;
  readonly #sources: Sources;
  readonly #buildScripts: ReadonlySet<Member>;
  #depth = 0;
  #modules: readonly Module[] | undefined;

  constructor(distribution: Distribution, sources: Sources) {
    this.importable = sources.modules(distribution);
    this.#distribution = distribution;
    this.#sources = sources;
    this.#buildScripts = new Set(buildScripts(distribution));
  }

  /** Null for a member that is not Python. */
  readonly moduleOf = memoize((member: Member): Module | null => {
    if (kindOf(member) !== "python") return null;
    const path = member.installPath.replace(/\.pyw?$/, "");
    const isPackage = path.endsWith("/__init__");
    const name = path.replace(/\/__init__$/, "").replaceAll("/", ".");
    const isImported = this.importable.get(name)?.source === member && !name.endsWith(".__main__");
    const runsOn = this.#buildScripts.has(member) ? "build" : isImported ? "import" : "command";
    const text = this.#sources.text(member);
    if (text === null && member.head()) this.problems.set(member, "pythonFileBytes");
    return { member, text: text ?? "", name, isPackage, runsOn };
  });

  /** This reads every Python file, so it is for when something has been found. */
  get modules(): readonly Module[] {
    return (this.#modules ??= this.#distribution.members.flatMap((member) =>
      member.path.endsWith(".py") ? (this.moduleOf(member) ?? []) : [],
    ));
  }

  moduleNamed(name: string): Module | null {
    const source = this.importable.get(name)?.source;
    return source ? this.moduleOf(source) : null;
  }

  readonly topLevel = memoize((module: Module): Scope => {
    return buildScope(module, null, [], this.#statements(module, this.#sources.parse(module.member)));
  });

  readonly inside = memoize((definition: Definition): Scope => {
    const { node, parent } = definition;
    const { module } = parent;
    if (node.kind === "lambda") {
      return buildScope(module, definition, node.parameters, [
        { kind: "return", line: node.line, values: [node.body] },
      ]);
    }
    const parameters = node.kind === "def" ? node.signature.parse()?.parameters : [];
    return buildScope(module, definition, parameters ?? [], this.#statements(module, node.body.parse()));
  });

  readonly partsOf = memoize(({ member }: Module): readonly Part[] => {
    const outline = this.#sources.outline(member);
    const parts = outline ? sketch(outline) : [];
    if (!parts) this.problems.set(member, "nestingDepth");
    return parts ?? [];
  });

  /** The names of a module's plain functions that have a telltale. */
  readonly tellingFunctionsOf = memoize((module: Module): ReadonlySet<string> => {
    const parts = mayHaveTelltales(module.text) ? this.partsOf(module) : [];
    const functions = parts.filter(({ kind, classes }) => kind === "function" && classes.length === 0);
    return new Set(functions.filter(({ text }) => this.telltalesIn(module)(text)).map(({ name }) => name));
  });

  readonly telltalesIn = memoize((module: Module) => telltalesOf(this.partsOf(module)));

  /** The bodies in which these parts of a module lie, with the functions and lambdas nested in them. */
  scopesOf(module: Module, parts: readonly Part[]): Scope[] {
    if (parts.length === 0) return [];
    const lines = linesOf(parts);
    const owners = new Set(parts.flatMap(({ kind, classes }) => (kind === "line" ? (classes.at(-1)?.line ?? 0) : [])));
    const scopes = [this.topLevel(module)];
    for (const scope of scopes) {
      for (const definition of scope.definitions.values()) {
        if (isInFunction(scope) || lines.has(definition.node.line)) scopes.push(this.inside(definition));
      }
    }
    return scopes.filter((scope) => isInFunction(scope) || owners.has(scope.definition?.node.line ?? 0));
  }

  /** Follows one more name or call, unless that would pass the nesting limit. */
  oneLevelDown<T>({ member }: Module, follow: () => readonly T[]): readonly T[] {
    const isTooDeep = ++this.#depth > limit("nestingDepth");
    if (isTooDeep) this.problems.set(member, "nestingDepth");
    const found = isTooDeep ? [] : follow();
    this.#depth--;
    return found;
  }

  #statements({ member }: Module, block: Block | null): Block["statements"] {
    if (block?.problem && !this.problems.has(member)) this.problems.set(member, block.problem);
    return block?.statements ?? [];
  }
}
