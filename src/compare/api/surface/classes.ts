import { memoize } from "../../../model/memo.js";
import type { Expression } from "../../../python/syntax/tree.js";

import { dottedName } from "../../../python/syntax/walk.js";
import { limit } from "../../../model/limits.js";
import { memoizeRecursive } from "../../recursion.js";
import { foreignMembers, isMarker } from "./builtins.js";
import { type ClassEntity, type Entity, OPAQUE, type Place } from "./entities.js";
import type { Obstacle } from "./obstacles.js";
import { assignedValue, type Binding, prevailing, readScope, type Scope } from "./scope.js";
import type { Modules } from "./modules.js";

/** A class of the release, or the dotted name of a foreign one, which is "" when it is computed. */
export type Ancestor = ClassEntity | string;

export interface ClassMember {
  readonly owner: ClassEntity;
  readonly binding: Binding;
  /** A foreign class comes first in the resolution order, and may override it. */
  readonly mayBeOverridden: boolean;
}

type Evaluate = (expression: Expression, place: Place) => Entity;

const OWN_ATTRIBUTE = /\b(?:self|cls)\.(\w+)(?= ?[:,)]| ?=[^=])|setattr(?:__)?\(\w+, ["'](\w+)/g;
const CONSTRUCTED_ATTRIBUTE = /^[ \t]*self\.(\w+)(?:: [^=\n]{1,200}| )?= /gm;
const SETS_ANY_ON_INSTANCE = /setattr(?:__)?\(\s{0,40}self, [^"']|__dict__(?:\.update\(| = |\[\w+\] = )|vars\(self\)/;
const SETS_ANY_ON_CLASS = /setattr\(\s{0,40}(\w+),\s{1,40}[^"'\s]|\b(?:locals|vars)\(\)[[.]/g;
const HOOKS = ["__getattr__", "__getattribute__"];

export const isOwn = (ancestor: Ancestor): ancestor is ClassEntity => typeof ancestor !== "string";

/** The classes of one release: what they inherit from, and what members they have. */
export class Classes {
  readonly #modules: Modules;
  readonly #evaluate: Evaluate;

  constructor(modules: Modules, evaluate: Evaluate) {
    this.#modules = modules;
    this.#evaluate = evaluate;
  }

  readonly scope = memoize(({ node, place }: ClassEntity): Scope => {
    const module = this.#modules.files.get(place.module) ?? { name: place.module, isPackage: false };
    return readScope(node.body.parse().statements, module);
  });

  readonly bases = memoize(({ node, place }: ClassEntity): Ancestor[] => {
    const written = node.bases.flatMap(({ keyword, value }) => (keyword === null ? value : []));
    return written
      .flatMap((base) => compatibleBases(base)?.slice(1) ?? base)
      .map((base) => this.#ancestor(base, place));
  });

  /** The class, then its ancestors. Keeping the last of repeated ones gives Python's order in all but contrived cases. */
  readonly resolutionOrder: (entity: ClassEntity) => readonly Ancestor[] = memoizeRecursive(
    (entity): Ancestor[] => {
      const all = this.bases(entity).flatMap((base) => (isOwn(base) ? this.resolutionOrder(base) : base));
      const order = [entity, ...[...new Set(all.reverse())].reverse()];
      return order.length > limit("nestingDepth") ? [entity, ""] : order;
    },
    () => [""],
  );

  readonly members = memoize((entity: ClassEntity): ReadonlyMap<string, ClassMember> => {
    const members = new Map<string, ClassMember>();
    const foreign: string[] = [];
    for (const owner of this.resolutionOrder(entity)) {
      if (!isOwn(owner)) foreign.push(owner);
      for (const [name, bindings] of isOwn(owner) ? this.scope(owner).bindings : []) {
        const binding = prevailing(bindings);
        if (!binding || !isOwn(owner) || (members.has(name) && members.get(name)?.binding.standing !== "typing"))
          continue;
        const mayBeOverridden = foreign.some((base) => foreignMembers(base)?.has(name) ?? true);
        members.set(name, { owner, binding, mayBeOverridden });
      }
    }
    return members;
  });

  /** The attributes that a class's own `__init__` plainly sets. */
  readonly constructedAttributes = memoize((entity: ClassEntity): string[] => {
    const init = prevailing(this.scope(entity).bindings.get("__init__"));
    const text = init?.kind === "def" ? init.node.body.text : "";
    return [...text.matchAll(CONSTRUCTED_ATTRIBUTE)].flatMap(([, name]) => name ?? []);
  });

  /** Whether instances have a member that no class body binds. */
  hasUnbound(entity: ClassEntity, name: string): boolean {
    return this.resolutionOrder(entity).some((ancestor) => {
      return isOwn(ancestor) ? this.#attributes(ancestor).has(name) : foreignMembers(ancestor)?.has(name);
    });
  }

  /** Why a class may have a member that it does not show. Code that copies settings onto an instance makes no methods. */
  obstacle(entity: ClassEntity, name: string, isMethod: boolean): Obstacle | null {
    if (HOOKS.some((hook) => this.members(entity).has(hook))) return "getattr";
    for (const ancestor of this.resolutionOrder(entity)) {
      if (!isOwn(ancestor)) {
        if (!foreignMembers(ancestor)) return ancestor === "" ? "computed" : "foreign-base";
        continue;
      }
      const { body } = ancestor.node;
      const obstacle = body.parse().omission ?? this.#shaperObstacle(ancestor, name);
      if (obstacle) return obstacle;
      if (this.#isPatched(ancestor) || (!isMethod && SETS_ANY_ON_INSTANCE.test(body.text))) return "computed";
    }
    return null;
  }

  metaclass({ node, place }: ClassEntity): Ancestor | null {
    const [stated] = node.bases.flatMap(({ keyword, value }) =>
      keyword === "metaclass" ? value : (compatibleBases(value)?.[0] ?? []),
    );
    return stated ? this.#ancestor(stated, place) : null;
  }

  /** A metaclass or a decorator shapes the class, and may add to it. */
  #shaperObstacle(entity: ClassEntity, name: string): Obstacle | null {
    const metaclass = this.metaclass(entity);
    if (metaclass !== null && !isOwn(metaclass) && !isMarker(metaclass)) return "foreign-base";
    const decorators = entity.node.decorators.map((one) =>
      this.#evaluate(one.kind === "call" ? one.callee : one, entity.place),
    );
    for (const shaper of [metaclass, ...decorators]) {
      if (typeof shaper === "string" || (shaper?.kind !== "class" && shaper?.kind !== "function")) continue;
      const { text } = shaper.node.body;
      if (text.includes("def __getattr__")) return "getattr";
      if (text.includes(name) || (shaper.kind === "function" && text.includes("setattr("))) return "computed";
    }
    return null;
  }

  readonly #isPatched = memoize(({ node, place }: ClassEntity): boolean => {
    const inBody = patchedNames(node.body.text);
    return inBody.has("cls") || inBody.has("") || this.#patchedInModule(place.module).has(node.name);
  });

  readonly #patchedInModule = memoize((module: string) => patchedNames(this.#modules.text(module)));

  readonly #attributes = memoize((entity: ClassEntity): ReadonlySet<string> => {
    const set = [...entity.node.body.text.matchAll(OWN_ATTRIBUTE)].flatMap(
      ([, plain, quoted]) => plain ?? quoted ?? [],
    );
    const slots = assignedValue(prevailing(this.scope(entity).bindings.get("__slots__")));
    const listed = slots?.kind === "sequence" ? slots.items : [];
    return new Set([...set, ...listed.flatMap((item) => (item.kind === "string" ? item.value : []))]);
  });

  #ancestor(expression: Expression, place: Place): Ancestor {
    const entity = expression.kind === "call" ? OPAQUE : this.#evaluate(expression, place);
    return entity.kind === "class" ? entity : entity.kind === "foreign" ? entity.name : "";
  }
}

/** The arguments of `with_metaclass(Meta, Base)`, the spelling that also suited Python 2. */
function compatibleBases(base: Expression): Expression[] | null {
  const matches = base.kind === "call" && dottedName(base.callee)?.endsWith("with_metaclass");
  return matches ? base.arguments.map(({ value }) => value) : null;
}

/** The names on which `setattr` sets computed attributes, and "" when `locals()` is written to. */
function patchedNames(text: string): Set<string> {
  return new Set([...text.matchAll(SETS_ANY_ON_CLASS)].map(([, name = ""]) => name));
}
