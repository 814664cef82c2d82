import type { FromImport } from "./tree.js";

/** The facts about a module that are needed to resolve its relative imports. */
export interface Importer {
  readonly name: string;
  readonly isPackage: boolean;
}

/** The absolute name of the module that a statement imports from; "" when it goes above the top-level package. */
export function importedModule({ level, module }: FromImport, importer: Importer): string {
  if (level === 0) return module;
  const parts = importer.name.split(".");
  const kept = parts.length - level + Number(importer.isPackage);
  return kept < 1 ? "" : [...parts.slice(0, kept), ...(module ? [module] : [])].join(".");
}

/** `a.b` for `a.b.c`, and "" for `a`. */
export function parentName(dotted: string): string {
  return dotted.slice(0, Math.max(dotted.lastIndexOf("."), 0));
}

export function firstName(dotted: string): string {
  return dotted.split(".", 1).join("");
}

export function lastName(dotted: string): string {
  return dotted.slice(dotted.lastIndexOf(".") + 1);
}

/** `a`, `a.b` and `a.b.c`: the modules that importing the last one runs. */
export function lineage(dotted: string): string[] {
  const names = [];
  for (let name = dotted; name; name = parentName(name)) names.push(name);
  return names.reverse();
}
