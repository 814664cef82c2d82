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

/** The old and the new version of a dependency file. A version is null when the file does not exist on that side. */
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

/** `defaultFormat` is used when the file's name does not identify a format. */
export async function readPairs(
  files: readonly ChangedFile[],
  { base, head }: Sides,
  defaultFormat = requirements,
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
        readVersion(base, path.old, path.next, defaultFormat),
        readVersion(head, path.next, path.old, defaultFormat),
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
  defaultFormat: Format,
): Promise<FileVersion | null> {
  if (path === null) return null;
  const format = formatOf(path) ?? formatOf(otherPath ?? path) ?? defaultFormat;
  const content = await side.file(path, format);
  return {
    path,
    format,
    content: content ?? faulty({ kind: "missing", why: "it was not found, or is a link to no file of the repository" }),
  };
}
