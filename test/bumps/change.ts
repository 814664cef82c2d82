import { findBumps } from "../../src/bumps/find-bumps.js";
import type { Bumps } from "../../src/model/bumps.js";
import { limit, limitError } from "../../src/model/limits.js";
import type { ChangedFile, RepositoryChange, Snapshot } from "../../src/model/repository.js";
import { parseInThisThread } from "../../src/review/parsing.js";

/** A link gives the file that it points to, or nothing. */
export type Files = Record<string, string | Uint8Array | { link: string }>;

function snapshotOf(files: Files, side: string, requests: string[]): Snapshot {
  const bytesOf = (path: string): Uint8Array | null => {
    const file = Object.hasOwn(files, path) ? files[path] : undefined;
    if (file === undefined) return null;
    if (typeof file === "string") return Buffer.from(file);
    return "link" in file ? bytesOf(file.link) : file;
  };
  return {
    async tree() {
      requests.push(`${side} tree`);
      const entries = Object.entries(files).map(([path, file]) => {
        return { path, size: bytesOf(path)?.length ?? 0, symlink: typeof file === "object" && "link" in file };
      });
      return { entries, complete: true };
    },
    async read(path) {
      requests.push(`${side} ${path}`);
      const bytes = bytesOf(path);
      if (bytes && bytes.length > limit("dependencyFileBytes")) throw limitError("dependencyFileBytes", path);
      return bytes;
    },
    async *readMany(paths) {
      requests.push(`${side} many`);
      for (const path of paths) yield { path, bytes: bytesOf(path)! };
    },
  };
}

/** The change from `before` to `after`. `renames` maps new paths to old ones. */
export function changeOf(
  before: Files,
  after: Files,
  renames: Record<string, string> = {},
): RepositoryChange & { requests: string[] } {
  const requests: string[] = [];
  const same = (a: unknown, b: unknown) =>
    a === b || (a instanceof Uint8Array && b instanceof Uint8Array && Buffer.compare(a, b) === 0);
  const files = Object.keys({ ...before, ...after }).flatMap((path): ChangedFile[] => {
    if (renames[path]) return [{ status: "renamed", path, oldPath: renames[path] }];
    if (Object.values(renames).includes(path) || same(before[path], after[path])) return [];
    return [{ status: path in before ? (path in after ? "modified" : "removed") : "added", path }];
  });
  return {
    files,
    base: snapshotOf(before, "base", requests),
    head: snapshotOf(after, "head", requests),
    notChecked: [],
    requests,
  };
}

export function bumpsIn(
  change: RepositoryChange,
  isIgnoredPath: (path: string) => boolean = () => false,
): Promise<Bumps> {
  return findBumps(change, isIgnoredPath, parseInThisThread);
}

export function bumpsOf(before: Files, after: Files, unchanged: Files = {}): Promise<Bumps> {
  return bumpsIn(changeOf({ ...unchanged, ...before }, { ...unchanged, ...after }));
}

/** One line for everything that was found. */
export function summary({ changes, ranges, other, repins, notChecked }: Bumps): string[] {
  return [
    ...changes.map(({ name, from, to }) => `${name} ${from?.version ?? "-"} > ${to?.version ?? "-"}`),
    ...ranges.map(({ name, from, to }) => `range ${name} ${from ?? "-"} > ${to ?? "-"}`),
    ...other.map(({ name, why, from, to }) => `${why} ${name} ${from ?? "-"} > ${to ?? "-"}`),
    ...repins.map(({ kind, names }) => `repin ${kind} ${names.join(",")}`),
    ...notChecked.map(({ what, why }) => `${what}: ${why}`),
  ];
}

export async function edited(
  path: string,
  before: Files[string],
  after: Files[string],
  unchanged: Files = {},
): Promise<string[]> {
  return summary(await bumpsOf({ [path]: before }, { [path]: after }, unchanged));
}
