import type { Distribution, Member } from "../../../model/distribution.js";
import type { Block, Problem } from "../../../python/syntax/tree.js";
import type { ModuleFiles, Sources } from "../../sources.js";
import { kindOf } from "../file-kinds.js";
import { buildScripts } from "../unasked/build-code.js";
import { remember } from "./remember.js";
import { buildScope } from "./scope-builder.js";
import type { Definition, Module, Scope } from "./scope.js";

/** The Python code of one release. Each part is parsed when it is first asked for. */
export class Program {
  /** The files in which something that was asked for did not parse. */
  readonly problems = new Map<Member, Problem>();
  readonly importable: ReadonlyMap<string, ModuleFiles>;
  readonly #distribution: Distribution;
  readonly #sources: Sources;
  readonly #buildScripts: ReadonlySet<Member>;
  #modules: readonly Module[] | undefined;

  constructor(distribution: Distribution, sources: Sources) {
    this.importable = sources.modules(distribution);
    this.#distribution = distribution;
    this.#sources = sources;
    this.#buildScripts = new Set(buildScripts(distribution));
  }

  /** Null for a member that is not Python. */
  readonly moduleOf = remember((member: Member): Module | null => {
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

  readonly topLevel = remember((module: Module): Scope => {
    return buildScope(module, null, [], this.#statements(module, this.#sources.parse(module.member)));
  });

  readonly inside = remember((definition: Definition): Scope => {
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

  /** The functions, lambdas and classes of a module at any depth, looking only into bodies whose text is of interest. */
  definitionsIn(module: Module, isOfInterest: (text: string) => boolean): Definition[] {
    const found: Definition[] = [];
    const scopes = [this.topLevel(module)];
    for (const scope of scopes) {
      for (const definition of scope.definitions.values()) {
        if (definition.node.kind !== "lambda" && !isOfInterest(definition.node.body.text)) continue;
        found.push(definition);
        scopes.push(this.inside(definition));
      }
    }
    return found;
  }

  #statements({ member }: Module, block: Block | null): Block["statements"] {
    if (block?.problem && !this.problems.has(member)) this.problems.set(member, block.problem);
    return block?.statements ?? [];
  }
}
