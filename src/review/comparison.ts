import type { CodeChange } from "../compare/api/compare-api.js";
import { fileChangesOf } from "../compare/files/changes.js";
import { pairUp } from "../compare/files/pairing.js";
import type { MetadataComparison } from "../compare/metadata/compare-metadata.js";
import type { PackageReview, Parts } from "../model/review.js";
import { completeSides, type OldAndNew, withDistributions } from "../wheel/open-pair.js";
import type { ArchiveInput } from "../wheel/open.js";

/** The results that depend only on the two archives. They are the same for every repository, so they are cached. */
export interface Comparison {
  readonly name: string;
  readonly versions: OldAndNew<string>;
  readonly contents: Pick<
    PackageReview,
    "files" | "summary" | "patches" | "profile" | "metadata" | "api" | "deprecated" | "findings" | "notChecked"
  > &
    Partial<Pick<PackageReview, "releaseNotes" | "changelogUrl">>;
  /** Absent when no analysis was asked for. */
  readonly repositories?: OldAndNew<readonly string[]>;
  readonly needs?: MetadataComparison["needs"];
  readonly code?: CodeChange;
}

export interface ComparisonTask {
  readonly archives: OldAndNew<ArchiveInput>;
  readonly parts: Omit<Parts, "context">;
}

export function compareArchives({ archives, parts }: ComparisonTask): Promise<Comparison> {
  return withDistributions(archives, async (sides) => {
    await completeSides(sides);
    const update = pairUp(sides.old, sides.new);
    const diff = parts.patches ? (await import("../compare/files/patches.js")).patchesOf(update) : null;
    const analysis = parts.analysis ? await (await import("./analysis.js")).analyse(update) : null;
    return {
      name: sides.new.name,
      versions: { old: sides.old?.version ?? null, new: sides.new.version },
      contents: {
        ...fileChangesOf(update),
        patches: diff?.patches ?? [],
        ...(analysis?.contents ?? { metadata: [], api: [], deprecated: [], findings: [] }),
        notChecked: [...(analysis?.contents.notChecked ?? []), ...(diff?.notChecked ?? [])],
      },
      ...analysis?.forRepositories,
    };
  });
}
