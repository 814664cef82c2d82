import { groupBy } from "../../model/group.js";
import type { FoldedFile } from "./fold.js";

/** Files that moved from one folder to another and kept their relative paths, or one file that was renamed. */
export interface Move {
  readonly from: string;
  readonly to: string;
  readonly files: readonly FoldedFile[];
}

/** Groups renamed files into moves. Moves with findings come first, then those with the most files. */
export function findMoves(renamed: readonly FoldedFile[]): Move[] {
  const paths = ({ change }: FoldedFile) => [change.oldPath ?? change.path, change.path] as const;
  const groups = groupBy(renamed, (file) => differingFolders(...paths(file)).join("\0"));
  const moves = [...groups.values()].map((files) => {
    const [from, to] = files.length === 1 ? paths(files[0]) : differingFolders(...paths(files[0]));
    return { from, to, files };
  });
  const flagged = ({ files }: Move) => Number(files[0]?.flagged !== undefined);
  return moves.sort((a, b) => flagged(b) - flagged(a) || b.files.length - a.files.length);
}

/** Both paths without their common trailing segments. A folder ends in "/". */
function differingFolders(from: string, to: string): readonly [string, string] {
  const [old = [], next = []] = [from, to].map((path) => path.split("/"));
  if (old.at(-1) !== next.at(-1)) return [from, to];
  while (old.length > 0 && old.at(-1) === next.at(-1)) {
    old.pop();
    next.pop();
  }
  return [`${old.join("/") || "."}/`, `${next.join("/") || "."}/`];
}

/** The folder that contains all the paths, with its trailing "/", or "" if there is none. */
export function commonFolder(paths: readonly string[]): string {
  const [first = ""] = paths;
  let length = first.length;
  for (const path of paths) {
    let shared = 0;
    while (shared < length && path[shared] === first[shared]) shared++;
    length = shared;
  }
  return first.slice(0, first.slice(0, length).lastIndexOf("/") + 1);
}
