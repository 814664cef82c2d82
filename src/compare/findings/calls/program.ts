import { importedAliases } from "./aliases.js";
import { listSites } from "./sites.js";
import { canonical, effectOf } from "./apis.js";
import { Release } from "../../release.js";
import type { ClassValue, FunctionValue, Value } from "../../../python/semantic/values.js";
import { Model } from "../../../python/semantic/model.js";
import type { Frame } from "../../../python/semantic/frame.js";
import type { Distribution, Member } from "../../../model/distribution.js";
import { limit } from "../../../model/limits.js";
import { memoize } from "../../../model/memo.js";
import type { Block, Problem } from "../../../python/syntax/tree.js";
import type { ModuleFiles, Sources } from "../../sources.js";
import { kindOf } from "../file-kinds.js";
import { buildScripts } from "../autorun/build-code.js";
import { type Definition, isInFunction, type ScannedModule, type Scope } from "./scope.js";
import { linesOf, type Part, splitIntoParts } from "./parts.js";
import { mayUseRiskyApi, riskyApiFilter } from "./prefilter.js";

/** The Python code of one release. Each part is parsed when it is first asked for. */
export class Program {
  readonly importable: ReadonlyMap<string, ModuleFiles>;
  readonly model: Model;
  readonly #release: Release;
  readonly #distribution: Distribution;
  readonly #sources: Sources;
  readonly #buildScripts: ReadonlySet<Member>;
  readonly #problems = new Map<Member, Problem>();
  readonly #owners = new Map<Frame["module"], ScannedModule>();
  #depth = 0;
  #modules: readonly ScannedModule[] | undefined;

  constructor(distribution: Distribution, sources: Sources) {
    this.importable = sources.modules(distribution);
    this.#release = new Release(distribution, sources);
    const isPreferred = (value: Value) => value.kind === "external" && Boolean(effectOf(canonical(value.name)));
    this.model = new Model({ providers: [this.#release], parser: sources.parser }, { isCautious: true, isPreferred });
    this.#distribution = distribution;
    this.#sources = sources;
    this.#buildScripts = new Set(buildScripts(distribution));
  }

  /** Null for a member that is not Python. */
  readonly moduleOf = memoize((member: Member): ScannedModule | null => {
    if (kindOf(member) !== "python") return null;
    const path = member.installPath.replace(/\.pyw?$/, "");
    const isPackage = path.endsWith("/__init__");
    const name = path.replace(/\/__init__$/, "").replaceAll("/", ".");
    const isImported = this.importable.get(name)?.source === member && !name.endsWith(".__main__");
    const runsOn = this.#buildScripts.has(member) ? "build" : isImported ? "import" : "command";
    const text = this.#sources.text(member);
    if (text === null && member.head()) this.#problems.set(member, "pythonFileBytes");
    return { member, text: text ?? "", name, isPackage, runsOn };
  });

  /** This reads every Python file, so use it only after something has been found. */
  get modules(): readonly ScannedModule[] {
    return (this.#modules ??= this.#distribution.members.flatMap((member) =>
      member.path.endsWith(".py") ? (this.moduleOf(member) ?? []) : [],
    ));
  }

  moduleNamed(name: string): ScannedModule | null {
    const source = this.importable.get(name)?.source;
    return source ? this.moduleOf(source) : null;
  }

  readonly topLevel = memoize((module: ScannedModule): Scope => {
    const { member, name, isPackage, text } = module;
    const parse = () => this.#sources.parse(member);
    const importable = this.#release.modules.get(name);
    const { origin } = this.#release;
    const script = { name, isPackage, origin, path: member.path, isCompiled: false, text: () => text, parse };
    const code = importable?.files.source === member ? importable : script;
    this.#owners.set(code, module);
    this.#recordProblem(module, parse());
    return listSites(module, null, this.model.topLevel(code), this.model);
  });

  readonly inside = memoize((definition: Definition): Scope => {
    const { node, place, parent } = definition;
    if (node.kind !== "lambda") this.#recordProblem(parent.module, node.body.parse());
    return listSites(parent.module, definition, this.model.inside(node, place), this.model);
  });

  /** The scope that corresponds to a frame of the semantic model. Null for a stub. */
  scopeOf(frame: Frame): Scope | null {
    const module = this.#owners.get(frame.module) ?? this.moduleNamed(frame.module.name);
    if (!frame.definition) return module && this.topLevel(module);
    const definition = this.definitionOf(frame.definition);
    return definition && this.inside(definition);
  }

  definitionOf({ node, place }: ClassValue | FunctionValue): Definition | null {
    return this.scopeOf(place.frame)?.definitions.get(node) ?? null;
  }

  /** The files in which code that the analysis needed did not parse, or was nested too deeply. */
  get problems(): ReadonlyMap<Member, Problem> {
    const tooDeep = [...this.model.tooDeep].flatMap((code) => this.#owners.get(code)?.member ?? []);
    return new Map([...tooDeep.map((member) => [member, "nestingDepth"] as const), ...this.#problems]);
  }

  readonly partsOf = memoize(({ member }: ScannedModule): readonly Part[] => {
    const outline = this.#sources.outline(member);
    const parts = outline ? splitIntoParts(outline) : [];
    if (!parts) this.#problems.set(member, "nestingDepth");
    return parts ?? [];
  });

  /** The names of a module's top-level functions that mention a risky API. */
  readonly riskyFunctionsOf = memoize((module: ScannedModule): ReadonlySet<string> => {
    const parts = mayUseRiskyApi(module) ? this.partsOf(module) : [];
    const functions = parts.filter(({ kind, classes }) => kind === "function" && classes.length === 0);
    return new Set(functions.filter(({ text }) => this.riskyApiFilterFor(module)(text)).map(({ name }) => name));
  });

  readonly riskyApiFilterFor = memoize((module: ScannedModule) =>
    riskyApiFilter(this.partsOf(module), importedAliases(module, this)),
  );

  /** The scopes that contain these parts of a module, with the functions and lambdas nested in them. */
  scopesOf(module: ScannedModule, parts: readonly Part[]): Scope[] {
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
  withDepthLimit<T>({ member }: ScannedModule, follow: () => readonly T[]): readonly T[] {
    const isTooDeep = ++this.#depth > limit("nestingDepth");
    if (isTooDeep) this.#problems.set(member, "nestingDepth");
    const found = isTooDeep ? [] : follow();
    this.#depth--;
    return found;
  }

  #recordProblem({ member }: ScannedModule, block: Block | null): void {
    if (block?.problem && !this.#problems.has(member)) this.#problems.set(member, block.problem);
  }
}
