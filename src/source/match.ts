import { classifyBinary } from "../compare/findings/binaries/classify.js";
import { kindOf, suffixOf } from "../compare/findings/file-kinds.js";
import { asBuffer } from "../model/bytes.js";
import { type Distribution, type Member, placeKey } from "../model/distribution.js";
import { groupBy } from "../model/group.js";
import { blobId, folderOf, nameOf, type Tree, type TreeFile } from "./tree.js";
import { isVersionFileName } from "./version-files.js";

/** The result of looking for each of a release's files in a commit, by git blob id. */
export interface Match {
  /**
   * For each folder of the release, the number of code files, and how many of those have no counterpart in the commit.
   */
  readonly folders: Readonly<Record<string, { readonly code: number; readonly absent: number }>>;
  readonly differing: readonly DifferingFile[];
  /** Members whose content was not available, so they could not be looked for. */
  readonly unread: readonly string[];
  /** The folder of the tree that holds most of the release, with a final slash; "" for the root. */
  readonly root: string;
}

/** A member whose content is nowhere in the commit. */
export interface DifferingFile {
  readonly path: string;
  /** Where the member is installed, which is the same from one release to the next. */
  readonly place: string;
  /** Code is what Python or a shell runs: modules, `.pth` files and scripts. */
  readonly kind: "code" | "compiled" | "translation" | "submodule" | "data";
  /** The commit's version of this file, if it has one. */
  readonly original: TreeFile | undefined;
}

/** The share of a release's code files that may differ from a commit while the release still counts as a match. */
const TOLERANCE = 0.1;

export function matchTree(release: Distribution, tree: Tree): Match {
  const pathsById = groupBy(tree.files, ({ id }) => id);
  const found = new Map<Member, readonly TreeFile[]>();
  const [missing, unread]: [Member[], string[]] = [[], []];
  for (const member of release.members.filter(isFromSource)) {
    const bytes = member.read();
    const files = bytes && findByContent(bytes, pathsById);
    if (files) found.set(member, files);
    else if (bytes || isCompiled(member)) missing.push(member);
    else unread.push(member.path);
  }

  const treeFolders = treeFoldersOf(found);
  const originalOf = originalFinder(tree, treeFolders);
  const differing = missing.map((member): DifferingFile => {
    const original = originalOf(member);
    return { path: member.path, place: placeKey(member), kind: kindIn(tree, member, original), original };
  });
  const absent = new Set(differing.flatMap(({ path, original }) => (original ? [] : path)));
  // Nearly every tree has an empty file, so finding one says nothing of whether this is the right tree.
  const code = [...found.keys(), ...missing].filter((member) => member.size > 0 && isCode(member));
  const folders = Array.from(
    groupBy(code, (member) => folderOf(placeKey(member))),
    ([folder, members]) => [
      folder,
      { code: members.length, absent: members.filter(({ path }) => absent.has(path)).length },
    ],
  );
  return { folders: Object.fromEntries(folders), differing, unread, root: rootOf(treeFolders) };
}

/** Whether the commit has some version of most of the code. If not, the code comes from elsewhere. */
export function isMostlyInTree({ folders }: Match): boolean {
  return 2 * countOf(folders, "absent") <= countOf(folders, "code");
}

/**
 * Whether nearly all of the code is in the commit unchanged. No blobs are read, so a file with a stamped version
 * differs.
 */
export function matchesCommit(match: Match): boolean {
  const differing = differingCode(match).filter(({ path }) => !isVersionFileName(path));
  return isMostlyInTree(match) && differing.length <= Math.max(1, TOLERANCE * countOf(match.folders, "code"));
}

function countOf(folders: Match["folders"], field: "code" | "absent"): number {
  return Object.values(folders).reduce((sum, folder) => sum + folder[field], 0);
}

export function differingCode({ differing }: Match): DifferingFile[] {
  return differing.filter(({ kind }) => kind === "code");
}

/** Build tools write a wheel's `.dist-info`, and an sdist's `.egg-info`. */
function isFromSource(member: Member): boolean {
  return member.destination !== "metadata" && (!/\.egg-info\//.test(member.path) || isCode(member));
}

function isCode(member: Member): boolean {
  return ["python", "startup", "script"].includes(kindOf(member));
}

function isCompiled(member: Member): boolean {
  const binary = classifyBinary(member);
  return suffixOf(member) === "pyc" || (binary !== null && binary.kind !== "disguised");
}

/** Tries both line endings, since a checkout on Windows may convert them to CRLF and a build may convert them to LF. */
function findByContent<Found>(bytes: Uint8Array, byId: ReadonlyMap<string, Found>): Found | undefined {
  const exact = byId.get(blobId(bytes));
  if (exact || bytes.includes(0)) return exact;
  const text = asBuffer(bytes).toString("latin1");
  const withLineEnding = (end: string) => byId.get(blobId(Buffer.from(text.replaceAll(/\r?\n/g, end), "latin1")));
  return withLineEnding("\n") ?? withLineEnding("\r\n");
}

/** For each folder of the release, the folder of the tree in which its unchanged files lie. */
function treeFoldersOf(found: ReadonlyMap<Member, readonly TreeFile[]>): Map<string, string> {
  const treeFolders = new Map<string, string>();
  for (const [{ installPath, size }, [file, second]] of found) {
    const isUniqueMatch = file && !second && size > 0 && nameOf(file.path) === nameOf(installPath);
    if (isUniqueMatch && !treeFolders.has(folderOf(installPath)))
      treeFolders.set(folderOf(installPath), folderOf(file.path));
  }
  return treeFolders;
}

function originalFinder(
  tree: Tree,
  treeFolders: ReadonlyMap<string, string>,
): (member: Member) => TreeFile | undefined {
  const byName = groupBy(tree.files, ({ path }) => nameOf(path));
  return ({ installPath }) => {
    const sameName = byName.get(nameOf(installPath)) ?? [];
    const treeFolder = treeFolders.get(folderOf(installPath));
    const beside = sameName.find(({ path }) => folderOf(path) === treeFolder);
    const below = sameName.filter(({ path }) => `/${path}`.endsWith(`/${installPath}`));
    return beside ?? below.sort((a, b) => a.path.length - b.path.length)[0];
  };
}

function kindIn({ submodules }: Tree, member: Member, original: TreeFile | undefined): DifferingFile["kind"] {
  if (isCompiled(member)) return "compiled";
  if (["mo", "qm"].includes(suffixOf(member))) return "translation";
  // The top-level package folder is ignored, or a submodule with the same name would excuse every file.
  const below = member.installPath.slice(member.installPath.indexOf("/"));
  const isInSubmodule = submodules.some((path) => below.includes(`/${nameOf(path)}/`));
  if (isInSubmodule && !original) return "submodule";
  return isCode(member) ? "code" : "data";
}

function rootOf(treeFolders: ReadonlyMap<string, string>): string {
  const roots = [...treeFolders].flatMap(([folder, treeFolder]) =>
    treeFolder.endsWith(folder) ? treeFolder.slice(0, treeFolder.length - folder.length) : [],
  );
  const [commonest] = [...groupBy(roots, (root) => root).values()].sort((a, b) => b.length - a.length);
  return commonest?.[0] ?? "";
}
