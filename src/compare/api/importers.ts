// Finds from the text alone which modules may re-export a name, so that the others are never parsed.
import { append } from "../../model/group.js";
import type { Module } from "../../python/semantic/environment.js";
import { passesFilter } from "../../python/semantic/filters.js";
import { lastName } from "../../python/syntax/imports.js";
import { wordsOf, scanImports } from "../import-scan.js";

/** The bases of a class, and an alias such as `a = b.c`. */
const REFERENCE =
  /class \w{1,200}(?:\[.{0,200}\])?(\([^)]*)|\n(?:    )?\w{1,200}(?:: [\w."]{1,200})? = (\w{1,200}\.[\w.]+)/g;
const IS_LAZY = /^(?:def )?__getattr__|modules\[__name__\]/m;

export class Importers {
  /** A key is a name, `from a` for any import of the module `….a`, or `* a` for a star import of it. */
  readonly #byKey = new Map<string, string[]>();
  readonly #all: readonly string[];

  constructor(modules: readonly Module[]) {
    this.#all = modules.map(({ name }) => name);
    for (const module of modules) {
      const text = module.text();
      const stub = IS_LAZY.test(text) ? (module.stub?.()?.statements ?? []) : null;
      const listed = (stub ?? []).flatMap((one) => (one.kind === "from" ? one.names.map(({ name }) => name) : []));
      const keys = stub === null ? keysOf(text) : [...keysOf(text), ...wordsOf(text), ...listed];
      for (const key of new Set(keys)) append(this.#byKey, key, module.name);
    }
  }

  /** Modules that may import a name, alias it or subclass it. */
  ofName(name: string): readonly string[] {
    return passesFilter(false) ? this.#all : (this.#byKey.get(name) ?? []);
  }

  ofModule(module: string): readonly string[] {
    return [...this.ofName(lastName(module)), ...this.ofName(`from ${lastName(module)}`)];
  }

  ofStar(module: string): readonly string[] {
    return [...this.ofName(`* ${lastName(module)}`), ...this.ofName("* ")];
  }
}

function keysOf(text: string): string[] {
  const imported = scanImports(text).flatMap(({ from, names }) => {
    const modules = wordsOf(from ?? names).map((word) => `from ${word}`);
    if (from === null) return modules;
    return [...modules, ...(names.startsWith("*") ? [`* ${lastName(from)}`] : wordsOf(names))];
  });
  return [...imported, ...[...text.matchAll(REFERENCE)].flatMap(([, bases, alias]) => wordsOf(bases ?? alias ?? ""))];
}
