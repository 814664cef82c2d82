import type { ChangedFile } from "../model/repository.js";
import { byText } from "../model/text.js";
import { type FilePair, includesOf, readPairs, versionsOf } from "./file-pair.js";
import { formatOf } from "./formats/formats.js";
import { walkIncludes } from "./includes.js";
import { sniff } from "./sniff.js";
import type { Side, Sides } from "./sides.js";

/** At most this many files are read to see whether they include a changed file that does not look like requirements. */
const FEW_INCLUDERS = 8;

/** Selects the changed dependency files: by their name, by their content, or because another file includes them. */
export async function selectFiles(files: readonly ChangedFile[], sides: Sides): Promise<FilePair[]> {
  const changed = files.filter(({ path }) => !sides.head.isIgnored(path)).toSorted((a, b) => byText(a.path, b.path));
  const unknown = changed.filter((file) => !hasKnownName(file));
  const [named, { recognised, plausible }] = await Promise.all([
    readPairs(changed.filter(hasKnownName), sides),
    sniff(unknown, sides),
  ]);
  const known = [...named, ...recognised];
  const knownPaths = new Set(known.flatMap(versionsOf).map(({ path }) => path));
  const rest = unknown.filter(({ path }) => !knownPaths.has(path));
  const mayBeIncluded =
    rest.length > 0 &&
    (plausible || known.some(({ next }) => includesOf(next).length > 0) || (await hasFewIncluders(sides.head)));
  if (!mayBeIncluded && !known.some(hasNewInclude)) return known;
  return [...known, ...(await readPairs(await includedFiles(rest, knownPaths, sides), sides))];
}

async function hasFewIncluders(head: Side): Promise<boolean> {
  return [...(await head.listing()).entries.keys()].filter(mayInclude).length <= FEW_INCLUDERS;
}

function mayInclude(path: string): boolean {
  return formatOf(path)?.hasIncludes === true;
}

/**
 * Returns those of `files` that another file includes, the included symbolic links (whose target may have changed), and
 * the newly included files.
 */
async function includedFiles(
  files: readonly ChangedFile[],
  knownPaths: ReadonlySet<string>,
  sides: Sides,
): Promise<ChangedFile[]> {
  const isRoot = (path: string) => mayInclude(path) || knownPaths.has(path);
  const [base, head] = await Promise.all([walkIncludes(sides.base, isRoot), walkIncludes(sides.head, isRoot)]);
  const { entries } = await sides.head.listing();
  const unchanged = [...head.files.keys()].filter((path) => !sides.head.isChanged(path));
  return [
    ...files.filter(({ path, oldPath = path }) => base.files.has(oldPath) || head.files.has(path)),
    ...unchanged.flatMap((path): ChangedFile[] => {
      // A file without one of these extensions did not have its pins reviewed when it was added.
      if (!base.files.has(path) && !/\.(?:txt|in)$/.test(path)) return [{ status: "added", path }];
      return entries.get(path)?.symlink ? [{ status: "modified", path }] : [];
    }),
  ];
}

function hasKnownName({ path, oldPath = path }: ChangedFile): boolean {
  return (formatOf(path) ?? formatOf(oldPath)) !== undefined;
}

function hasNewInclude({ old, next }: FilePair): boolean {
  const known = new Set(includesOf(old));
  return includesOf(next).some((target) => !known.has(target));
}
