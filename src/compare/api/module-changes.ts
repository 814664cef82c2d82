import type { Distribution, Member, Update } from "../../model/distribution.js";
import { lastName, parentName } from "../../python/syntax/imports.js";
import { isTestModule } from "./public-names.js";
import type { Modules } from "./surface/modules.js";
import type { Obstacle } from "./surface/obstacles.js";

/** Which modules an update touches, told from its files alone. Modules of tests are left out. */
export class ModuleChanges {
  readonly changed: string[] = [];
  readonly added: string[];
  /** Without the submodules of a removed package. */
  readonly removed: string[];
  readonly #old: Modules;
  readonly #new: Modules;
  readonly #newKind: Distribution["kind"];

  constructor(update: Update, old: Modules, next: Modules) {
    this.#old = old;
    this.#new = next;
    this.#newKind = update.new.kind;
    const unchanged = new Map(
      update.pairs.flatMap((pair) => (pair.status === "unchanged" ? [[pair.old, pair.new]] : [])),
    );
    const isSame = (a?: Member, b?: Member) => (a && b ? unchanged.get(a) === b : a === b);
    const removed: string[] = [];
    for (const [name, before] of old.files) {
      const after = next.files.get(name);
      if (isTestModule(name)) continue;
      if (!after) {
        if (!name.includes(".") || next.files.has(parentName(name))) removed.push(name);
      } else if (
        !isSame(old.file(name) ?? before.compiled, next.file(name) ?? after.compiled) ||
        !isSame(before.stub, after.stub)
      ) {
        this.changed.push(name);
      }
    }
    this.removed = removed.flatMap((name) => old.withoutNamespaces(name));
    this.added = [...next.files.keys()].filter((name) => !old.files.has(name) && !isTestModule(name));
  }

  isShared(module: string): boolean {
    return this.#old.files.has(module) && this.#new.files.has(module);
  }

  /** Why a removed module may be importable all the same. */
  mayRemain(module: string): Obstacle | null {
    // An sdist holds no compiled modules until it is built.
    if (this.#newKind === "sdist" && this.#old.isCompiled(module)) return "compiled";
    const obstacle = this.#new.mayProvide(module);
    return obstacle === "computed" && !this.#new.text(parentName(module)).includes(lastName(module)) ? null : obstacle;
  }
}
