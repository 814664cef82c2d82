// Tells from the text alone which modules may pass a name on, so that the others are never parsed.
import { append } from "../../model/group.js";
import { lastName } from "../../python/syntax/imports.js";
import { wordsOf, writtenImports } from "../import-words.js";
import type { Modules } from "./surface/modules.js";

/** The bases of a class, and an alias such as `a = b.c`. */
const REFERENCE =
  /class \w{1,200}(?:\[.{0,200}\])?(\([^)]*)|\n(?:    )?\w{1,200}(?:: [\w."]{1,200})? = (\w{1,200}\.[\w.]+)/g;
const IS_LAZY = /^(?:def )?__getattr__|modules\[__name__\]/m;

export class Importers {
  /** A key is a name, `from a` for any import of the module `….a`, or `* a` for a star import of it. */
  readonly #byKey = new Map<string, string[]>();

  constructor(modules: Modules, names: readonly string[]) {
    for (const name of names) {
      const text = modules.text(name);
      const stub = IS_LAZY.test(text) ? (modules.source(name).lazyStub?.text ?? "") : null;
      const keys = stub === null ? keysOf(text) : [...keysOf(text), ...wordsOf(text), ...wordsOf(stub)];
      for (const key of new Set(keys)) append(this.#byKey, key, name);
    }
  }

  /** Modules that may import a name, alias it or subclass it. */
  ofName(name: string): readonly string[] {
    return this.#byKey.get(name) ?? [];
  }

  ofModule(module: string): readonly string[] {
    return [...this.ofName(lastName(module)), ...this.ofName(`from ${lastName(module)}`)];
  }

  ofStar(module: string): readonly string[] {
    return [...this.ofName(`* ${lastName(module)}`), ...this.ofName("* ")];
  }
}

function keysOf(text: string): string[] {
  const imported = writtenImports(text).flatMap(({ from, names }) => {
    const modules = wordsOf(from ?? names).map((word) => `from ${word}`);
    if (from === null) return modules;
    return [...modules, ...(names.startsWith("*") ? [`* ${lastName(from)}`] : wordsOf(names))];
  });
  return [...imported, ...[...text.matchAll(REFERENCE)].flatMap(([, bases, alias]) => wordsOf(bases ?? alias ?? ""))];
}
