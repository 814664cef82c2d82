import { append } from "../../model/group.js";
import { memoize } from "../../model/memo.js";
import type { RepositoryFile } from "../../model/repository.js";
import { decodeText } from "../../python/encoding.js";
import { firstName } from "../../python/syntax/imports.js";
import type { Block, FromImport, PythonParser } from "../../python/syntax/tree.js";
import { importedWords } from "../import-words.js";
import { Scope } from "./scope.js";

/** The repository's Python files, and how they import each other. A module's stem is its path without `.py` or `/__init__.py`. */
export class Repository {
  /** The files that import an updated package, directly or through other files. No other is searched. */
  readonly relevant = new Set<string>();
  readonly #files: ReadonlyMap<string, Uint8Array>;
  readonly #folders = new Set<string>();
  readonly #direct: ReadonlyMap<string, ReadonlySet<string>>;
  readonly #parser: PythonParser;

  constructor(files: readonly RepositoryFile[], roots: ReadonlySet<string>, parser: PythonParser) {
    this.#parser = parser;
    this.#files = new Map(files.map(({ path, bytes }) => [path, bytes]));
    const importers = new Map<string, string[]>();
    for (const { path, bytes } of files) {
      for (const folder of foldersOf(path)) this.#folders.add(folder);
      // A relative import may name the file's package by dots alone.
      const words = importedWords(decodeText(bytes)).flatMap((word) =>
        word === "." ? path.split("/").slice(0, -1) : word,
      );
      for (const word of new Set(words)) append(importers, word, path);
    }
    this.#direct = new Map([...roots].map((root) => [root, new Set(importers.get(root))]));
    const words = new Set(roots);
    for (const word of words) {
      for (const path of importers.get(word) ?? []) {
        this.relevant.add(path);
        words.add(baseName(stemOf(path)));
      }
    }
  }

  readonly text = memoize((path: string) => decodeText(this.#files.get(path) ?? new Uint8Array()));

  readonly module = memoize((path: string): { block: Block; scope: Scope } => {
    const block = this.#parser.parse(this.text(path));
    return { block, scope: new Scope("module", path).read(block.statements) };
  });

  scopeOf(stem: string): Scope | null {
    const path = this.#fileOf(stem);
    return path === undefined ? null : this.module(path).scope;
  }

  has(stem: string): boolean {
    return this.#folders.has(stem) || this.#fileOf(stem) !== undefined;
  }

  relativeStem({ level, module }: FromImport, importer: string): string {
    const folder = importer.split("/").slice(0, -level);
    return [...folder, ...(module ? module.split(".") : [])].join("/");
  }

  /**
   * The repository's own module that an absolute import finds, if any. A name that an updated package has too is ours
   * only where Python would look first: in a folder that is no package, such as the root or the folder of a script.
   */
  absoluteStem(module: string, importer: string): string | null {
    const rivals = this.#direct.get(firstName(module));
    for (const root of this.#roots(importer)) {
      const [top, stem] = [join(root, firstName(module)), join(root, module.replaceAll(".", "/"))];
      if (!rivals) {
        if (this.has(stem)) return stem;
        continue;
      }
      const file = this.#fileOf(top) ?? this.#fileOf(stem);
      if (file === undefined || (root !== "" && this.#files.has(join(root, "__init__.py")))) continue;
      // A lone `redis.py` that imports `redis` wraps the package, and so cannot be what the name finds.
      if (file.endsWith("/__init__.py") || !rivals.has(file)) return stem;
    }
    return null;
  }

  readonly #roots = memoize((importer: string) => {
    return [...foldersOf(importer), ""].flatMap((folder) => [folder, join(folder, "src")]);
  });

  #fileOf(stem: string): string | undefined {
    return [join(stem, "__init__.py"), `${stem}.py`].find((path) => this.#files.has(path));
  }
}

export function join(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name;
}

/** The nearest first. */
function foldersOf(path: string): string[] {
  const folders = [];
  for (let end = path.lastIndexOf("/"); end > 0; end = path.lastIndexOf("/", end - 1)) folders.push(path.slice(0, end));
  return folders;
}

function stemOf(path: string): string {
  return path.replace(/(?:\/__init__)?\.pyw?$/, "");
}

function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
