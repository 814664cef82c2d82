import type { ChangedFile } from "../model/repository.js";
import type { DependencyFile, Format } from "./dependency.js";
import { formatOf } from "./formats/formats.js";
import { requirements } from "./formats/requirements.js";
import { faulty } from "./parse-file.js";
import type { Side, Sides } from "./sides.js";

export interface FileVersion {
  readonly path: string;
  readonly format: Format;
  readonly content: DependencyFile;
}

/** A dependency file and its own old version. Null for an absent side. */
export interface FilePair {
  readonly old: FileVersion | null;
  readonly next: FileVersion | null;
}

export function versionsOf({ old, next }: FilePair): FileVersion[] {
  return [old, next].filter((version) => version !== null);
}

/** The targets of a file's includes, as written. */
export function includesOf(file: FileVersion | null): string[] {
  return file?.content.directives?.flatMap((directive) => (directive.kind === "include" ? directive.target : [])) ?? [];
}

/** `unnamed` is the format to use when the file's name does not identify one. */
export async function readPairs(
  files: readonly ChangedFile[],
  { base, head }: Sides,
  unnamed = requirements,
): Promise<FilePair[]> {
  const paths = files.map(({ status, path, oldPath = path }) => ({
    old: status === "added" || base.isIgnored(oldPath) ? null : oldPath,
    next: status === "removed" ? null : path,
  }));
  await Promise.all([
    base.preload(paths.flatMap(({ old }) => old ?? [])),
    head.preload(paths.flatMap(({ next }) => next ?? [])),
  ]);
  return Promise.all(
    paths.map(async (path) => {
      const [old, next] = await Promise.all([
        readVersion(base, path.old, path.next, unnamed),
        readVersion(head, path.next, path.old, unnamed),
      ]);
      return { old, next };
    }),
  );
}

/** A file that is renamed to or from an unknown name keeps its format. */
async function readVersion(
  side: Side,
  path: string | null,
  otherPath: string | null,
  unnamed: Format,
): Promise<FileVersion | null> {
  if (path === null) return null;
  const format = formatOf(path) ?? formatOf(otherPath ?? path) ?? unnamed;
  const content = await side.file(path, format);
  return {
    path,
    format,
    content: content ?? faulty({ kind: "missing", why: "it was not found, or is a link to no file of the repository" }),
  };
}
