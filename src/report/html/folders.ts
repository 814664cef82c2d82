import { groupBy } from "../../model/group.js";
import { byText } from "../../model/text.js";
import { commonFolder } from "../fold/moves.js";

export interface Folder<Item> {
  /** The whole path, ending in a slash. */
  readonly path: string;
  readonly files: readonly Item[];
}

/**
 * One level of a tree: the files directly in `parent`, and its folders. A folder that contains only another folder is
 * merged with it.
 */
export function listFolder<Item extends { readonly path: string }>(
  parent: Folder<Item>,
): { files: readonly Item[]; folders: Folder<Item>[] } {
  const byFolder = groupBy(parent.files, ({ path }) => path.slice(0, path.indexOf("/", parent.path.length) + 1));
  const folders = [...byFolder]
    .filter(([path]) => path !== "")
    .map(([, files]) => ({ path: commonFolder(files.map(({ path }) => path)), files }))
    .toSorted((a, b) => byText(a.path, b.path));
  return { files: byFolder.get("") ?? [], folders };
}

/** The order in which a tree lists paths: in each folder, its files before its folders. */
export function treeOrder(a: { readonly path: string }, b: { readonly path: string }): number {
  const split = (path: string) => path.lastIndexOf("/") + 1;
  return byText(a.path.slice(0, split(a.path)), b.path.slice(0, split(b.path))) || byText(a.path, b.path);
}
