import type { Member } from "../../model/distribution.js";
import { groupBy } from "../../model/group.js";
import { limit } from "../../model/limits.js";
import { type Chunks, chunksOf, sharedBytes } from "./similarity.js";

export interface Rename {
  readonly old: Member;
  readonly new: Member;
  readonly similarity: number;
}

/** git's similarity threshold for a rename, in percent. */
const MIN_SIMILARITY = 50;
/** A lower threshold applies to a file that kept its name and moved with its folder. */
const MIN_SIMILARITY_IN_MOVED_FOLDER = 25;
/**
 * These limits keep the search linear. Larger files are matched only when identical, and a chunk that many files share
 * is not used to find candidates.
 */
const LARGEST_COMPARED = limit("renameBytes");
const COMPARED_BYTES = 64_000_000;
const MAX_MATCHES = 24;
const MAX_CANDIDATES = 6;

/** Detects renames by content. Paths only break ties, and match the files that have too little content to compare. */
export function findRenames(removed: readonly Member[], added: readonly Member[]): Rename[] {
  if (removed.length === 0 || added.length === 0) return [];
  const renames: Rename[] = [];
  const taken = new Set<Member>();
  const accept = (candidates: Rename[]) => {
    for (const rename of candidates.sort(bestFirst)) {
      if (taken.has(rename.old) || taken.has(rename.new)) continue;
      taken.add(rename.old).add(rename.new);
      renames.push(rename);
    }
  };
  const free = (members: readonly Member[]) => members.filter((member) => !taken.has(member));

  accept(equalFiles(removed, added));
  const chunks = chunksByMember(free(removed), free(added));
  accept(similarFiles(free(removed), free(added), chunks));
  accept(movedWithFolder(free(removed), free(added), renames, chunks));
  return renames;
}

function bestFirst(a: Rename, b: Rename): number {
  return b.similarity - a.similarity || pathLikeness(b) - pathLikeness(a);
}

function pathLikeness({ old: { installPath: from }, new: { installPath: to } }: Rename): number {
  const shortest = Math.min(from.length, to.length);
  let [start, end] = [0, 0];
  while (start < shortest && from[start] === to[start]) start++;
  while (end < shortest && from.at(-1 - end) === to.at(-1 - end)) end++;
  return start + 2 * end;
}

function equalFiles(removed: readonly Member[], added: readonly Member[]): Rename[] {
  const sizes = [removed, added].map((members) => new Set(members.map(({ size }) => size)));
  const mayMatch = ({ size }: Member) => size > 0 && sizes.every((side) => side.has(size));
  const sources = groupBy(removed.filter(mayMatch), contentKey);
  return [...groupBy(added.filter(mayMatch), contentKey)].flatMap(([key, targets]) => {
    const olds = sources.get(key) ?? [];
    return targets.flatMap((member, index) =>
      (olds.length > MAX_MATCHES ? olds.slice(index, index + 1) : olds)
        .filter((old) => old.sameAs(member))
        .map((old) => ({ old, new: member, similarity: 100 })),
    );
  });
}

function contentKey(member: Member): string {
  const digest = member.size <= LARGEST_COMPARED ? member.digest("sha256") : null;
  return digest ? Buffer.from(digest).toString("base64") : String(member.size);
}

function chunksByMember(...sides: (readonly Member[])[]): Map<Member, Chunks> {
  const chunks = new Map<Member, Chunks>();
  for (const members of sides) {
    let budget = COMPARED_BYTES;
    for (const member of members) {
      const bytes = member.size <= Math.min(budget, LARGEST_COMPARED) ? member.read() : null;
      if (!bytes) continue;
      budget -= bytes.length;
      chunks.set(member, chunksOf(bytes));
    }
  }
  return chunks;
}

function measure(old: Member, member: Member, chunks: ReadonlyMap<Member, Chunks>): Rename {
  if (old.size + member.size === 0) return { old, new: member, similarity: 100 };
  const [before, after] = [chunks.get(old), chunks.get(member)];
  const share = before && after ? sharedBytes(before, after) / Math.max(old.size, member.size) : 0;
  return { old, new: member, similarity: Math.min(Math.floor(100 * share), 99) };
}

function similarFiles(removed: readonly Member[], added: readonly Member[], chunks: Map<Member, Chunks>): Rename[] {
  const filesByChunk = new Map<number, Member[]>();
  for (const old of removed) {
    for (const key of chunks.get(old)?.keys() ?? []) {
      const known = filesByChunk.get(key);
      if (!known) filesByChunk.set(key, [old]);
      else if (known.length <= MAX_MATCHES) known.push(old);
    }
  }
  const byFileName = groupBy(removed, (old) => split(old).name);

  return added.flatMap((member) => {
    if (member.size === 0) return [];
    const votes = new Map<Member, number>();
    chunks.get(member)?.forEach((bytes, key) => {
      const olds = filesByChunk.get(key);
      if (!olds || olds.length > MAX_MATCHES) return;
      for (const old of olds) votes.set(old, (votes.get(old) ?? 0) + bytes / Math.max(old.size, member.size));
    });
    const likely = [...votes].sort((a, b) => b[1] - a[1]).slice(0, MAX_CANDIDATES);
    const named = byFileName.get(split(member).name)?.slice(0, MAX_CANDIDATES) ?? [];
    return [...new Set([...likely.map(([old]) => old), ...named])]
      .map((old) => measure(old, member, chunks))
      .filter(({ similarity }) => similarity >= MIN_SIMILARITY);
  });
}

/** Matches the empty and heavily edited files that moved with the rest of their folder. */
function movedWithFolder(
  removed: readonly Member[],
  added: readonly Member[],
  renames: readonly Rename[],
  chunks: Map<Member, Chunks>,
): Rename[] {
  const moves = new Map<string, Set<string>>();
  for (const rename of renames) {
    let [from, to] = [split(rename.old), split(rename.new)];
    // If `a/x/f` moved to `b/x/f`, then `a/x/` is taken to have moved to `b/x/`, and `a/` to `b/`.
    while (from.name === to.name && from.folder !== to.folder) {
      moves.set(from.folder, (moves.get(from.folder) ?? new Set<string>()).add(to.folder));
      [from, to] = [split({ installPath: from.folder.slice(0, -1) }), split({ installPath: to.folder.slice(0, -1) })];
    }
  }
  const byPath = new Map(added.map((member) => [member.installPath, member]));
  return removed.flatMap((old) => {
    const { folder, name } = split(old);
    const targets: Rename[] = [];
    let tried = 0;
    for (const destination of moves.get(folder) ?? []) {
      if (++tried > MAX_MATCHES) break;
      const member = byPath.get(destination + name);
      if (member) targets.push(measure(old, member, chunks));
    }
    return targets.filter(({ similarity }) => similarity >= MIN_SIMILARITY_IN_MOVED_FOLDER);
  });
}

function split({ installPath }: Pick<Member, "installPath">): { folder: string; name: string } {
  const at = installPath.lastIndexOf("/") + 1;
  return { folder: installPath.slice(0, at), name: installPath.slice(at) };
}
