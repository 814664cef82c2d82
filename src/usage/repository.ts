// A repository's Python files as modules. A module's stem is its path without `.py` or `/__init__.py`.
import { distinctiveAttributes } from "./member-names.js";
import { importedWords } from "../compare/import-words.js";
import { append } from "../model/group.js";
import { memoize } from "../model/memo.js";
import type { RepositoryFile } from "../model/repository.js";
import { decodeText } from "../python/encoding.js";
import type { Module, Provider } from "../python/semantic/environment.js";
import { firstName } from "../python/syntax/imports.js";
import type { Block, PythonParser } from "../python/syntax/tree.js";
import { wordsIn } from "./importers.js";
import { notebookCode } from "./notebook.js";

export interface SourceFile extends Module {
  readonly path: string;
  readonly size: number;
  /** The line of the file on which a line of its code is written. They differ in a notebook. */
  lineOf(line: number): number;
}

/** No import can name it, so a module is found only through `locate`, or by a relative import. */
const TOP = "<repository>";

export class Repository implements Provider {
  readonly origin = "";
  readonly modules = new Map<string, Module>();
  readonly files = new Map<string, SourceFile>();
  /** The notebooks that could not be read. */
  readonly unreadable: string[] = [];
  readonly #installed: ReadonlySet<string>;
  readonly #importers = new Map<string, SourceFile[]>();
  readonly #parsed = new Map<SourceFile, Block>();

  /** `installed` has the top-level modules of the releases that are at hand. */
  constructor(files: readonly RepositoryFile[], installed: ReadonlySet<string>, parser: PythonParser) {
    this.#installed = installed;
    for (const { path, bytes } of files) {
      const notebook = path.endsWith(".ipynb") ? notebookCode(decodeText(bytes)) : undefined;
      if (notebook === null) this.unreadable.push(path);
      else this.#add(path, bytes.length, () => notebook?.text ?? decodeText(bytes), notebook?.lines, parser);
    }
  }

  /** The files that import one of some top-level modules, or name something in it in a string. */
  importersOf(names: readonly string[]): Set<SourceFile> {
    return new Set(names.flatMap((name) => this.#importers.get(name) ?? []));
  }

  /** The files that may be given an object from some top-level modules, or read one of some attributes. */
  reachedBy(names: readonly string[], attributes: ReadonlySet<string>): SourceFile[] {
    const reached = new Set<SourceFile>();
    const words = new Set(names);
    const fixtures = new Set<string>();
    for (const word of words) {
      for (const file of this.#importers.get(word) ?? []) {
        reached.add(file);
        words.add(stemOf(file.path).replace(/.*\//, ""));
        if (/(?:^|\/)conftest\.py$/.test(file.path)) fixtures.add(foldersOf(file.path)[0] ?? "");
      }
    }
    const takesFixtures = ({ path }: SourceFile) =>
      /test[^/]*$/.test(path) && [...foldersOf(path), ""].some((folder) => fixtures.has(folder));
    const reads = (file: SourceFile) =>
      attributes.size > 0 && [...distinctiveAttributes(file.text())].some((name) => attributes.has(name));
    return [...this.files.values()].filter((file) => reached.has(file) || takesFixtures(file) || reads(file));
  }

  /** Frees the syntax trees. Models that were made before must not be used again. */
  forget(): void {
    this.#parsed.clear();
  }

  /**
   * A name that an installed package has too is ours only where Python would look first: in a folder that is no
   * package, such as the root or the folder of a script.
   */
  locate(name: string, { path }: Module): string | null {
    const first = firstName(name);
    if (path === null || first === TOP) return null;
    for (const root of this.#roots(foldersOf(path)[0] ?? "")) {
      const stem = join(root, name.replaceAll(".", "/"));
      if (!this.#installed.has(first)) {
        if (this.modules.has(moduleName(stem))) return moduleName(stem);
        continue;
      }
      const file = this.#fileOf(join(root, first)) ?? this.#fileOf(stem);
      if (!file || (root !== "" && this.files.has(join(root, "__init__.py")))) continue;
      // A lone `redis.py` that imports `redis` wraps the package, and so cannot be what the name finds.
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
    // A part of a string keeps the whole of it in memory, so each word is copied.
    for (const word of wordsIn(path, text(), this.#installed))
      append(this.#importers, this.#importers.has(word) ? word : structuredClone(word), file);
  }
}

const NOTHING = { statements: [], docstring: null, omission: null, problem: null };
const FOLDER = { isPackage: true, origin: "", path: null, isCompiled: false, text: () => "", parse: () => NOTHING };

function moduleName(stem: string): string {
  return stem === "" ? TOP : `${TOP}.${stem.replaceAll(".", "·").replaceAll("/", ".")}`;
}

function join(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name;
}

/** The nearest first. */
function foldersOf(path: string): string[] {
  const folders = [];
  for (let end = path.lastIndexOf("/"); end > 0; end = path.lastIndexOf("/", end - 1)) folders.push(path.slice(0, end));
  return folders;
}

function stemOf(path: string): string {
  return path.replace(/(?:(?:^|\/)__init__)?\.pyw?$/, "");
}
