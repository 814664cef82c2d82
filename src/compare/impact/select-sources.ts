import { append } from "../../model/group.js";
import type { NotChecked } from "../../model/finding.js";
import { limit, type LimitName, pastLimit } from "../../model/limits.js";
import type { Tree, TreeEntry } from "../../model/repository.js";
import { byText, plural, quoteSome } from "../../model/text.js";

export interface SelectedSources {
  readonly paths: string[];
  readonly notChecked: NotChecked[];
}

const INSTALLED = /(?:^|\/)(?:site-packages|dist-packages|node_modules|__pypackages__|\.venv|\.tox|\.nox|\.eggs)\//;
/** What marks the folder above it as an environment, or as the target of `pip install --target`. */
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
    .filter(({ path, symlink }) => !symlink && /\.pyw?$/.test(path) && !INSTALLED.test(path))
    .filter(({ path }) => !isInside(path, environments) && !isIgnoredPath(path))
    .sort((a, b) => byText(a.path, b.path));

  const paths: string[] = [];
  const skipped = new Map<LimitName, string[]>();
  let bytes = 0;
  for (const entry of candidates) {
    const passed = limitPassed(entry, paths.length, bytes);
    if (passed) append(skipped, passed, entry.path);
    else {
      paths.push(entry.path);
      bytes += entry.size;
    }
  }
  const notChecked = [...skipped].map(([name, list]) => ({
    what: `uses in ${name === "pythonFileBytes" ? quoteSome(list) : plural(list.length, "Python file")}`,
    why: pastLimit(name),
  }));
  if (!tree.complete)
    notChecked.push({ what: "uses in part of the repository", why: "not all its files could be listed" });
  return { paths, notChecked };
}

function isInside(path: string, folders: ReadonlySet<string>): boolean {
  for (let end = path.indexOf("/"); end !== -1; end = path.indexOf("/", end + 1)) {
    if (folders.has(path.slice(0, end))) return true;
  }
  return false;
}

function limitPassed({ size }: TreeEntry, files: number, bytes: number): LimitName | null {
  if (size > limit("pythonFileBytes")) return "pythonFileBytes";
  if (files >= limit("repositoryFiles")) return "repositoryFiles";
  return bytes + size > limit("repositoryBytes") ? "repositoryBytes" : null;
}
