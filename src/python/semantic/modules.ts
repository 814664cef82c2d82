// Resolves imports.
//
//     import a.b             # a file, a folder, or something that `a` puts into `sys.modules`
//     from a import c        # a name that `a` binds, a submodule, or what its `__getattr__` returns
//     from a import *        # the names in `__all__`, or else all that have no underscore
import { firstName, importedModule, lineage } from "../syntax/imports.js";
import type { FromImport } from "../syntax/tree.js";
import { isNamespace, type Module } from "./environment.js";
import type { Frame } from "./frame.js";
import { found, unknownBecause, type Lookup, MISSING, type Obstacle, type Source, UNKNOWN_LOOKUP } from "./lookup.js";
import { ModelPart } from "./part.js";
import { altersImports, writesNamespace } from "./reflection.js";
import { isForTyping } from "./scope.js";
import { external, literal, onlyString, stringsOf, UNKNOWN, type Values } from "./values.js";

/** A module's `__all__`. */
export interface ExportList {
  readonly names: ReadonlySet<string>;
  /** False when part of the list is computed, so that it may have more names. */
  readonly isComplete: boolean;
}

const MODULE_DUNDERS = /^__(?:doc|file|path|spec|loader|cached|dict|class|builtins|annotations)__$/;
/** Requests also exposes its dependencies under `requests.packages`. */
const ALIASED = /^requests\.packages\.(?=(?:urllib3|idna|chardet)\b)/;
const PYTHON_2_ONLY =
  /^(?:__builtin__|BaseHTTPServer|ConfigParser|Cookie|cookielib|copy_reg|cPickle|cStringIO|HTMLParser|htmlentitydefs|httplib|Queue|SocketServer|StringIO|thread|urllib2|urlparse|UserDict|xmlrpclib)$/;
/** The standard library comes first on `sys.path`, so a release cannot shadow these modules. */
const STANDARD = /^(?:os|sys|subprocess|socket|urllib|ctypes|base64|builtins|importlib)(?:\.|$)/;

export class Modules extends ModelPart {
  /** A repository has many import roots, so what a name refers to there depends on `importer`. */
  import(written: string, importer?: Module): Lookup {
    const { environment, options } = this.model;
    if (written === "") return UNKNOWN_LOOKUP;
    const name = (importer ? environment.locate(written, importer) : written).replace(ALIASED, "");
    const foreign: Lookup = { ...UNKNOWN_LOOKUP, values: () => this.model.library.value(name) };
    if (STANDARD.test(name)) return foreign;
    const module = environment.module(name);
    if (module) return found([{ kind: "module", module }]);

    const holders = lineage(name).flatMap((ancestor) => environment.module(ancestor) ?? []);
    if (holders.every(isNamespace)) {
      const isGone = lineage(name).some((part) => environment.wasRemoved(part) && !environment.module(part));
      return (isGone || PYTHON_2_ONLY.test(firstName(name))) && !options.isCautious ? MISSING : foreign;
    }
    for (const holder of holders) {
      const obstacle = this.#importObstacle(holder);
      if (obstacle) return unknownBecause(obstacle, options.isCautious ? external(name) : UNKNOWN);
    }
    return options.isCautious ? foreign : MISSING;
  }

  importName(statement: FromImport, name: string, importer: Module): Lookup {
    const from = importedModule(statement, importer);
    const [holder] = this.import(from, importer).values();
    if (!holder) return MISSING;
    // When a package imports a name from itself, it gets the submodule, since the name is not yet bound.
    const isOwnSubmodule = holder.kind === "module" && holder.module === importer && importer.isPackage;
    const submodule = isOwnSubmodule ? this.import(`${importer.name}.${name}`) : null;
    if (submodule && (submodule.status === "found" || this.#importsOnlyItself(importer, name))) return submodule;
    const attribute = this.model.attributes.get(holder, name);
    if (attribute.status !== "missing" || holder.kind !== "module") return attribute;
    const asModule = this.import(`${holder.module.name}.${name}`);
    return asModule.obstacle === "compiled" ? attribute : asModule.status === "found" ? asModule : attribute;
  }

  attribute(module: Module, name: string): Lookup {
    const frame = this.model.topLevel(module);
    const look = (): Lookup => {
      const plain = this.bound(module, name);
      if (plain) return name === "__version__" ? this.#version(plain, module) : plain;
      const fromHook = this.model.hooks.ofModule(module, name);
      if (fromHook?.status === "found" && name === "__version__") return this.#version(fromHook, module);
      if (fromHook && fromHook.status !== "missing") return fromHook;
      if (isNamespace(module)) return this.import(`${module.name}.${name}`);
      const obstacle = this.obstacle(module);
      const starred = this.fromForeignStars(frame, name);
      return obstacle ? unknownBecause(obstacle, starred.length > 0 ? starred : UNKNOWN) : (fromHook ?? MISSING);
    };
    return this.model.remember(frame, `. ${name}`, look, UNKNOWN_LOOKUP);
  }

  /** An attribute that is there without the help of `__getattr__`. */
  bound(module: Module, name: string): Lookup | null {
    const { names } = this.model;
    const frame = this.model.topLevel(module);
    const sources = names.final(name, frame);
    if (sources.length > 0 && !this.#givesWayToSubmodule(sources, module, name)) {
      return found(
        () => this.model.collections.withMutations(names.valuesOf(sources, name), name, sources, frame.end),
        sources,
      );
    }
    const implicit = this.implicit(module, name);
    return implicit && found(implicit);
  }

  /** The names that Python itself gives a module: its submodules, and those such as `__name__`. */
  implicit(module: Module, name: string): Values | null {
    // Any file of a repository may be run as a script.
    if (name === "__name__") return [...literal(module.name), ...(module.origin === "" ? literal("__main__") : [])];
    if (name === "__package__") return literal(module.isPackage ? module.name : module.name.replace(/\.?[^.]*$/, ""));
    if (MODULE_DUNDERS.test(name)) return name === "__builtins__" ? external("builtins") : UNKNOWN;
    const alias = ALIASED.test(`${module.name}.${name}`);
    const submodule = this.model.environment.module(`${module.name}.${name}`);
    if (alias) return this.import(`${module.name}.${name}`).values();
    return submodule ? [{ kind: "module", module: submodule }] : null;
  }

  /** Why a module may have names that its source does not show, apart from any `__getattr__`. */
  obstacle(module: Module): Obstacle | null {
    const frame = this.model.topLevel(module);
    const find = (): Obstacle | null => {
      const unreadable = this.unreadable(module);
      if (unreadable) return unreadable;
      if (writesNamespace(frame, this.model)) return "computed";
      for (const from of this.stars(frame)) {
        const [source] = this.import(from, module).values();
        if (!source) continue;
        if (source.kind !== "module") return "foreign-star";
        const list = this.exports(source.module);
        const inner = list ? (list.isComplete ? null : "computed") : this.obstacle(source.module);
        if (inner) return inner;
      }
      return null;
    };
    return this.model.remember(frame, "obstacle", find, null);
  }

  unreadable(module: Module): Obstacle | null {
    if (module.path === null) return module.isCompiled ? "compiled" : null;
    const block = module.parse();
    return block ? block.omission : "unread";
  }

  exports(module: Module): ExportList | null {
    const read = (): ExportList | null => {
      const list = this.bound(module, "__all__");
      if (!list) return null;
      const names = new Set<string>();
      let isComplete = true;
      for (const value of list.values()) {
        const contents = this.model.collections.contentsOf(value);
        isComplete &&= contents.isComplete;
        for (const entry of contents.entries) {
          const values = (entry.key ?? entry.value)();
          const strings = stringsOf(values);
          for (const name of strings) names.add(name);
          isComplete &&= strings.length === values.length;
        }
      }
      return { names, isComplete };
    };
    return this.model.remember(this.model.topLevel(module), "exports", read, { names: new Set(), isComplete: false });
  }

  starBrings(from: string, name: string, importer: Module): boolean {
    const [source] = this.import(from, importer).values();
    if (source?.kind !== "module" || source.module === importer) return false;
    const list = this.exports(source.module);
    if (list?.names.has(name)) return true;
    if (name.startsWith("_") || (list?.isComplete && !this.model.options.isCautious)) return false;
    return this.bound(source.module, name) !== null;
  }

  /** The modules that a body imports with a star. */
  stars(frame: Frame): string[] {
    return (frame.scope.bindings.get("*") ?? []).flatMap((star) => {
      return star.kind === "from" && !isForTyping(star.at) ? importedModule(star.statement, frame.module) : [];
    });
  }

  /** The values that a name would have if `import *` brought it from a module whose source is not available. */
  fromForeignStars(frame: Frame, name: string): Values {
    const find = () =>
      this.stars(frame).flatMap((from) => {
        const [source] = this.import(from, frame.module).values();
        if (source?.kind === "module") return this.fromForeignStars(this.model.topLevel(source.module), name);
        return source?.kind === "external" ? this.model.library.value(`${source.name}.${name}`) : [];
      });
    return this.model.options.isCautious ? this.model.remember<Values>(frame, `? ${name}`, find, []) : [];
  }

  /** `import *` also binds its source's submodules, but the package's own submodule of the same name replaces them. */
  #givesWayToSubmodule(sources: readonly Source[], module: Module, name: string): boolean {
    if (!sources.every(({ binding }) => binding.name === "*")) return false;
    if (!this.model.environment.module(`${module.name}.${name}`)) return false;
    return this.model.names.valuesOf(sources, name).every(({ kind }) => kind === "module");
  }

  /** Why a module that has no file may be importable below `holder` all the same. */
  #importObstacle(holder: Module): Obstacle | null {
    if (holder.isCompiled) return "compiled";
    if (isNamespace(holder)) return null;
    if (!holder.parse()) return "unread";
    const frame = this.model.topLevel(holder);
    return this.model.remember(frame, "alters imports", () => altersImports(frame, this.model), false)
      ? "computed"
      : null;
  }

  #importsOnlyItself(module: Module, name: string): boolean {
    const bindings = this.model.topLevel(module).scope.bindings;
    const isFromSelf = (bindings.get(name) ?? []).every((binding) => {
      return binding.kind === "from" && importedModule(binding.statement, module) === module.name;
    });
    return (
      isFromSelf && !bindings.has("*") && !bindings.has("__getattr__") && bindings.has(name) && !this.obstacle(module)
    );
  }

  /** When a release computes its `__version__`, the value is taken from its metadata. */
  #version(lookup: Lookup, module: Module): Lookup {
    const version = this.model.environment.provider(module.origin)?.version;
    const values = () => {
      const written = lookup.values();
      const isExplicit =
        onlyString(written) !== null || written.some(({ kind }) => kind === "module" || kind === "collection");
      return version && !isExplicit ? literal(version) : written;
    };
    return { ...lookup, values };
  }
}
