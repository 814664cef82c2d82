import { isUnbroken, UNBROKEN } from "../compare/api/breakage.js";
import { selectSources } from "../compare/impact/select-sources.js";
import type { Impact } from "../model/api.js";
import { WheelwatchError } from "../model/errors.js";
import { finding, type Finding, type NotChecked } from "../model/finding.js";
import type { RepositoryFile, Snapshot } from "../model/repository.js";
import { plural, quoteSome } from "../model/text.js";
import { gapFrom } from "./gaps.js";
import { globMatcher } from "./glob.js";
import { observe } from "./package-review.js";
import type { Pool } from "./pool.js";
import type { Draft, ReviewContext } from "./review-package.js";
import type { ReviewRequest } from "./reviewer.js";

interface Search {
  readonly head: Snapshot;
  readonly isIgnoredPath: (path: string) => boolean;
  readonly pool: Pool;
}

const WHAT = "this repository's use of what changed";

/** Searches the repository once, for all the packages in which something broke. */
export async function addImpact(
  drafts: readonly Draft[],
  { change, settings }: ReviewRequest,
  { pool }: ReviewContext,
): Promise<{ drafts: readonly Draft[]; notChecked: readonly NotChecked[] }> {
  const search = { head: change.head, isIgnoredPath: globMatcher(settings.ignorePaths), pool };
  const breakageOf = ({ compared }: Draft) => compared?.comparison.breakage;
  const broken = drafts.filter((draft) => !isUnbroken(breakageOf(draft) ?? UNBROKEN));
  if (!settings.impact || broken.length === 0) return { drafts, notChecked: [] };

  try {
    const sources = await readSources(search);
    const breakages = broken.flatMap((draft) => breakageOf(draft) ?? []);
    const found = await search.pool.run("findImpact", { files: sources.files, breakages });
    const results = new Map(broken.map((draft, index) => [draft, found.packages[index]]));
    return {
      drafts: drafts.map((draft) => {
        const result = results.get(draft);
        if (!result) return draft;
        const { impact, modules } = result;
        const more = { impact, search: { files: sources.files.length, modules }, findings: usageFindings(impact) };
        return { ...draft, review: observe(draft.review, more) };
      }),
      notChecked: [...sources.notChecked, ...found.notChecked],
    };
  } catch (error) {
    // The caller must wait as long as the server asks, so it has to hear of this.
    if (error instanceof WheelwatchError && error.code === "rate-limited") throw error;
    return { drafts, notChecked: [{ ...gapFrom(WHAT, error), hidesUses: true }] };
  }
}

async function readSources({ head, isIgnoredPath }: Search) {
  const { paths, notChecked } = selectSources(await head.tree(), isIgnoredPath);
  const read = new Map<string, RepositoryFile>();
  for await (const file of head.readMany(paths)) read.set(file.path, file);
  const missing = paths.filter((path) => !read.has(path));
  const gaps =
    missing.length > 0 ? [{ what: `uses in ${quoteSome(missing)}`, why: "the source could not be read" }] : [];
  return { files: paths.flatMap((path) => read.get(path) ?? []), notChecked: [...notChecked, ...gaps] };
}

function usageFindings(impact: readonly Impact[]): Finding[] {
  if (impact.length === 0) return [];
  const names = [...new Set(impact.map(({ name }) => name))];
  const lines = new Set(impact.map(({ file, line }) => `${file}:${line}`)).size;
  return [finding("breaks-usage", "high", `Breaks ${quoteSome(names)}, used on ${plural(lines, "line")} here.`)];
}
