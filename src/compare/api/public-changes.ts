import { append } from "../../model/group.js";
import type { ApiChange } from "../../model/api.js";
import { limit } from "../../model/limits.js";
import { byText } from "../../model/text.js";
import type { Obstacle } from "../../python/semantic/lookup.js";
import type { Details, Difference } from "./difference.js";
import type { Differences } from "./find-differences.js";
import { isInTestSuite, isPublicModule } from "./public-names.js";

interface PublicChanges {
  readonly changes: ApiChange[];
  /** Public names that may or may not be gone. */
  readonly hidden: ReadonlyMap<Obstacle, readonly string[]>;
  /** False when the `apiChanges` limit was exceeded. */
  readonly complete: boolean;
}

interface Path {
  readonly name: string;
  readonly object: Difference;
  readonly isInherited: boolean;
  readonly from: Path | null;
}

interface Candidate {
  readonly change: ApiChange;
  readonly identity: string;
  readonly details?: Details;
  readonly isInherited: boolean;
}

/** Lists each difference under every public dotted name that reaches it. */
export function publicChanges({ modules, affected, complete: wasComplete }: Differences): PublicChanges {
  const paths: Path[] = [...modules]
    .filter(([name, object]) => isPublicModule(name) && affected.has(object))
    .map(([name, object]) => ({ name, object, isInherited: false, from: null }));
  const candidates: Candidate[] = [];
  const hidden = new Map<Obstacle, string[]>();
  let complete = true;
  for (const path of paths) {
    complete = Math.max(paths.length, candidates.length) <= limit("apiChanges");
    if (!complete) break;
    for (const candidate of changesAt(path)) candidates.push(candidate);
    for (const { name, isPublic, isInherited, obstacle } of path.object.hidden) {
      if (isPublic && !isInherited) append(hidden, obstacle, join(path.object.name, name));
    }
    for (const { name, target, isPublic, isInherited } of path.object.links) {
      if (!isPublic || target.kind === "module" || !affected.has(target) || isOnPath(path, target)) continue;
      paths.push({
        name: join(path.name, name),
        object: target,
        isInherited: path.isInherited || isInherited,
        from: path,
      });
    }
  }
  return { changes: withAliases(candidates).slice(0, limit("apiChanges")), hidden, complete: complete && wasComplete };
}

function join(path: string, name: string): string {
  return path ? `${path}.${name}` : name;
}

function isOnPath(path: Path, object: Difference): boolean {
  for (let step: Path | null = path; step; step = step.from) if (step.object === object) return true;
  return false;
}

function changesAt({ name, object, isInherited }: Path): Candidate[] {
  const { call } = object;
  const removals = object.removed
    .filter((removal) => removal.isPublic && !isInTestSuite(join(name, removal.name)))
    .map((removal): Candidate => {
      const change: ApiChange = { kind: "removed", name: join(name, removal.name) };
      const { identity, details } = removal;
      return { change, identity, details, isInherited: isInherited || removal.isInherited };
    });
  const bases = object.lostBases.map((base): Candidate => {
    return { change: { kind: "base-removed", name, base }, identity: `${object.name} ${base}`, isInherited };
  });
  const parameters = (call?.changes ?? [])
    .filter(({ kind, parameter }) => kind !== "parameter-moved" || !parameter.startsWith("_"))
    .map(({ kind, parameter, details }): Candidate => {
      const identity = `${call?.identity} ${kind} ${parameter}`;
      return {
        change: { kind, name, parameter },
        identity,
        details,
        isInherited: isInherited || call?.isInherited === true,
      };
    });
  return [...removals, ...bases, ...parameters];
}

/**
 * When several names reach one change, the shortest that is not inherited is the main one, and the rest are aliases.
 */
function withAliases(candidates: readonly Candidate[]): ApiChange[] {
  const depth = ({ change }: Candidate) => change.name.split(".").length;
  const ranked = candidates.toSorted((a, b) => {
    return Number(a.isInherited) - Number(b.isInherited) || depth(a) - depth(b) || byText(a.change.name, b.change.name);
  });
  const mainNames = new Map<string, string>();
  const changes = ranked.map(({ change: bare, identity, details }) => {
    const change = { ...bare, ...details?.() };
    const aliasOf = mainNames.get(identity) ?? change.name;
    mainNames.set(identity, aliasOf);
    return aliasOf === change.name ? change : { ...change, aliasOf };
  });
  return changes.sort((a, b) => byText(a.name, b.name));
}
