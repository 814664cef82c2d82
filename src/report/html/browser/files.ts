// The embedded data, and what the reader has opened and closed.
import type { Hunk } from "../../../model/files.js";
import { encodePath } from "../../../model/links.js";
import type { Place } from "../fragment.js";
import { DATA_ID, type FileGroup, type PageFile, type PagePackage } from "../page-data.js";
import { byId } from "./dom.js";

export interface File extends PageFile {
  readonly place: Place;
  readonly group: Group;
  open: boolean;
  /** How many lines are shown at each end of a run of unchanged lines, keyed by the index of the hunk below it. */
  readonly expanded: Record<number, { readonly top: number; readonly bottom: number }>;
}

export interface Group extends Omit<FileGroup, "files"> {
  readonly packageId: string;
  open: boolean;
}

/** Every file, in the page's order. */
export function loadFiles(): File[] {
  const packages: PagePackage[] = JSON.parse(byId(DATA_ID, HTMLScriptElement).text);
  return packages.flatMap(({ id, groups }) =>
    groups.flatMap(({ files, ...rest }) => {
      const group = { ...rest, packageId: id, open: !rest.folded };
      const packageId = packages.length > 1 ? id : undefined;
      return files.map((file) => ({
        ...file,
        group,
        place: { path: file.path, packageId },
        open: !file.folded,
        expanded: {},
      }));
    }),
  );
}

export function hunksOf({ hunksId }: File): Hunk[] {
  return hunksId === undefined ? [] : JSON.parse(byId(hunksId, HTMLScriptElement).text);
}

export function contextOf({ contextId }: File): string[] {
  return contextId === undefined ? [] : JSON.parse(byId(contextId, HTMLScriptElement).text);
}

export function hasOneSide({ status }: File): boolean {
  return status === "added" || status === "removed";
}

/** Finds the file that a link names, by its path or else by its old path. */
export function fileAt(files: readonly File[], { path, packageId }: Place): File | undefined {
  const candidates = files.filter(({ group }) => packageId === undefined || group.packageId === packageId);
  // A URL cannot represent every path exactly, so paths are compared in their encoded form.
  const wanted = encodePath(path);
  return (
    candidates.find((file) => encodePath(file.path) === wanted) ?? candidates.find(({ oldPath }) => oldPath === path)
  );
}
