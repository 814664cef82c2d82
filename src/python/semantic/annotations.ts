// Evaluates type annotations to the values that they describe.
//
//     def test_client(self) -> "FlaskClient": ...
//     params: Optional[list[Parameter]]
//     def __enter__(self: T) -> T: ...
import type { Expression } from "../syntax/tree.js";
import { descendants, lastWord } from "../syntax/walk.js";
import { lastName } from "../syntax/imports.js";
import type { Place } from "./frame.js";
import { bindArguments, declaredParameters } from "./parameters.js";
import { ModelPart } from "./part.js";
import {
  type Arguments,
  type ClassValue,
  collection,
  exactContents,
  external,
  type FunctionValue,
  type Instance,
  instanceOf,
  isKnown,
  isNone,
  hasSource,
  type Lazy,
  literal,
  ownerOf,
  partialContents,
  UNKNOWN,
  type Value,
  type Values,
} from "./values.js";

/** The context that is needed to resolve `Self` and type variables. */
export interface Context {
  /** The class in which the annotation is written. */
  readonly owner?: ClassValue | null;
  readonly self?: Instance | ClassValue;
  variable?(name: string): Values | undefined;
}

const TYPING =
  /^(?:typing|typing_extensions|collections(?:\.abc)?|contextlib|dataclasses)\.\w+$|^(?:list|set|frozenset|tuple|dict|type)$/;
const WRAPPER_TYPES = /^(?:Annotated|Final|ClassVar|Required|NotRequired|ReadOnly|InitVar|Awaitable)$/;
const ITERABLE_TYPES =
  /^(?:list|set|frozenset|deque|(?:Mutable|Abstract|Frozen)?(?:List|Set|Sequence)|Deque|Collection|(?:Async)?(?:Iterable|Iterator|Generator)|(?:Keys|Values)View)$/;
const MAPPING = /^(?:dict|defaultdict|(?:Ordered|Default)?Dict|(?:Mutable)?Mapping)$/;
const UNINFORMATIVE_TYPES = /^(?:object|type|typing(?:_extensions)?\.\w+)$/;
const MAX_DEPTH = 12;

const parsedStrings = new WeakMap<Expression, Expression | null>();

export class Annotations extends ModelPart {
  isGeneric(name: string): boolean {
    return TYPING.test(name);
  }

  instances(annotation: Expression, place: Place, context: Context = {}, depth = 0): Values {
    if (this.model.options.isCautious || depth > MAX_DEPTH) return UNKNOWN;
    const inner = (part: Expression) => this.instances(part, place, context, depth + 1);
    if (annotation.kind === "constant") return annotation.text === "None" ? literal(null) : UNKNOWN;
    if (annotation.kind === "string") {
      const parsed = this.#parse(annotation);
      return parsed ? inner(parsed) : UNKNOWN;
    }
    if (annotation.kind === "operation")
      return annotation.operator === "|" ? annotation.operands.flatMap(inner) : UNKNOWN;
    const head = annotation.kind === "subscript" ? annotation.object : annotation;
    const index = annotation.kind === "subscript" ? annotation.index : null;
    const parts = index?.kind === "sequence" && index.type === "tuple" ? index.items : index ? [index] : [];
    return this.#types(head, place).flatMap((type) => {
      // A name that cannot be resolved, such as an unimported `Optional`, is assumed to be the one from `typing`.
      const name =
        type.kind === "external" && TYPING.test(type.name)
          ? lastName(type.name)
          : isKnown(type)
            ? null
            : lastWord(head);
      if (name && parts.length > 0) return this.#generic(name, parts, inner);
      if (type.kind !== "class" || parts.length === 0) return this.instancesOfType(type, context, depth);
      return [{ ...instanceOf(type, false), typeArguments: parts.map((part) => () => inner(part)) }];
    });
  }

  /** The values that a type describes, such as an instance for a class. */
  instancesOfType(type: Value, context: Context = {}, depth = 0): Values {
    const { owner, self } = context;
    const itself = self ?? owner;
    switch (type.kind) {
      case "class":
        return this.model.classes.inheritsForeign(type, "TypedDict") ? UNKNOWN : [instanceOf(type, false)];
      case "type":
        return this.instances(type.expression, type.place, context, depth + 1);
      case "type-variable": {
        const given =
          context.variable?.(type.name) ??
          (self?.kind === "instance" && owner ? this.#argumentOf(self, owner, type.name) : undefined);
        if (given?.some(isKnown)) return given;
        return type.bound ? this.instances(type.bound, type.place, {}, depth + 1) : UNKNOWN;
      }
      case "external":
        if (lastName(type.name) === "Self" && itself)
          return [itself.kind === "class" ? instanceOf(itself, false) : itself];
        return UNINFORMATIVE_TYPES.test(type.name) || type.name.includes("(") ? UNKNOWN : external(`${type.name}()`);
      default:
        return UNKNOWN;
    }
  }

  /** What a function's annotation says that this call returns. */
  returned(callee: FunctionValue, passed: Lazy<Arguments>): Values {
    const signature =
      callee.node.kind === "def" && !this.model.options.isCautious ? callee.node.signature.parse() : null;
    if (!signature?.returns) return UNKNOWN;
    const variable = (name: string): Values | undefined => {
      for (const [index, { name: parameter, annotation }] of signature.parameters.entries()) {
        const written = annotation?.kind === "string" ? this.#parse(annotation) : annotation;
        const isType = written?.kind === "subscript" && /^[tT]ype$/.test(lastWord(written.object));
        if (!written || lastWord(isType ? written.index : written) !== name) continue;
        const parameters = declaredParameters(callee);
        const given =
          index === 0 && callee.self
            ? [callee.self]
            : parameters && bindArguments(parameters, passed()).named.get(parameter)?.values();
        if (given) return isType ? given.flatMap((type) => this.instancesOfType(type)) : given;
      }
      return undefined;
    };
    return this.instances(signature.returns, callee.place, { owner: ownerOf(callee), self: callee.self, variable });
  }

  /** An annotation is trusted if it names a class. Otherwise inference may give more, such as a constant. */
  choose(stated: Values, inferred: Lazy<Values>): Values {
    if (stated.some((value) => this.#namesClass(value, 0))) return stated;
    const values = inferred();
    const isVague = (value: Value) => !isKnown(value) || (value.kind === "external" && stated.some(isKnown));
    return !values.some(isVague) || stated.every((value) => !isKnown(value) || isNone(value)) ? values : stated;
  }

  /** A cast does not replace a known class unless it narrows it, since the actual class's constructor is what runs. */
  cast(stated: Values, actual: Lazy<Values>): Values {
    const types = stated.filter((value) => value.kind === "class");
    const contradicts = (value: Value) =>
      value.kind === "class" && !types.some((type) => this.model.classes.inherits(type, value));
    return types.length > 0 && actual().some(contradicts) ? actual() : this.choose(stated, actual);
  }

  #namesClass(value: Value, depth: number): boolean {
    if (value.kind === "context") return value.entered().some(hasSource);
    if (value.kind === "callable") return value.result().some(({ kind }) => kind === "instance");
    if (value.kind !== "collection" || depth > 1) return hasSource(value);
    return value.contents().entries.some((entry) => entry.value().some((inner) => this.#namesClass(inner, depth + 1)));
  }

  /** An annotation may name what is defined further down. */
  #types(head: Expression, { frame, at }: Place): Values {
    const { definition } = frame;
    const early =
      head.kind === "name" && definition?.kind === "class" ? this.model.names.at(head.name, { frame, at }).sources : [];
    const isNested =
      early.length > 0 && early.every(({ binding }) => binding.kind === "class" || binding.kind === "assign");
    const place = definition?.kind === "class" && !isNested ? definition.place : { frame, at };
    const late = place.frame.definition ? place : place.frame.end;
    if (head.kind === "name") return this.model.names.lookup(head.name, late).values();
    return head.kind === "attribute"
      ? this.#types(head.object, { frame, at }).flatMap((object) =>
          this.model.attributes.get(object, head.name).values(),
        )
      : UNKNOWN;
  }

  #generic(name: string, parts: readonly Expression[], inner: (part: Expression) => Values): Values {
    const part = (index: number) => () => {
      const written = parts.at(index);
      return written ? inner(written) : UNKNOWN;
    };
    if (name === "Union") return parts.flatMap(inner);
    if (name === "Optional") return [...part(0)(), ...literal(null)];
    if (WRAPPER_TYPES.test(name)) return part(0)();
    if (name === "Coroutine") return part(-1)();
    if (name === "Callable") return [{ kind: "callable", result: part(-1) }];
    if (name.endsWith("ContextManager")) return [{ kind: "context", entered: part(0) }];
    if (/^[tT]ype$/.test(name)) return part(0)().flatMap((value) => (value.kind === "instance" ? value.of : UNKNOWN));
    if (ITERABLE_TYPES.test(name))
      return collection(/^(?:set|frozenset|\w*Set)$/.test(name) ? "set" : "list", () =>
        partialContents([{ value: part(0) }]),
      );
    if (MAPPING.test(name)) return collection("dict", () => partialContents([{ key: part(0), value: part(1) }]));
    if (!/^[tT]uple$/.test(name)) return UNKNOWN;
    const isOpen = parts.some((one) => one.kind === "starred" || (one.kind === "constant" && one.text === "..."));
    return collection("tuple", () =>
      isOpen ? partialContents([{ value: part(0) }]) : exactContents(parts.map((_, index) => ({ value: part(index) }))),
    );
  }

  /** An instance's type argument for a type variable of an ancestor: `Item` for `T` in `class Page(Base[Item])`. */
  #argumentOf({ of, typeArguments = [] }: Instance, owner: ClassValue, name: string, depth = 0): Values | undefined {
    const generic = of.node.bases.map(({ value }) => value).filter((base) => base.kind === "subscript");
    const declaring = generic.find((base) => /^(?:Generic|Protocol)$/.test(lastWord(base.object)));
    const written = (declaring ? [declaring] : generic).flatMap((base) => descendants(base.index));
    const variables = written.flatMap((one) => (one.kind === "name" ? this.#types(one, of.place) : []));
    const names = [...new Set(variables.flatMap((one) => (one.kind === "type-variable" ? one.name : [])))];
    const variable = (wanted: string) => typeArguments[names.indexOf(wanted)]?.();
    if (of === owner || depth > MAX_DEPTH) return variable(name);
    const bases = of.node.bases.flatMap(({ keyword, value }) =>
      keyword === null ? this.instances(value, of.place, { variable }) : [],
    );
    const next = bases.find((base) => base.kind === "instance" && this.model.classes.inherits(base.of, owner));
    return next?.kind === "instance" ? this.#argumentOf(next, owner, name, depth + 1) : undefined;
  }

  #parse(text: Expression & { value: string }): Expression | null {
    if (!parsedStrings.has(text)) {
      const [statement] = this.model.environment.installation.parser.parse(`_ = (${text.value.trim()})`).statements;
      parsedStrings.set(text, statement?.kind === "assign" ? statement.value : null);
    }
    return parsedStrings.get(text) ?? null;
  }
}
