import { append } from "../model/group.js";
import type { NotChecked } from "../model/finding.js";
import { limit, type LimitName, pastLimit } from "../model/limits.js";
import { asBuffer } from "../model/bytes.js";
import type { RepositoryFile, Tree, TreeEntry } from "../model/repository.js";
import { byText, plural, quoteSome } from "../model/text.js";

export interface SelectedSources {
  readonly paths: string[];
  readonly notChecked: NotChecked[];
}

const SUFFIX = /\.(?:pyw?|ipynb)$/;
const MAX_SCRIPT_BYTES = 200_000;
const INSTALLED =
  /(?:^|\/)(?:site-packages|dist-packages|node_modules|__pypackages__|\.venv|\.tox|\.nox|\.eggs|\.ipynb_checkpoints)\//;
/** These files mark the folder above them as an environment, or as the target of `pip install --target`. */
const ENVIRONMENT_MARK = /\/(?:pyvenv\.cfg|conda-meta\/history|[^/]{1,255}\.dist-info\/RECORD)$/;

/** The repository's own Python files, as far as the limits allow. */
export function selectSources(tree: Tree, isIgnoredPath: (path: string) => boolean = () => false): SelectedSources {
  const environments = new Set(
    tree.entries.flatMap(({ path }) => {
      const mark = ENVIRONMENT_MARK.exec(path);
      return mark ? path.slice(0, mark.index) : [];
    }),
  );
  const candidates = tree.entries
    .filter((entry) => !entry.symlink && mayBePython(entry) && !INSTALLED.test(entry.path))
    .filter(({ path }) => !isInside(path, environments) && !isIgnoredPath(path))
    .sort((a, b) => rankOf(a) - rankOf(b) || byText(a.path, b.path));

  const paths: string[] = [];
  const skipped = new Map<LimitName, string[]>();
  let bytes = 0;
  for (const entry of candidates) {
    const exceeded = exceededLimit(entry, paths.length, bytes);
    // A file with no suffix may not be Python, so skipping it is not reported as a gap.
    if (exceeded && rankOf(entry) < 2) append(skipped, exceeded, entry.path);
    else if (!exceeded) {
      paths.push(entry.path);
      bytes += entry.size;
    }
  }
  const notChecked = [...skipped].map(([name, list]) => ({
    what: `uses in ${name === "pythonFileBytes" ? quoteSome(list) : plural(list.length, "Python file")}`,
    why: pastLimit(name),
    ...(name !== "pythonFileBytes" && { hidesUses: true as const }),
  }));
  if (!tree.complete)
    notChecked.push({ what: "uses in part of the repository", why: "not all its files could be listed" });
  return { paths, notChecked };
}

/** A file with no suffix is Python only if its first line says so. */
export function isPython({ path, bytes }: RepositoryFile): boolean {
  return SUFFIX.test(path) || /^#![^\n]*(?:python|pypy|uv run)/.test(asBuffer(bytes).toString("latin1", 0, 200));
}

function mayBePython({ path, size }: TreeEntry): boolean {
  return SUFFIX.test(path) || (/(?:^|\/)[a-z_][\w-]*$/.test(path) && size <= MAX_SCRIPT_BYTES);
}

/** Modules come first, then notebooks, then files that may be scripts. */
function rankOf({ path }: TreeEntry): number {
  return path.endsWith(".ipynb") ? 1 : SUFFIX.test(path) ? 0 : 2;
}

function isInside(path: string, folders: ReadonlySet<string>): boolean {
  for (let end = path.indexOf("/"); end !== -1; end = path.indexOf("/", end + 1)) {
    if (folders.has(path.slice(0, end))) return true;
  }
  return false;
}

function exceededLimit({ path, size }: TreeEntry, files: number, bytes: number): LimitName | null {
  // Notebooks are exempt because most of their size is output. The parser still refuses code that is too long.
  if (size > limit("pythonFileBytes") && !path.endsWith(".ipynb")) return "pythonFileBytes";
  if (files >= limit("repositoryFiles")) return "repositoryFiles";
  return bytes + size > limit("repositoryBytes") ? "repositoryBytes" : null;
}
