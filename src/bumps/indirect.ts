import { formatOfIncluded, type IncludeGraph } from "./includes.js";
import { type FilePair, type FileVersion, versionsOf } from "./select.js";
import type { Sides } from "./sides.js";
import type { Surroundings } from "./surroundings.js";

export type PipSources = Readonly<Record<keyof Sides, IncludeGraph>>;

/** The include graphs, which are worth reading for unchanged pins only when an option or an include has changed. */
export async function pipSourcesIfChanged(
  pairs: readonly FilePair[],
  around: Readonly<Record<keyof Sides, Surroundings>>,
): Promise<PipSources | null> {
  if (pairs.every(({ old, next }) => optionsOf(old) === optionsOf(next))) return null;
  const [base, head] = await Promise.all([around.base.includes(), around.head.includes()]);
  return { base, head };
}

function optionsOf(file: FileVersion | null): string {
  const directives = file?.format.kind === "requirements" ? (file.content.directives ?? []) : [];
  return JSON.stringify(directives.map((directive) => ({ ...directive, line: undefined })));
}

/** The unchanged files whose packages now come from elsewhere, through an option in another file. */
export function indirectPairs(graphs: PipSources | null, changed: readonly FilePair[]): FilePair[] {
  if (graphs === null) return [];
  const changedPaths = new Set(changed.flatMap(versionsOf).map(({ path }) => path));
  return [...graphs.head.files].flatMap(([path, content]) => {
    const isMoved = JSON.stringify(graphs.base.sourceOf(path)) !== JSON.stringify(graphs.head.sourceOf(path));
    const file = { path, format: formatOfIncluded(path), content };
    return isMoved && graphs.base.files.has(path) && !changedPaths.has(path) && !content.fault
      ? [{ old: file, next: file }]
      : [];
  });
}
