// Resolves a name at a place in the code.
//
//     from .compat import *      # may bind `loads`, by that module's `__all__`
//     def f(text, app: Flask):   # a parameter is what a call passes, or else what its annotation says
//         return loads(text)     # a function sees the globals as they are after the module has run
import { once } from "../../model/memo.js";
import { importedModule } from "../syntax/imports.js";
import { NEVER, RARE } from "./conditions.js";
import { mayContain } from "./filters.js";
import type { Frame, Place } from "./frame.js";
import { found, type Lookup, type Source } from "./lookup.js";
import { ModelPart } from "./part.js";
import { reaching } from "./reaching.js";
import type { AssignmentOrigin, Binding } from "./scope.js";
import { widen, distinct, external, instanceOf, isKnown, hasSource, literal, UNKNOWN, type Values } from "./values.js";

/** The bindings that reach a place, and whether the name is bound on every path to it. */
export interface Bound {
  readonly sources: readonly Source[];
  readonly isBound: boolean;
}

const UNBOUND: Bound = { sources: [], isBound: false };
/** A name with more bindings than this is assumed to be in generated code, and only the last ones are followed. */
const MAX_BINDINGS = 64;

export class Names extends ModelPart {
  lookup(name: string, place: Place): Lookup {
    const sources: Source[] = [];
    let runsInOrder = true;
    let current: Place | undefined = place;
    for (let isFirst = true; current; current = current.frame.definition?.place, isFirst = false) {
      for (let { locals } = current.frame; locals; locals = locals.outer.locals) {
        const local = locals.names.get(name);
        if (local) return found(local);
      }
      const frame: Frame = current.frame.withoutLocals;
      const kind = frame.definition?.kind;
      // A method does not see the names of its class.
      if (kind === "class" && !isFirst) continue;
      const bound = runsInOrder
        ? this.at(name, { frame, at: current.at })
        : this.#later(name, { frame, at: current.at });
      for (const source of bound.sources) sources.push(source);
      const isLocal = kind === "function" && frame.scope.bindings.has(name) && !frame.scope.outerNames.has(name);
      if (isLocal || bound.isBound)
        return this.#found(sources.length > 0 ? sources : this.all(name, frame), name, frame);
      runsInOrder &&= kind !== "function";
    }
    const module = this.model.topLevel(place.frame.module);
    const isShadowed = sources.length > 0 || this.#globalAssignments(name, module).length > 0;
    if (!isShadowed) return this.#unbound(name, module);
    const bound = this.#found(sources, name, module);
    return this.model.options.isCautious ? found(() => [...bound.values(), ...external(name)], bound.sources) : bound;
  }

  /** The bindings of one body that reach a place in it. */
  at(name: string, { frame, at }: Place): Bound {
    const bindings = this.#bindings(name, frame);
    const [first] = bindings;
    if (!first) return UNBOUND;
    const { conditions, options } = this.model;
    if (options.isCautious)
      return {
        sources: this.all(name, frame),
        isBound: first.at.order < at.order && first.kind !== "declared" && first.name !== "*",
      };
    const result = reaching(bindings, at, (flow) => conditions.of(flow, frame) !== NEVER);
    const sources = result.bindings.filter(({ kind }) => kind !== "deleted").map((binding) => ({ binding, frame }));
    return { sources, isBound: result.isBound && sources.length > 0 };
  }

  /** The bindings that a name has after the body of a module or class has run. */
  final(name: string, frame: Frame): readonly Source[] {
    const { sources } = this.at(name, frame.end);
    return frame.definition ? sources : [...sources, ...this.#globalAssignments(name, frame)];
  }

  /** Every binding of a name in one body, whether it runs or not. */
  all(name: string, frame: Frame): Source[] {
    const bindings = this.#bindings(name, frame).filter(({ kind }) => kind !== "deleted");
    return bindings
      .slice(-MAX_BINDINGS)
      .reverse()
      .map((binding) => ({ binding, frame }));
  }

  /** What the same body has assigned to a dotted name such as `self.client`. */
  assigned(dotted: string, { frame, at }: Place): (Bound & { readonly values: Values }) | null {
    if (!frame.scope.bindings.has(dotted)) return null;
    const bound = this.at(dotted, { frame: frame.withoutLocals, at });
    return { ...bound, values: widen(this.valuesOf(bound.sources, dotted)) };
  }

  /** Bindings that run only on another platform, or after an unlikely error, give way to any others. */
  valuesOf(sources: readonly Source[], name: string): Values {
    const [first] = sources;
    if (first && sources.length === 1) return this.valuesFrom(first, name);
    const { conditions } = this.model;
    const isRare = ({ binding, frame }: Source) => conditions.of(binding.at.flow, frame) <= RARE;
    const rare = new Set(sources.every(isRare) ? [] : sources.filter(isRare));
    const values = sources.slice(0, MAX_BINDINGS).flatMap((source) => {
      const isLibrary = source.frame.module.origin !== "";
      if (!rare.has(source)) return this.valuesFrom(source, name);
      // Following a rarely run import would parse its module only for the result to be dropped.
      if (source.binding.kind !== "assign" && isLibrary) return [];
      return this.valuesFrom(source, name).flatMap((value) =>
        value.kind === "literal" ? literal(value.value, true) : [],
      );
    });
    const declared = sources.filter(({ binding }) => binding.kind === "declared");
    const stated = declared.flatMap((source) => this.valuesFrom(source, name)).filter(hasSource);
    return distinct(stated.length > 0 && !values.some(hasSource) ? stated : values);
  }

  valuesFrom({ binding, frame }: Source, name: string): Values {
    const { model } = this;
    if (binding.kind === "from" && binding.imported === "*") {
      const brought = () => model.modules.importName(binding.statement, name, frame.module).values();
      return model.remember(frame, `* ${binding.at.order} ${name}`, brought, []);
    }
    return model.rememberValues(frame, binding, () => {
      const place = { frame, at: binding.at };
      switch (binding.kind) {
        case "import":
          return model.modules.import(binding.module, frame.module).values();
        case "from":
          return model.modules.importName(binding.statement, binding.imported, frame.module).values();
        case "def":
          return model.decorators.apply(binding.node, place);
        case "class":
          return [model.classes.classOf(binding.node, place)];
        case "assign":
          return this.#assigned(binding, frame);
        case "declared":
          return model.annotations.instances(binding.annotation, place);
        case "parameter":
          return model.calls.parameter(binding, frame);
        default:
          return UNKNOWN;
      }
    });
  }

  #assigned({ source, path, from }: AssignmentOrigin, frame: Frame): Values {
    const { annotations, collections } = this.model;
    const place = { frame, at: from };
    const inferred = once(() => {
      const whole = source.value ? this.model.evaluate(source.value, place) : UNKNOWN;
      return path.reduce((values, access) => {
        return values.flatMap((value) => {
          if (access === "caught") return value.kind === "class" ? instanceOf(value, false) : UNKNOWN;
          if (access === "enter") return this.model.calls.entered(value, place);
          return access === "item" ? collections.each(value, place) : collections.unpacked(value, access, place);
        });
      }, whole);
    });
    return source.annotation
      ? annotations.choose(annotations.instances(source.annotation, place), inferred)
      : inferred();
  }

  #found(sources: readonly Source[], name: string, frame: Frame): Lookup {
    const all = frame.definition
      ? [...sources, ...this.#nonlocalAssignments(name, frame)]
      : [...sources, ...this.#globalAssignments(name, frame)];
    return found(() => (all.length > 0 ? this.valuesOf(all, name) : UNKNOWN), all);
  }

  /**
   * An inner function runs some time after its `def`, and a module's functions mostly after the whole module has run.
   */
  #later(name: string, place: Place): Bound {
    const { frame, at } = place;
    if (!frame.definition) {
      const atEnd = this.at(name, frame.end);
      return atEnd.sources.length > 0 ? atEnd : this.at(name, place);
    }
    const { sources, isBound } = this.at(name, place);
    const later = this.all(name, frame).filter(({ binding }) => binding.at.order >= at.order);
    return { sources: [...sources, ...later], isBound };
  }

  /** A builtin, or a name that only a type checker sees. */
  #unbound(name: string, module: Frame): Lookup {
    const sources = this.all(name, module).filter(
      ({ binding }) =>
        binding.at.arm.isTyping ||
        binding.at.arm.choice?.parent.isTyping ||
        module.module.isCompiled ||
        !this.model.library.isBuiltin(name),
    );
    const live = sources.filter(({ binding }) => this.model.conditions.of(binding.at.flow, module) !== NEVER);
    if (live.length > 0) return found(() => this.valuesOf(live, name), live);
    const implicit = this.model.modules.implicit(module.module, name);
    if (implicit) return found(implicit);
    const starred = this.model.modules.fromForeignStars(module, name);
    const isBuiltin = this.model.library.isBuiltin(name) || this.model.options.isCautious;
    const values = [...starred, ...(isBuiltin ? external(name) : [])];
    return { status: "unknown", values: () => (values.some(isKnown) ? values : UNKNOWN), sources: [] };
  }

  /** A star import counts as a binding of each name that it brings. */
  #bindings(name: string, frame: Frame): readonly Binding[] {
    const { bindings } = frame.scope;
    const [own = [], stars] = [bindings.get(name), bindings.get("*")];
    if (!stars || name.includes(".")) return own;
    const merge = () => {
      const bringing = stars.filter((star) => {
        const from = star.kind === "from" ? importedModule(star.statement, frame.module) : "";
        return this.model.modules.starBrings(from, name, frame.module);
      });
      return [...own, ...bringing].sort((a, b) => a.at.order - b.at.order);
    };
    return this.model.remember<readonly Binding[]>(frame, `* ${name}`, merge, own);
  }

  #globalAssignments(name: string, module: Frame): readonly Source[] {
    return this.#setFromInside("global", module).get(name) ?? [];
  }

  #nonlocalAssignments(name: string, frame: Frame): readonly Source[] {
    return frame.definition?.kind === "function" ? (this.#setFromInside("nonlocal", frame).get(name) ?? []) : [];
  }

  /** The names that a module's functions declare `global`. */
  setByFunctions(module: Frame): Iterable<string> {
    return this.#setFromInside("global", module).keys();
  }

  #setFromInside(keyword: "global" | "nonlocal", outer: Frame): ReadonlyMap<string, readonly Source[]> {
    const find = () => {
      const sources = new Map<string, Source[]>();
      const filter = DECLARATIONS[keyword];
      const { node } = outer.definition ?? {};
      if (!mayContain(node ? (node.kind === "lambda" ? "" : node.body.text) : outer.module.text(), filter))
        return sources;
      for (const frame of this.model.search.frames(outer, filter).slice(1)) {
        for (const [name, declared] of frame.scope.outerNames) {
          if (declared === keyword) sources.set(name, [...(sources.get(name) ?? []), ...this.all(name, frame)]);
        }
      }
      return sources;
    };
    return this.model.remember(outer, keyword, find, NO_SOURCES);
  }
}

const NO_SOURCES = new Map<string, Source[]>();
const DECLARATIONS = { global: /global\s(?<=(?:^|[:;])[ \t]*global\s)/m, nonlocal: /\bnonlocal\s/ };
