import { posix } from "node:path";
import { DEFAULT_SOURCE } from "../model/bumps.js";
import { type FilePair, type FileVersion, versionsOf } from "./file-pair.js";
import { formatOfIncluded, type IncludeGraph } from "./includes.js";
import { locksIn } from "./project.js";
import type { SourceOf } from "./repins.js";
import type { BySide, Sides } from "./sides.js";
import type { RelatedFiles } from "./related-files.js";

/**
 * Changing the index in one file changes where the pins of other files come from, though their versions stay the same.
 */
export interface IndexChange {
  /** The unchanged files that a change of index may affect. */
  readonly pairs: readonly FilePair[];
  /**
   * The sources to compare for a pin whose version is unchanged. Other files count only if their index settings
   * changed.
   */
  sourcesIn(side: keyof Sides, file: FileVersion | null): Promise<SourceOf>;
}

export async function indexChangeOf(
  changed: readonly FilePair[],
  sides: Sides,
  related: BySide<RelatedFiles>,
): Promise<IndexChange> {
  const reconfigured = changed
    .filter(({ old, next }) => indexSettingsOf(old) !== indexSettingsOf(next))
    .flatMap(versionsOf);
  const folders = new Set(
    reconfigured.flatMap(({ path, format }) => (format.kind === "manifest" ? posix.dirname(path) : [])),
  );
  const readGraphs = async () => {
    const [base, head] = await Promise.all([related.base.includes(), related.head.includes()]);
    return { base, head };
  };
  const [graphs, locks] = await Promise.all([
    reconfigured.some(({ format }) => format.kind === "requirements") ? readGraphs() : null,
    Promise.all([...folders].map((folder) => locksIn(sides.head, folder))),
  ]);
  const affected = [...(graphs ? filesWithNewSource(graphs) : []), ...locks.flat()];
  return {
    pairs: affected
      .filter(({ path, content }) => !sides.head.isChanged(path) && !content.fault)
      .map((file) => ({ old: file, next: file })),
    async sourcesIn(side, file) {
      if (file?.format.kind === "lock" && folders.has(posix.dirname(file.path)))
        return (await related[side].contextOf(file)).sourceOf;
      const policy = file?.content.policy;
      const fallback = file?.format.kind === "requirements" ? graphs?.[side].sourceOf(file.path) : policy?.otherwise;
      return (pin) => pin.source ?? policy?.sourceOf(pin.name) ?? fallback ?? DEFAULT_SOURCE;
    },
  };
}

function indexSettingsOf(file: FileVersion | null): string {
  if (file?.format.kind !== "requirements") return file?.content.policy?.settings ?? "";
  return (file.content.directives ?? []).map((directive) => JSON.stringify({ ...directive, line: undefined })).join("");
}

function filesWithNewSource({ base, head }: BySide<IncludeGraph>): FileVersion[] {
  const hasNewSource = (path: string) =>
    base.files.has(path) && JSON.stringify(base.sourceOf(path)) !== JSON.stringify(head.sourceOf(path));
  return [...head.files].flatMap(([path, content]) =>
    hasNewSource(path) ? { path, format: formatOfIncluded(path), content } : [],
  );
}
