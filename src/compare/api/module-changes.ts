import type { Member, Update } from "../../model/distribution.js";
import { parentName } from "../../python/syntax/imports.js";
import type { Release } from "../release.js";
import { isTestModule } from "./public-names.js";

/** The modules that an update changes, adds or removes, judged by their files alone. Test modules are left out. */
export class ModuleChanges {
  readonly changed: string[] = [];
  readonly added: string[];
  /** The submodules of a removed package are not listed. */
  readonly removed: string[];
  readonly #old: Release;
  readonly #new: Release;

  constructor(update: Update, old: Release, next: Release) {
    this.#old = old;
    this.#new = next;
    const unchanged = new Map(
      update.pairs.flatMap((pair) => (pair.status === "unchanged" ? [[pair.old, pair.new]] : [])),
    );
    const isSame = (a?: Member, b?: Member) => (a && b ? unchanged.get(a) === b : a === b);
    const removed: string[] = [];
    for (const [name, { files: before }] of old.modules) {
      const after = next.modules.get(name)?.files;
      if (isTestModule(name)) continue;
      if (!after) {
        if (!name.includes(".") || next.modules.has(parentName(name))) removed.push(name);
      } else if (
        !isSame(before.source, after.source) ||
        (!before.source && !before.stub && !isSame(before.compiled, after.compiled)) ||
        !isSame(before.stub, after.stub)
      ) {
        this.changed.push(name);
      }
    }
    this.removed = removed.flatMap((name) => old.withoutNamespaces(name));
    this.added = [...next.modules.keys()].filter((name) => !old.modules.has(name) && !isTestModule(name));
  }

  isShared(module: string): boolean {
    return this.#old.modules.has(module) && this.#new.modules.has(module);
  }
}
