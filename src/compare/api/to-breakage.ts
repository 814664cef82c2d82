import { append } from "../../model/group.js";
import type { Breakage, BrokenObject } from "./breakage.js";
import type { Difference } from "./difference.js";
import type { Differences } from "./differences.js";
import type { Modules } from "./surface/modules.js";

export function toBreakage({ modules, affected, removedModules }: Differences, old: Modules): Breakage {
  const broken = leadingToBreaks([...affected].filter((object) => object !== modules.get("")));
  const places = new Map([...broken].map((object, index) => [object, index]));
  return {
    importNames: old
      .submodules("")
      .flatMap((name) => old.withoutNamespaces(name))
      .sort(),
    modules: [...places].flatMap(([{ kind, name }, place]) => (kind === "module" ? [[name, place] as const] : [])),
    removedModules,
    objects: [...broken].map((object) => toObject(object, places, old)),
  };
}

function leadingToBreaks(objects: readonly Difference[]): Set<Difference> {
  const sources = new Map<Difference, Difference[]>();
  for (const object of objects) for (const { target } of object.links) append(sources, target, object);
  const found = new Set(objects.filter((object) => object.breaks));
  for (const object of found) for (const source of sources.get(object) ?? []) found.add(source);
  return found;
}

function toObject(object: Difference, places: ReadonlyMap<Difference, number>, old: Modules): BrokenObject {
  const { kind, call } = object;
  const removed = object.removed.map(({ name }) => name);
  const members = object.links.flatMap(({ name, target, instance }) => {
    const place = places.get(target);
    return place === undefined ? [] : { name, object: place, ...(instance && { instance }) };
  });
  if (kind === "module") {
    const { names } = old.starNames(object.name);
    const wasExported = (name: string) => names.get(name) === "usual" || names.get(name) === "fallback";
    const kept = members.map(({ name }) => name).filter(wasExported);
    return { kind, removed, members, star: { kept, lost: [...removed.filter(wasExported), ...object.unexported] } };
  }
  if (!call) return { kind, removed, members };
  return {
    kind,
    removed,
    members,
    call: { old: call.old, new: call.new, broken: call.broken, takesSelf: call.takesSelf },
  };
}
