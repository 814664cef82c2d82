import { posix } from "node:path";
import type { RepositoryChange, Snapshot, TreeEntry } from "../model/repository.js";
import { byText } from "../model/text.js";
import type { DependencyFile, Format } from "./dependency.js";
import { groupBy } from "../model/group.js";
import { once } from "../model/memo.js";
import type { ParseFile } from "./parse-file.js";
import { createReader, type Reader } from "./reader.js";

interface Listing {
  readonly entries: ReadonlyMap<string, TreeEntry>;
  /** Paths by folder; the root is ".". */
  readonly folders: ReadonlyMap<string, readonly string[]>;
  readonly complete: boolean;
}

/** The repository at the base or at the head, without its ignored paths. */
export interface Side extends Reader {
  listing(): Promise<Listing>;
  isIgnored(path: string): boolean;
  isChanged(path: string): boolean;
  /** Gives direct access to files. These reads do not count against the limits on dependency files. */
  readonly snapshot: Snapshot;
}

export type BySide<Value> = Readonly<Record<"base" | "head", Value>>;
export type Sides = BySide<Side>;

const VENDORED = /(?:^|\/)(?:node_modules|site-packages|dist-packages|\.venv|\.tox)\//;

/**
 * The sides differ only in the changed files, so both are listed from the head's tree, and an unchanged file is read
 * once, at the head.
 */
export function sidesOf(change: RepositoryChange, isIgnoredPath: (path: string) => boolean, parse: ParseFile): Sides {
  const isIgnored = (path: string) => VENDORED.test(path) || isIgnoredPath(path);
  const oldPaths = new Set(
    change.files.flatMap(({ status, path, oldPath }) => (status === "added" ? [] : (oldPath ?? path))),
  );
  const newPaths = new Set(change.files.flatMap(({ status, path }) => (status === "removed" ? [] : path)));
  const [base, head] = [createReader(change.base, parse), createReader(change.head, parse)];

  const headListing = once(async () => {
    const { entries, complete } = await change.head.tree();
    return listingOf(
      [...entries, ...unlisted(newPaths, entries)].filter(({ path }) => !isIgnored(path)),
      complete,
    );
  });
  const baseListing = once(async () => {
    const { entries, complete } = await headListing();
    const kept = [...entries.values()].filter(({ path }) => oldPaths.has(path) || !newPaths.has(path));
    return listingOf([...kept, ...unlisted(oldPaths, kept).filter(({ path }) => !isIgnored(path))], complete);
  });

  async function baseFile(path: string, format: Format): Promise<DependencyFile | null> {
    if (oldPaths.has(path)) return base.file(path, format);
    if (newPaths.has(path)) return null;
    // A symbolic link does not show as changed when its target changes.
    const isLink = (await headListing()).entries.get(path)?.symlink;
    return (isLink ? base : head).file(path, format);
  }

  return {
    head: { ...head, isIgnored, isChanged: (path) => newPaths.has(path), listing: headListing, snapshot: change.head },
    base: {
      isIgnored,
      isChanged: (path) => oldPaths.has(path),
      listing: baseListing,
      snapshot: change.base,
      file: baseFile,
      async preload(paths) {
        const changed = paths.filter((path) => oldPaths.has(path));
        await Promise.all([base.preload(changed), head.preload(paths.filter((path) => !oldPaths.has(path)))]);
      },
    },
  };
}

/** Reads a file only if the listing has it, or if the listing is incomplete and so may have missed it. */
export async function fileIfListed(side: Side, path: string, format: Format): Promise<DependencyFile | null> {
  const { entries, complete } = await side.listing();
  return entries.has(path) || (!complete && !side.isIgnored(path)) ? side.file(path, format) : null;
}

function unlisted(paths: ReadonlySet<string>, entries: readonly TreeEntry[]): TreeEntry[] {
  const listed = new Set(entries.map(({ path }) => path));
  return [...paths].filter((path) => !listed.has(path)).map((path) => ({ path, size: 0, symlink: false }));
}

function listingOf(entries: readonly TreeEntry[], complete: boolean): Listing {
  const byPath = new Map(entries.toSorted((a, b) => byText(a.path, b.path)).map((entry) => [entry.path, entry]));
  return { entries: byPath, folders: groupBy(byPath.keys(), (path) => posix.dirname(path)), complete };
}
