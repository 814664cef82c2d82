// A `__getattr__` hook provides names that no statement binds. It is evaluated with the name, to see if it can return.
//
//     def __getattr__(name):
//         if name in _MOVED: return getattr(import_module(_MOVED[name]), name)
//         raise AttributeError(name)
import { lastName, parentName } from "../syntax/imports.js";
import type { Expression } from "../syntax/tree.js";
import { descendants } from "../syntax/walk.js";
import type { Module } from "./environment.js";
import { Frame, type Place } from "./frame.js";
import { found, unknownBecause, type Lookup, MISSING } from "./lookup.js";
import { ModelPart } from "./part.js";
import { replacementOf } from "./replacement.js";
import {
  type ClassValue,
  type Instance,
  hasSource,
  type Lazy,
  literal,
  positionalArguments,
  UNKNOWN,
  type Value,
  type Values,
} from "./values.js";

/** A hook that raises for this made-up name is assumed to provide only a fixed set of names. */
const MADE_UP_NAME = "no_such_name_3f9a";
const IDENTIFIER = /^[A-Za-z_]\w*$/;
const IMPORT_PATH = /^[\w.:]+$/;

export class Hooks extends ModelPart {
  /** Null when the module has no hook. */
  ofModule(module: Module, name: string): Lookup | null {
    const hooks = this.#hooksOf(module);
    if (hooks.length === 0 || name === "__getattr__") return null;
    const answer = this.#cachedRun(() => hooks, name, this.model.topLevel(module));
    if (answer.status === "missing" || (answer.status === "found" && answer.values().some(hasSource))) return answer;
    const listed = this.#listed(module, name);
    if (answer.status === "found") return listed ? { ...answer, values: listed } : answer;
    if (listed) return { ...found(listed), isListed: true };
    return this.listedNames(module).size > 0 ? { ...answer, isListed: false } : answer;
  }

  /** Null when the object's class has no hook. */
  ofObject(object: Instance, name: string): Lookup | null {
    const { attributes, classes } = this.model;
    if (classes.member(object.of, "__getattribute__").owner) return unknownBecause("getattr");
    const hook = classes.member(object.of, "__getattr__");
    if (!hook.owner) return null;
    if (this.model.options.isCautious) return unknownBecause("getattr");
    const hooks = () => attributes.bound(hook.values(), { ...object, isExact: true });
    return this.#cachedRun(hooks, name, this.model.bodyOf(object.of));
  }

  /** A metaclass's hook provides attributes for its classes. */
  ofClass(object: ClassValue): Lookup | null {
    const metaclass = this.model.classes.metaclass(object);
    return typeof metaclass === "object" && metaclass && this.model.classes.member(metaclass, "__getattr__").owner
      ? unknownBecause("getattr")
      : null;
  }

  /** The names that a module's hook may provide, guessed from the strings and tables that it uses. */
  candidates(module: Module): string[] {
    const hooks = this.#hooksOf(module);
    const compared = hooks.flatMap((hook) =>
      hook.kind === "function" ? this.#stringsIn(this.model.bodyOf(hook)) : [],
    );
    return hooks.length === 0 ? [] : [...new Set([...compared, ...this.listedNames(module).keys()])];
  }

  /**
   * The names that a lazy module lists in a table or for type checkers, each with the values that are listed for it.
   */
  listedNames(module: Module): ReadonlyMap<string, () => Values> {
    const frame = this.model.topLevel(module);
    const list = () => {
      const names = new Map<string, () => Values>();
      for (const { key, value } of this.#tables(frame).flatMap((table) =>
        table.kind === "dict" ? table.entries : [],
      )) {
        if (key?.kind !== "string") continue;
        const strings = stringsIn(value);
        // Both `{"module": ["name"]}` and `{"name": "module"}` are in use.
        if (value.kind === "sequence" && value.type !== "tuple") {
          for (const name of strings)
            if (IDENTIFIER.test(name)) names.set(name, () => this.#follow(name, [key.value], module));
        } else if (IDENTIFIER.test(key.value) && strings.some((text) => IMPORT_PATH.test(text))) {
          names.set(key.value, () => this.#follow(key.value, strings, module));
        }
      }
      const stub = module.stub?.();
      const described = stub ? [frame, new Frame({ ...module, parse: () => stub }, null)] : [frame];
      for (const source of described) {
        for (const [name, [binding]] of source.scope.bindings) {
          const isListed =
            binding &&
            (source !== frame || (binding.at.arm.isTyping && this.#isExported(name, binding, module, names)));
          if (isListed && name !== "*")
            names.set(name, () => this.model.names.valuesFrom({ binding, frame: source }, name));
        }
      }
      return names;
    };
    return this.model.remember(frame, "listed", list, new Map());
  }

  /** Most `TYPE_CHECKING` imports are only for annotations. Those that are exported are in `__all__` or in a table. */
  #isExported(
    name: string,
    binding: { readonly kind: string },
    module: Module,
    inTables: ReadonlyMap<string, unknown>,
  ): boolean {
    return (
      binding.kind === "from" && (inTables.has(name) || this.model.modules.exports(module)?.names.has(name) === true)
    );
  }

  #listed(module: Module, name: string): (() => Values) | undefined {
    return this.listedNames(module).get(name);
  }

  /** An object that replaces the module in `sys.modules` counts as a hook that cannot be evaluated. */
  #hooksOf(module: Module): Values {
    const frame = this.model.topLevel(module);
    const find = () => {
      if (replacementOf(frame, this.model)) return UNKNOWN;
      const sources = frame.scope.bindings.has("__getattr__") ? this.model.names.final("__getattr__", frame) : [];
      return sources.length > 0 && this.model.options.isCautious
        ? UNKNOWN
        : this.model.names.valuesOf(sources, "__getattr__");
    };
    return this.model.remember(frame, "hooks", find, UNKNOWN);
  }

  /** `home` is the body of the module or class that has the hook. */
  #cachedRun(hooks: Lazy<Values>, name: string, home: Frame): Lookup {
    return this.model.remember(home, `hook ${name}`, () => this.#run(hooks(), name, home), unknownBecause("getattr"));
  }

  #run(hooks: Values, name: string, home: Frame): Lookup {
    const [hook] = hooks;
    if (hook?.kind !== "function" || hooks.length > 1 || this.model.decorators.wrappers(hook).length > 0)
      return unknownBecause("getattr");
    const run = (asked: string) => {
      const frame = this.model.calls.invoke(hook, positionalArguments(literal(asked)));
      return { frame, values: frame && !frame.scope.omission ? this.model.calls.returnedBy(frame) : UNKNOWN };
    };
    const { frame, values } = run(name);
    if (!frame) return unknownBecause("getattr");
    if (values.length === 0) return { ...MISSING, hook: frame };
    const hasFixedNames = this.model.remember(home, "is closed", () => run(MADE_UP_NAME).values.length === 0, false);
    return hasFixedNames || values.every(hasSource) ? { ...found(values), hook: frame } : unknownBecause("getattr");
  }

  /** The expressions that may be lookup tables: those in the hook, and the values of module variables that it uses. */
  #tables(module: Frame): Expression[] {
    const code = (module.scope.bindings.get("__getattr__") ?? []).flatMap((binding) => {
      if (binding.kind === "assign") return binding.source.value ? descendants(binding.source.value) : [];
      if (binding.kind !== "def") return [];
      const body = this.model.inside(binding.node, { frame: module, at: binding.at });
      return this.model.search.everywhere(body, "").map(({ expression }) => expression);
    });
    const replacement = replacementOf(module, this.model);
    const parts = [...code, ...(replacement ? descendants(replacement) : [])];
    const named = [...new Set(parts.flatMap((part) => (part.kind === "name" ? part.name : [])))];
    const assigned = named.flatMap((name) => module.scope.bindings.get(name) ?? []);
    return [
      ...parts,
      ...assigned.flatMap((binding) => (binding.kind === "assign" ? (binding.source.value ?? []) : [])),
    ];
  }

  #stringsIn(body: Frame): string[] {
    const { collections, search } = this.model;
    const keysOf = (value: Value): Values => {
      return value.kind === "collection"
        ? collections.contentsOf(value).entries.flatMap(({ key, value }) => (key ?? value)())
        : [value];
    };
    const valuesOf = ({ expression, ...place }: Place & { expression: Expression }): Values => {
      if (expression.kind === "string") return literal(expression.value);
      return expression.kind === "name" ? this.model.evaluate(expression, place).flatMap(keysOf) : [];
    };
    const texts = search.everywhere(body, "").flatMap(valuesOf);
    return texts.flatMap((one) =>
      one.kind === "literal" && typeof one.value === "string" && IDENTIFIER.test(one.value) ? one.value : [],
    );
  }

  /** A hint is `module`, `module:name` or `module.name`, and its module may be relative. */
  #follow(name: string, hints: readonly string[], home: Module): Values {
    const { environment, modules } = this.model;
    for (const hint of hints) {
      const [path = "", attribute = name] = hint.split(":");
      for (const dotted of [`${home.name}.${path.replace(/^\./, "")}`, path]) {
        const direct = environment.module(dotted);
        const holder = direct ?? (lastName(dotted) === name ? environment.module(parentName(dotted)) : undefined);
        const values = holder && holder !== home ? modules.attribute(holder, direct ? attribute : name).values() : [];
        if (values.some(hasSource)) return values;
      }
    }
    return UNKNOWN;
  }
}

function stringsIn(expression: Expression): string[] {
  return descendants(expression).flatMap((part) => (part.kind === "string" ? part.value : []));
}
