import type { FileChange } from "../../model/files.js";
import { type Folder, listFolder } from "./folders.js";

const ROWS = 8;
const MAX_SPLITS = 12;
/** A folder with more than this share of the size change is too coarse for one row, so it is split. */
const LARGEST_SHARE = 0.3;

export interface SizeChange {
  /** A file, or a folder with its trailing slash. Null for the row that sums up everything else. */
  readonly path: string | null;
  readonly files: number;
  readonly grown: number;
  readonly shrunk: number;
}

interface Part extends Folder<FileChange>, Pick<SizeChange, "grown" | "shrunk"> {}

/** Where a package grew and shrank, the largest first. A moved file counts only by how much it changed. */
export function sizeChanges(files: readonly FileChange[]): SizeChange[] {
  const whole = partOf({ path: "", files: files.filter((file) => growth(file) !== 0) });
  let parts = split(whole);
  for (let round = 0; round < MAX_SPLITS; round++) {
    const large = parts.find((part) => part.path.endsWith("/") && weight(part) > weight(whole) * LARGEST_SHARE);
    if (!large) break;
    parts = parts.flatMap((part) => (part === large ? split(part) : part));
  }
  parts.sort((a, b) => weight(b) - weight(a));
  const rest = parts.length > ROWS ? parts.splice(ROWS - 1).flatMap((part) => part.files) : [];
  const rows: SizeChange[] = parts.map((part) => ({ ...part, files: part.files.length }));
  return rest.length === 0 ? rows : [...rows, { ...partOf({ path: "", files: rest }), path: null, files: rest.length }];
}

function split(parent: Folder<FileChange>): Part[] {
  const { files, folders } = listFolder(parent);
  const alone = [...files, ...folders.flatMap((folder) => (folder.files.length === 1 ? folder.files : []))];
  const several = folders.filter((folder) => folder.files.length > 1);
  return [...several, ...alone.map((file) => ({ path: file.path, files: [file] }))].map(partOf);
}

function partOf({ path, files }: Folder<FileChange>): Part {
  const total = (sign: number) => files.reduce((sum, file) => sum + Math.max(sign * growth(file), 0), 0);
  return { path, files, grown: total(1), shrunk: total(-1) };
}

function growth({ oldSize = 0, newSize = 0 }: FileChange): number {
  return newSize - oldSize;
}

function weight({ grown, shrunk }: Part): number {
  return grown + shrunk;
}
