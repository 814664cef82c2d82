// Evaluates `object.name`.
//
//     client.get         # a method, bound to `client`
//     client.headers     # what a property returns, or what a method assigns
//     super().close      # found in the next class in the MRO of `self`
import { field, fold } from "./constants.js";
import { found, unknownBecause, type Lookup, MISSING, type Source, UNKNOWN_LOOKUP } from "./lookup.js";
import { ModelPart } from "./part.js";
import { foreignMembers } from "./standard-classes.js";
import {
  widen,
  type ClassValue,
  type Instance,
  instanceOf,
  isKnown,
  hasSource,
  literal,
  nameOf,
  positionalArguments,
  UNKNOWN,
  type Value,
  type Values,
} from "./values.js";

/** Attributes that any object or class is assumed to have. Optional protocol methods are not among them. */
const UNIVERSAL =
  /^(?:mro|__(?:init|new|doc|module|name|qualname|repr|str|hash|eq|ne|[lg][te]|dir|format|sizeof|reduce(?:_ex)?|getstate|[sd]e[tl]attr|getattribute|init_subclass|subclasshook|subclasses|bases?|mro|annotations|weakref|slots|dataclass_fields|match_args|members|abstractmethods|orig_bases)__)$/;

export class Attributes extends ModelPart {
  get(object: Value, name: string): Lookup {
    if (name === "__dict__") return found([{ kind: "namespace", of: object }]);
    const method = () => found([{ kind: "builtin-method", of: object, name }]);
    switch (object.kind) {
      case "module":
        return this.model.modules.attribute(object.module, name);
      case "instance":
        return name === "__class__" ? found([object.of]) : this.#ofInstance(object, name);
      case "class":
        return this.#ofClass(object, name);
      case "super": {
        const { self, after } = object;
        const member = this.model.classes.member(self.kind === "class" ? self : self.of, name, after);
        if (member.status === "missing") return UNIVERSAL.test(name) ? UNKNOWN_LOOKUP : member;
        return { ...member, values: () => this.bound(member.values(), self) };
      }
      case "function": {
        if (name === "__call__" || name === "__wrapped__") return found([object]);
        if (name === "__func__" || name === "fget") return found([{ ...object, role: "plain", self: undefined }]);
        const [only, ...others] = this.model.options.isCautious ? [] : this.model.decorators.objectsFor(object);
        return only && others.length === 0 ? this.get(only, name) : UNKNOWN_LOOKUP;
      }
      case "external":
        return this.model.library.attribute(object.name, name);
      case "record":
        return Object.hasOwn(object.fields, name) ? found(object.fields[name] ?? UNKNOWN) : UNKNOWN_LOOKUP;
      case "literal":
        if (typeof object.value === "string") return lacks("str", name) ? MISSING : method();
        // None adds no values, since the code is assumed to read the attribute only when the object is not None.
        return object.value === null
          ? { ...UNKNOWN_LOOKUP, values: () => [] }
          : { ...UNKNOWN_LOOKUP, values: () => fold([[object]], (of) => field(of, name)) };
      case "collection":
        return method();
      case "namespace":
        return method();
      default:
        return UNKNOWN_LOOKUP;
    }
  }

  /** Applies the descriptor protocol to class members that are accessed through an instance or through the class. */
  bound(members: Values, object: Instance | ClassValue): Values {
    const of = object.kind === "class" ? object : object.of;
    return members.flatMap((member): Values => {
      if (member.kind === "instance" && this.model.classes.member(member.of, "__get__").owner) {
        const given =
          object.kind === "class"
            ? []
            : this.model.calls.callSpecialMethod(
                member,
                ["__get__"],
                member.of.place,
                positionalArguments([object], [of]),
              );
        const results = given.filter(
          (value) => isKnown(value) && !(value.kind === "instance" && value.of === member.of),
        );
        return [...widen(results), ...UNKNOWN];
      }
      if (member.kind !== "function" || member.role === "static" || member.self) return [member];
      if (member.role === "class") return [{ ...member, self: of }];
      if (object.kind === "class") return [member];
      const method = { ...member, self: object };
      if (member.role !== "property") return [method];
      const result = this.model.calls.result({ ...method, role: "plain" }, positionalArguments, member.place);
      return result.length > 0 ? widen(result) : UNKNOWN;
    });
  }

  #ofInstance(object: Instance, name: string): Lookup {
    const look = (): Lookup => {
      const { classes, hooks } = this.model;
      const member = classes.member(object.of, name);
      const isMethod = member.sources.length > 0 && member.sources.every(({ binding }) => binding.kind === "def");
      const assigned = isMethod ? [] : classes.assignments(object.of, name);
      if (member.status === "found" || assigned.length > 0) {
        const values = () => this.#values(object, name, member, assigned);
        return found(
          () => this.model.rememberValues(this.model.bodyOf(object.of), key("values"), values),
          [...member.sources, ...assigned],
          member.owner,
        );
      }
      if (UNIVERSAL.test(name) || classes.isDeclared(object.of, name)) return found(UNKNOWN);
      const fromHook = hooks.ofObject(object, name);
      if (fromHook && fromHook.status !== "missing") return fromHook;
      return member.status === "unknown" ? member : this.#absent(object.of, name, true, fromHook);
    };
    // Instances with type arguments are rare, so each list of type arguments gets its own cache key.
    const key = (what: string) =>
      object.typeArguments ? this.#keyFor(object, `${what} ${name}`) : `${what} ${object.isExact} ${name}`;
    return this.model.remember(this.model.bodyOf(object.of), key("attribute"), look, UNKNOWN_LOOKUP);
  }

  readonly #typeArgumentIds = new WeakMap<object, number>();
  #nextId = 0;

  #keyFor({ typeArguments = [] }: Instance, question: string): string {
    if (!this.#typeArgumentIds.has(typeArguments)) this.#typeArgumentIds.set(typeArguments, this.#nextId++);
    return `${question} ${this.#typeArgumentIds.get(typeArguments)}`;
  }

  #values(object: Instance, name: string, member: Lookup, assigned: readonly Source[]): Values {
    const { annotations, names, options } = this.model;
    const sources = [...member.sources, ...assigned];
    const inferred = () => {
      const set = assigned.flatMap((source) => names.valuesFrom(source, name));
      return widen([...(member.status === "found" ? this.bound(member.values(), object) : []), ...set]);
    };
    const [stated] = options.isCautious
      ? []
      : sources.flatMap(({ binding, frame }) => {
          const annotation =
            binding.kind === "declared"
              ? binding.annotation
              : binding.kind === "assign"
                ? binding.source.annotation
                : null;
          const owner = frame.definition?.kind === "class" ? frame.definition : (frame.parent?.definition ?? null);
          const context = { owner: owner?.kind === "class" ? owner : null, self: object };
          return annotation ? [annotations.instances(annotation, { frame, at: binding.at }, context)] : [];
        });
    const isDescriptor = stated?.some(
      (value) => value.kind === "instance" && this.model.classes.member(value.of, "__get__").owner,
    );
    return stated && !isDescriptor && stated.some((value) => hasSource(value) || value.kind === "collection")
      ? stated
      : inferred();
  }

  #ofClass(of: ClassValue, name: string): Lookup {
    const { classes, hooks } = this.model;
    if (name === "__name__") return found(widen(literal(nameOf(of))));
    const member = classes.member(of, name);
    if (member.status === "found") {
      const isEnumMember = member.sources[0]?.binding.kind === "assign" && !name.startsWith("_") && classes.isEnum(of);
      return found(
        () => (isEnumMember ? [instanceOf(of, true)] : widen(this.bound(member.values(), of))),
        member.sources,
        member.owner,
      );
    }
    const assigned = classes.assignments(of, name);
    if (assigned.length > 0 || UNIVERSAL.test(name) || classes.isDeclared(of, name)) return found(UNKNOWN, assigned);
    const metaclass = classes.metaclass(of);
    const onMetaclass = metaclass && typeof metaclass !== "string" ? classes.member(metaclass, name) : null;
    if (onMetaclass?.status === "found") return found(UNKNOWN, onMetaclass.sources, onMetaclass.owner);
    return hooks.ofClass(of) ?? (member.status === "unknown" ? member : this.#absent(of, name, false, null));
  }

  #absent(of: ClassValue, name: string, onInstance: boolean, fromHook: Lookup | null): Lookup {
    const obstacle = this.model.options.isCautious ? "computed" : this.model.classes.obstacle(of, name, onInstance);
    return obstacle ? unknownBecause(obstacle) : (fromHook ?? MISSING);
  }
}

export function lacks(type: string, name: string): boolean {
  return !name.startsWith("__") && foreignMembers(type)?.has(name) === false;
}
