// A repository's Python files as modules. A module's stem is its path without `.py` or `/__init__.py`.
import { distinctiveAttributes } from "./member-names.js";
import { importedWords } from "../compare/import-scan.js";
import { append } from "../model/group.js";
import { memoize } from "../model/memo.js";
import type { RepositoryFile } from "../model/repository.js";
import { decodeText } from "../python/encoding.js";
import type { Module, Provider } from "../python/semantic/environment.js";
import { firstName } from "../python/syntax/imports.js";
import type { Block, PythonParser } from "../python/syntax/tree.js";
import { wordsIn } from "./import-scan.js";
import { notebookCode } from "./notebook.js";

export interface SourceFile extends Module {
  readonly path: string;
  readonly size: number;
  /** Maps a line of the code to its line in the file. The two differ in a notebook. */
  lineOf(line: number): number;
}

/** No import can name this root package, so a module is found only through `locate`, or by a relative import. */
const ROOT_PACKAGE = "<repository>";

export class Repository implements Provider {
  readonly origin = "";
  readonly modules = new Map<string, Module>();
  readonly files = new Map<string, SourceFile>();
  /** The notebooks that could not be read. */
  readonly unreadable: string[] = [];
  readonly #installed: ReadonlySet<string>;
  readonly #importers = new Map<string, SourceFile[]>();
  readonly #parsed = new Map<SourceFile, Block>();

  /** `installed` has the top-level modules of the releases whose source is available. */
  constructor(files: readonly RepositoryFile[], installed: ReadonlySet<string>, parser: PythonParser) {
    this.#installed = installed;
    for (const { path, bytes } of files) {
      const notebook = path.endsWith(".ipynb") ? notebookCode(decodeText(bytes)) : undefined;
      if (notebook === null) this.unreadable.push(path);
      else this.#add(path, bytes.length, () => notebook?.text ?? decodeText(bytes), notebook?.lines, parser);
    }
  }

  /** The files that import any of these top-level modules, or name one of their members in a string. */
  importersOf(names: readonly string[]): Set<SourceFile> {
    return new Set(names.flatMap((name) => this.#importers.get(name) ?? []));
  }

  /** The files that may receive an object from these top-level modules, or that read any of `attributes`. */
  reachedBy(names: readonly string[], attributes: ReadonlySet<string>): SourceFile[] {
    const reached = new Set<SourceFile>();
    const words = new Set(names);
    const conftestFolders = new Set<string>();
    for (const word of words) {
      for (const file of this.#importers.get(word) ?? []) {
        reached.add(file);
        words.add(stemOf(file.path).replace(/.*\//, ""));
        if (/(?:^|\/)conftest\.py$/.test(file.path)) conftestFolders.add(foldersOf(file.path)[0] ?? "");
      }
    }
    const takesFixtures = ({ path }: SourceFile) =>
      /test[^/]*$/.test(path) && [...foldersOf(path), ""].some((folder) => conftestFolders.has(folder));
    const reads = (file: SourceFile) =>
      attributes.size > 0 && [...distinctiveAttributes(file.text())].some((name) => attributes.has(name));
    return [...this.files.values()].filter((file) => reached.has(file) || takesFixtures(file) || reads(file));
  }

  /** Frees the syntax trees. Models that were made before must not be used again. */
  forget(): void {
    this.#parsed.clear();
  }

  /**
   * If an installed package has the same name, the repository's module wins only where Python would look first: in a
   * folder that is not a package, such as the root or the folder of a script.
   */
  locate(name: string, { path }: Module): string | null {
    const first = firstName(name);
    if (path === null || first === ROOT_PACKAGE) return null;
    for (const root of this.#roots(foldersOf(path)[0] ?? "")) {
      const stem = join(root, name.replaceAll(".", "/"));
      if (!this.#installed.has(first)) {
        if (this.modules.has(moduleName(stem))) return moduleName(stem);
        continue;
      }
      const file = this.#fileOf(join(root, first)) ?? this.#fileOf(stem);
      if (!file || (root !== "" && this.files.has(join(root, "__init__.py")))) continue;
      // A lone `redis.py` that imports `redis` wraps the package, so that import cannot resolve to the file itself.
      if (file.isPackage || !importedWords(file.text()).includes(first)) return moduleName(stem);
    }
    return null;
  }

  readonly #roots = memoize((folder: string) => {
    return [...foldersOf(`${folder}/`), ""].flatMap((outer) => [outer, join(outer, "src")]);
  });

  #fileOf(stem: string): SourceFile | undefined {
    return this.files.get(join(stem, "__init__.py")) ?? this.files.get(`${stem}.py`);
  }

  #add(
    path: string,
    size: number,
    text: () => string,
    lines: readonly number[] | undefined,
    parser: PythonParser,
  ): void {
    const file: SourceFile = {
      name: moduleName(/\.pyw?$/.test(path) ? stemOf(path) : `${path}.script`),
      isPackage: /(?:^|\/)__init__\.py$/.test(path),
      origin: this.origin,
      path,
      size,
      isCompiled: false,
      text,
      parse: () => {
        const block = this.#parsed.get(file) ?? parser.parse(text());
        this.#parsed.set(file, block);
        return block;
      },
      lineOf: (line) => lines?.[line - 1] ?? line,
    };
    this.files.set(path, file);
    if (file.isPackage || !this.modules.get(file.name)?.path) this.modules.set(file.name, file);
    for (const name of [...foldersOf(path), ""].map(moduleName)) {
      if (!this.modules.has(name)) this.modules.set(name, { ...FOLDER, name });
    }
    // A substring keeps the whole source string in memory, so each word is copied.
    for (const word of wordsIn(path, text(), this.#installed))
      append(this.#importers, this.#importers.has(word) ? word : structuredClone(word), file);
  }
}

const EMPTY_BLOCK = { statements: [], docstring: null, omission: null, problem: null };
const FOLDER = { isPackage: true, origin: "", path: null, isCompiled: false, text: () => "", parse: () => EMPTY_BLOCK };

function moduleName(stem: string): string {
  return stem === "" ? ROOT_PACKAGE : `${ROOT_PACKAGE}.${stem.replaceAll(".", "·").replaceAll("/", ".")}`;
}

function join(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name;
}

/** The folders that contain a path, the innermost first. */
function foldersOf(path: string): string[] {
  const folders = [];
  for (let end = path.lastIndexOf("/"); end > 0; end = path.lastIndexOf("/", end - 1)) folders.push(path.slice(0, end));
  return folders;
}

function stemOf(path: string): string {
  return path.replace(/(?:(?:^|\/)__init__)?\.pyw?$/, "");
}
