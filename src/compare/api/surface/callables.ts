import type { Expression } from "../../../python/syntax/tree.js";
import { decoratorNames, descendants } from "../../../python/syntax/walk.js";
import type { CallParameter } from "../breakage.js";
import { isMarker } from "./builtins.js";
import { isOwn } from "./classes.js";
import { type ClassEntity, type FunctionEntity, keyOf } from "./entities.js";
import { fieldParameters, generatesConstructor } from "./fields.js";
import { type Binding, prevailing } from "./scope.js";
import type { Surface } from "./surface.js";

/** How a function or class is called. */
export interface Callable {
  /** Where the parameters are written. */
  readonly origin: string;
  /** Without `self` or `cls`. */
  readonly parameters: readonly CallParameter[];
  /** The decorators that may stand between the caller and these parameters. */
  readonly wrappers: readonly string[];
  /** Whether a wrapper speaks of a parameter, and so may still take it. */
  wrapperMentions(parameter: string): boolean;
}

const TRANSPARENT =
  /^(?:staticmethod|classmethod|abstract\w+|final|override|deprecated|(?:async)?contextmanager|lru_cache|cache|wraps|dataclass|total_ordering)$/;

/** The function that a call runs; a class when its constructor is generated or absent; null when it cannot be told. */
export function callTarget(
  entity: ClassEntity | FunctionEntity,
  surface: Surface,
): ClassEntity | FunctionEntity | null {
  if (entity.kind === "function") return entity;
  const { classes } = surface;
  const order = classes.resolutionOrder(entity);
  const metaclasses = order.filter(isOwn).map((ancestor) => classes.metaclass(ancestor) ?? "builtins.type");
  if (metaclasses.some((one) => (isOwn(one) ? classes.members(one).has("__call__") : !isMarker(one)))) return null;

  for (const name of ["__init__", "__new__"]) {
    for (const owner of order) {
      if (!isOwn(owner)) {
        if (isMarker(owner)) continue;
        if (name === "__init__" && classes.members(entity).has("__new__")) break;
        return null;
      }
      const { bindings } = classes.scope(owner);
      const binding = prevailing(bindings.get(name)) ?? spelledOut(prevailing(bindings.get("__new__")));
      const method = binding && surface.memberEntity({ owner, binding, mayBeOverridden: false });
      if (method) return method.kind === "function" ? { ...method, receiver: "bound" } : null;
      if (generatesConstructor(owner, surface)) return owner;
      if (owner.node.body.parse().omission || wrappersOf(owner).length > 0) return null;
    }
  }
  return entity;
}

/** A `__new__` that names its parameters says more than an inherited `__init__`, which a factory never reaches. */
function spelledOut(binding: Binding | undefined): Binding | undefined {
  const parameters = binding?.kind === "def" ? binding.node.signature.parse()?.parameters : undefined;
  return parameters?.every(({ kind }) => !kind.startsWith("*")) ? binding : undefined;
}

export function callableOf(target: ClassEntity | FunctionEntity, surface: Surface): Callable | null {
  const parameters = target.kind === "function" ? declaredParameters(target) : generatedParameters(target, surface);
  if (!parameters) return null;
  const decorators = [target, target.place.owner].flatMap((one) => {
    return one && (one === target || target.node.name === "__init__") ? one.node.decorators : [];
  });
  return {
    origin: keyOf(target),
    parameters,
    wrappers: target.kind === "function" ? wrappersOf(target) : [],
    wrapperMentions: (name) => decorators.some((decorator) => mentions(decorator, name, target, surface)),
  };
}

function wrappersOf({ node }: ClassEntity | FunctionEntity): string[] {
  return decoratorNames(node.decorators).filter((name) => !TRANSPARENT.test(name));
}

function generatedParameters(entity: ClassEntity, surface: Surface): CallParameter[] | null {
  return generatesConstructor(entity, surface) ? fieldParameters(entity, surface) : [];
}

function declaredParameters({ node, receiver }: FunctionEntity): CallParameter[] | null {
  const parameters = node.signature.parse()?.parameters;
  if (!parameters) return null;
  const skipsFirst = receiver !== "none" && parameters[0]?.kind !== "*";
  return parameters.slice(Number(skipsFirst)).map(({ name, kind, default: value }) => ({
    name,
    // The convention from before `/` (PEP 484).
    kind: kind === "ordinary" && name.startsWith("__") && !name.endsWith("__") ? "positional-only" : kind,
    optional: value !== null || kind === "*" || kind === "**",
  }));
}

function mentions(
  decorator: Expression,
  name: string,
  { place }: ClassEntity | FunctionEntity,
  surface: Surface,
): boolean {
  const isNamed = descendants(decorator).some((part) => {
    if (part.kind === "call") return part.arguments.some(({ keyword }) => keyword === name);
    return part.kind === "string" && part.value === name;
  });
  if (isNamed) return true;
  const wrapper = surface.evaluate(decorator.kind === "call" ? decorator.callee : decorator, place);
  const text = wrapper.kind === "function" || wrapper.kind === "class" ? wrapper.node.body.text : "";
  return text.includes(`"${name}"`) || text.includes(`'${name}'`);
}
