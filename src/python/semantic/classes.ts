// Resolves a class's ancestors, and the attributes of the class and its instances.
//
//     class Api(Mixin, Client):        # members are looked up in MRO order
//         retries = 3                  # bound in the body
//         def __init__(self): self.pool = Pool()     # set on the instance
//     Api.default = Api()              # set from outside
import { limit } from "../../model/limits.js";
import type { ClassDefinition, Expression } from "../syntax/tree.js";
import { dottedName, withoutArguments } from "../syntax/walk.js";
import { mayContain } from "./filters.js";
import type { Frame, Place } from "./frame.js";
import { found, unknownBecause, type Lookup, MISSING, type Obstacle, type Source } from "./lookup.js";
import { ModelPart } from "./part.js";
import { reflectedWrites } from "./reflection.js";
import { foreignMembers, isEmptyBase, standardName } from "./standard-classes.js";
import { type ClassValue, external, isNone, stringsOf, UNKNOWN, type Values } from "./values.js";

/** A class whose source is available, or else the dotted name of an external class ("" for a computed base). */
export type Ancestor = ClassValue | string;

export const isResolvedClass = (ancestor: Ancestor): ancestor is ClassValue => typeof ancestor !== "string";

export class Classes extends ModelPart {
  /** One value for each definition, so that classes can be compared by identity. */
  classOf(node: ClassDefinition, place: Place): ClassValue {
    const { definition } = this.model.inside(node, place);
    return definition?.kind === "class" ? definition : { kind: "class", node, place };
  }

  bases(of: ClassValue): readonly Ancestor[] {
    const find = () => {
      const written = of.node.bases.flatMap(({ keyword, value }) => (keyword === null ? value : []));
      return written
        .flatMap((base) => withMetaclassArguments(base)?.slice(1) ?? base)
        .map((base) => this.#ancestor(base, of.place));
    };
    return this.model.remember(this.model.bodyOf(of), "bases", find, [""]);
  }

  /** The class, then its ancestors, by C3 linearisation. */
  resolutionOrder(of: ClassValue): readonly Ancestor[] {
    const find = () => {
      const bases = this.bases(of).filter((base) => base !== "object");
      const lines = [
        ...bases.map((base) => (isResolvedClass(base) ? [...this.resolutionOrder(base)] : [base])),
        [...bases],
      ];
      const order: Ancestor[] = [of];
      for (
        let left = lines.filter((line) => line.length > 0);
        left.length > 0;
        left = left.filter((line) => line.length > 0)
      ) {
        const heads = left.flatMap((line) => line.slice(0, 1));
        // The ancestors of external classes are unknown, so there may be no consistent order.
        const next = heads.find((head) => left.every((line) => line.indexOf(head) < 1)) ?? heads[0] ?? "";
        if (order.push(next) > limit("nestingDepth")) return [of, ""];
        left = left.map((line) => line.filter((one) => one !== next));
      }
      return order;
    };
    return this.model.remember<readonly Ancestor[]>(this.model.bodyOf(of), "order", find, [of, ""]);
  }

  inherits(of: ClassValue, base: ClassValue): boolean {
    return this.resolutionOrder(of).includes(base);
  }

  inheritsForeign(of: ClassValue, name: string | RegExp): boolean {
    return this.resolutionOrder(of).some((one) => {
      return (
        !isResolvedClass(one) && (typeof name === "string" ? standardName(one) === name : name.test(standardName(one)))
      );
    });
  }

  isEnum(of: ClassValue): boolean {
    return this.inheritsForeign(of, /(?:Enum|Flag)$/);
  }

  metaclass(of: ClassValue): Ancestor | null {
    for (const { node, place } of this.resolutionOrder(of).filter(isResolvedClass)) {
      const [stated] = node.bases.flatMap(({ keyword, value }) =>
        keyword === "metaclass" ? value : (withMetaclassArguments(value)?.[0] ?? []),
      );
      if (stated) return this.#ancestor(stated, place);
    }
    return null;
  }

  /** Looks up an unbound member in the class bodies. With `after`, it starts after that class, as `super()` does. */
  member(of: ClassValue, name: string, after?: ClassValue): Lookup {
    const order = this.resolutionOrder(of);
    let foreign: Lookup | null = null;
    for (const ancestor of order.slice(after ? order.indexOf(after) + 1 : 0)) {
      if (!isResolvedClass(ancestor)) {
        const members = foreignMembers(ancestor);
        const values = ancestor === "" ? UNKNOWN : external(`${ancestor}().${name}`);
        if (members?.has(name)) return foreign ?? found(values);
        if (!members) foreign ??= unknownBecause(ancestor === "" ? "computed" : "foreign-base", values);
        continue;
      }
      const own = this.#own(ancestor, name);
      // An external class that comes earlier in the MRO may override the member.
      if (own) return foreign && !this.model.options.isCautious ? { ...own, values: () => UNKNOWN } : own;
    }
    return foreign ?? MISSING;
  }

  /** The names that a class's own body binds. */
  ownNames(of: ClassValue): readonly string[] {
    const body = this.model.bodyOf(of);
    const list = () => [...body.scope.bindings.keys()].filter((name) => /^[^.*]+$/.test(name) && this.#own(of, name));
    return this.model.remember<readonly string[]>(body, "names of its own", list, []);
  }

  /** The statements in methods that set an attribute of `self` or `cls`. */
  assignments(of: ClassValue, name: string): readonly Source[] {
    return this.resolutionOrder(of)
      .filter(isResolvedClass)
      .flatMap((owner) => {
        const body = this.model.bodyOf(owner);
        const find = () => {
          const filter = new RegExp(String.raw`\.${name}\b(?![.(\[])`);
          const frames = mayContain(owner.node.body.text, filter) ? this.model.search.frames(body, filter) : [];
          return frames.flatMap((frame) => {
            const receiver = receiverIn(frame, body);
            return receiver ? this.model.names.all(`${receiver}.${name}`, frame) : [];
          });
        };
        return this.model.remember<readonly Source[]>(body, `self.${name}`, find, []);
      });
  }

  /** The attributes that a class's own `__init__` sets. */
  constructedAttributes(of: ClassValue): Source[] {
    const body = this.model.bodyOf(of);
    return this.model.names.final("__init__", body).flatMap(({ binding }) => {
      const frame = binding.kind === "def" ? this.model.inside(binding.node, { frame: body, at: binding.at }) : null;
      const prefix = frame && `${receiverIn(frame, body)}.`;
      return [...(frame?.scope.bindings ?? [])].flatMap(([name, [first]]) => {
        return frame &&
          prefix &&
          first?.kind === "assign" &&
          name.startsWith(prefix) &&
          !name.includes(".", prefix.length)
          ? { binding: first, frame }
          : [];
      });
    });
  }

  /** Whether the attribute is named in `__slots__`, or by a string literal in a `setattr` call. */
  isDeclared(of: ClassValue, name: string): boolean {
    return this.resolutionOrder(of)
      .filter(isResolvedClass)
      .some((owner) => {
        if (!mayContain(owner.node.body.text, name)) return false;
        const body = this.model.bodyOf(owner);
        const slots = (this.#own(owner, "__slots__")?.values() ?? []).flatMap(
          (value) => this.model.collections.contentsOf(value).entries,
        );
        const isSlot = slots.some(({ key, value }) => stringsOf((key ?? value)()).includes(name));
        return isSlot || reflectedWrites(body, this.model).some((write) => write.name === name);
      });
  }

  /** Why a class, or with `onInstance` its instances, may have a member that no statement names. */
  obstacle(of: ClassValue, name: string, onInstance: boolean): Obstacle | null {
    const metaclass = this.metaclass(of);
    if (metaclass !== null && !isResolvedClass(metaclass) && !isEmptyBase(metaclass)) return "foreign-base";
    const metaclasses =
      metaclass !== null && isResolvedClass(metaclass) ? this.resolutionOrder(metaclass).filter(isResolvedClass) : [];
    if (metaclasses.some((one) => this.model.search.mentions(this.model.bodyOf(one), name, true))) return "computed";
    let obstacle: Obstacle | null = null;
    for (const owner of this.resolutionOrder(of).filter(isResolvedClass)) {
      const body = this.model.bodyOf(owner);
      if (body.scope.omission) return body.scope.omission;
      const computed = (frame: Frame) =>
        reflectedWrites(frame, this.model).flatMap((write) => (write.name === null ? write.receiver : []));
      const receivers = computed(body);
      if (receivers.includes("cls") || receivers.includes("") || this.#decoratorMayAdd(owner, name)) return "computed";
      if (computed(owner.place.frame).includes(owner.node.name)) return "computed";
      if (onInstance && receivers.includes("self")) obstacle = "instance-state";
    }
    return obstacle;
  }

  /** Whether one of the class's decorators may add the member. */
  #decoratorMayAdd({ node, place }: ClassValue, name: string): boolean {
    return node.decorators
      .flatMap((one) => this.model.evaluate(withoutArguments(one), place))
      .some((decorator) => {
        if (decorator.kind !== "function" && decorator.kind !== "class") return false;
        const body = this.model.bodyOf(decorator);
        const setsAny =
          decorator.kind === "function" && reflectedWrites(body, this.model).some((write) => write.name === null);
        return (
          setsAny ||
          this.model.search.mentions(body, name, true) ||
          this.model.search.mentions(body, "__getattr__", true)
        );
      });
  }

  #own(of: ClassValue, name: string): Lookup | null {
    const { names } = this.model;
    const body = this.model.bodyOf(of);
    const find = () => {
      const outside = `${of.node.name}.${name}`;
      const isSetOutside = of.place.frame.scope.bindings.has(outside);
      if (!isSetOutside && !body.isParsed && !mayContain(of.node.body.text, name)) return null;
      const inBody = names.final(name, body);
      // A binding under `TYPE_CHECKING` describes a member that is added at run time.
      const typed =
        inBody.length > 0
          ? []
          : names.all(name, body).filter(({ binding }) => binding.at.arm.isTyping && binding.kind !== "def");
      const sources = [...(isSetOutside ? names.all(outside, of.place.frame) : []), ...inBody, ...typed];
      return sources.length > 0 ? found(() => names.valuesOf(sources, name), sources, of) : null;
    };
    return this.model.remember(body, `own ${name}`, find, null);
  }

  #ancestor(expression: Expression, place: Place): Ancestor {
    const head = expression.kind === "subscript" ? expression.object : expression;
    const values: Values = this.model.evaluate(head, place).filter((value) => !isNone(value));
    const [value] = values.length > 1 ? values.filter(({ kind }) => kind === "class" || kind === "external") : values;
    if (value?.kind === "type" && value.expression.kind === "subscript")
      return this.#ancestor(value.expression, value.place);
    if (value?.kind === "class") return value;
    return value?.kind === "external" && !value.name.includes("(") ? value.name : "";
  }
}

/** The name of the first parameter, usually `self`, of the method that is this frame or encloses it. */
function receiverIn(frame: Frame, body: Frame): string | undefined {
  if (frame === body || frame.definition?.kind !== "function" || !frame.parent) return undefined;
  if (frame.parent !== body) return receiverIn(frame.parent, body);
  const isFactory =
    frame.definition.node.kind === "def" &&
    frame.definition.node.name === "__new__" &&
    frame.scope.bindings.has("self");
  return isFactory ? "self" : frame.scope.parameters[0]?.name;
}

/** The arguments of `with_metaclass(Meta, Base)`, which sets a metaclass in both Python 2 and 3. */
function withMetaclassArguments(base: Expression): Expression[] | null {
  const matches = base.kind === "call" && dottedName(base.callee)?.endsWith("with_metaclass");
  return matches ? base.arguments.map(({ value }) => value) : null;
}
