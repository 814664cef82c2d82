import type { Definition } from "../model/api.js";
import { mayContain } from "../python/semantic/filters.js";
import type { Lookup } from "../python/semantic/lookup.js";
import type { Model } from "../python/semantic/model.js";
import {
  type ClassValue,
  type FunctionValue,
  isNone,
  nameOf,
  ownerOf,
  qualifiedName,
  type Value,
  type Values,
} from "../python/semantic/values.js";
import { lineage } from "../python/syntax/imports.js";

export type ClassOrFunction = ClassValue | FunctionValue;

export function isClassOrFunction(value: Value | undefined): value is ClassOrFunction {
  return value?.kind === "class" || value?.kind === "function";
}

/** The single value of a name, or undefined if it has several. `None` is ignored, since it is only a fallback. */
export function soleValue(values: Values): Value | undefined {
  const [only, ...others] = values.filter((value) => !isNone(value));
  return others.length === 0 ? only : undefined;
}

export function definitionOf({ node, place }: ClassOrFunction): Definition | undefined {
  const { path } = place.frame.module;
  return path === null ? undefined : { path, line: node.line };
}

/** Where a name is bound. An import is followed to the class or function that it imports. */
export function whereBound({ sources: [source], values, hook }: Lookup): Definition | undefined {
  const target = !source || source.binding.kind === "from" ? soleValue(values()) : undefined;
  if (isClassOrFunction(target) && !hook) return definitionOf(target);
  if (target?.kind === "module") return target.module.path === null ? undefined : { path: target.module.path, line: 1 };
  if (!source) return hook?.definition ? definitionOf(hook.definition) : undefined;
  const { path } = source.frame.module;
  return path === null ? undefined : { path, line: source.binding.line };
}

/** The values of a dotted name. Empty when some part of the name is missing or cannot be resolved. */
export function resolve(dotted: string, model: Model): Values {
  const [first = "", ...rest] = dotted.split(".");
  const top = model.environment.module(first);
  return rest.reduce<Values>(
    (holders, name) => {
      return holders.flatMap((holder) => {
        const lookup = model.attributes.get(holder, name);
        return lookup.status === "found" ? lookup.values() : [];
      });
    },
    top ? [{ kind: "module", module: top }] : [],
  );
}

/** The shortest path by which users import a class or function: `flask.Flask` for `flask.app.Flask`. */
export function publicName(value: ClassOrFunction, model: Model): string {
  const [owner, name] = [ownerOf(value), nameOf(value)];
  if (owner) return /^__(?:init|new)__$/.test(name) ? publicName(owner, model) : `${publicName(owner, model)}.${name}`;
  const home = lineage(value.place.frame.module.name).find((path) => {
    const module = model.environment.module(path);
    const mayExport = module && (mayContain(module.text(), name) || mayContain(module.text(), "import *"));
    return (
      mayExport && resolve(`${path}.${name}`, model).some((one) => isClassOrFunction(one) && one.node === value.node)
    );
  });
  return home === undefined ? qualifiedName(value) : `${home}.${name}`;
}
