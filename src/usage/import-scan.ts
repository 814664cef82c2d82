// Finds which files may use which packages, from their text alone. It errs towards listing too many.
import { frameworksReading } from "./frameworks.js";
import { distinctiveAttributes } from "./member-names.js";
import { importedWords, scanImports, wordsOf } from "../compare/import-scan.js";
import type { RepositoryFile } from "../model/repository.js";
import { decodeText } from "../python/encoding.js";
import { firstName } from "../python/syntax/imports.js";
import { notebookCode } from "./notebook.js";

/** `requests.packages.urllib3` is an alias of `urllib3`, which a file can use without importing it. */
const QUOTED_PATH =
  /["']([A-Za-z_]\w*)\.[A-Za-z_]|(?:(?:import_module|importorskip|__import__)\(["']|\brequests\.packages\.)(\w+)/g;

/** The words of a file's imports, and the `installed` modules that its strings name or its path implies. */
export function wordsIn(path: string, text: string, installed: ReadonlySet<string>): Set<string> {
  // A relative import may name the file's package by dots alone.
  const words = importedWords(text).flatMap((word) => (word === "." ? path.split("/").slice(0, -1) : word));
  const implied = [...quotedNames(text), ...frameworksReading(path)];
  return new Set([...words, ...implied.filter((word) => installed.has(word))]);
}

function quotedNames(text: string): string[] {
  return [...text.matchAll(QUOTED_PATH)].map(([, dotted, whole]) => dotted ?? whole ?? "");
}

export interface Imports {
  /** For each top-level module, the indexes of the files that import it. */
  readonly importers: Record<string, number[]>;
  /** The first part of each dotted name that is written as a string. */
  readonly quoted: string[];
  /** The distinctive attributes that are read. */
  readonly attributes: string[];
}

export function listImports(files: readonly RepositoryFile[]): Imports {
  const importers: Imports["importers"] = Object.create(null);
  const [quoted, attributes] = [new Set<string>(), new Set<string>()];
  files.forEach(({ path, bytes }, index) => {
    const text = path.endsWith(".ipynb") ? (notebookCode(decodeText(bytes))?.text ?? "") : decodeText(bytes);
    const modules = scanImports(text).flatMap(
      ({ from, names }) => from ?? names.split(",").map((name) => wordsOf(name)[0] ?? ""),
    );
    for (const name of new Set(modules.map(firstName))) (importers[name] ??= []).push(index);
    for (const name of quotedNames(text)) if (!quoted.has(name)) quoted.add(structuredClone(name));
    for (const name of distinctiveAttributes(text)) if (!attributes.has(name)) attributes.add(structuredClone(name));
  });
  return { importers, quoted: [...quoted], attributes: [...attributes] };
}
