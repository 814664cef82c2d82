import { compareApi } from "../../../src/compare/api/compare-api.js";
import { createSources } from "../../../src/compare/sources.js";
import { loadPythonParser } from "../../../src/review/workers/python-parser.js";
import { updateOf } from "../../support/update.js";

export type Files = Record<string, string>;

export const parser = await loadPythonParser();

/** A lone text is the whole of the package `demo`. */
export const filesOf = (side: string | Files): Files =>
  typeof side === "string" ? { "demo/__init__.py": side } : side;

export async function compare(old: string | Files, next: string | Files) {
  return compareApi(await updateOf(filesOf(old), filesOf(next)), createSources(parser));
}

/** Such as `demo.f` for a removal, `demo.f(a) required` and `demo.C<Base`. */
export function brief({
  kind,
  name,
  parameter,
  base,
}: {
  kind: string;
  name: string;
  parameter?: string;
  base?: string;
}) {
  if (parameter) return `${name}(${parameter}) ${kind.replace("parameter-", "")}`;
  return base ? `${name}<${base}` : name;
}
