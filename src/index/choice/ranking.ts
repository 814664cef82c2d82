import { byText } from "../../model/text.js";
import { SDIST_EXTENSIONS, type WheelName } from "../../python/filename.js";
import { compareBuilds, type TagRank } from "../../python/tags.js";
import { compareVersionTexts } from "../../python/version.js";
import type { ListedFile } from "../simple/project.js";

export type ListedWheel = ListedFile & { readonly parsed: WheelName };

export function wheelsOf(files: readonly ListedFile[]): ListedWheel[] {
  return files.filter((file): file is ListedWheel => file.parsed.kind === "wheel");
}

export function isPure({ parsed }: ListedFile): boolean {
  return parsed.kind === "wheel" && parsed.platforms.includes("any");
}

/** Picks the first of the best-ranked items, so that a tie goes to the index that was named first. */
function least<T>(items: readonly T[], compare: (a: T, b: T) => number): T | undefined {
  return items.reduce<T | undefined>(
    (best, item) => (best === undefined || compare(item, best) < 0 ? item : best),
    undefined,
  );
}

/** pip's order: not yanked, then the highest local version, the best tag and the highest build tag. */
export function bestBy<T extends ListedFile>(files: readonly T[], score: (file: T) => number | null): T | undefined {
  const scored = files
    .map((file) => ({ file, score: score(file) ?? Infinity }))
    .filter((each) => each.score < Infinity);
  const build = ({ parsed }: ListedFile) => (parsed.kind === "wheel" ? parsed.build : null);
  return least(
    scored,
    ({ file: a, score: left }, { file: b, score: right }) =>
      Number(a.yanked !== undefined) - Number(b.yanked !== undefined) ||
      (a.parsed.version === b.parsed.version ? 0 : compareVersionTexts(b.parsed.version, a.parsed.version)) ||
      left - right ||
      compareBuilds(build(b), build(a)) ||
      // Indexes list files in any order, so that order must not break a tie.
      byText(a.filename, b.filename),
  )?.file;
}

export function bestWheel(files: readonly ListedFile[], rank: TagRank): ListedWheel | undefined {
  return bestBy(wheelsOf(files), ({ parsed }) => rank(parsed));
}

export function bestSdist(files: readonly ListedFile[]): ListedFile | undefined {
  return bestBy(files, ({ parsed }) => (parsed.kind === "sdist" ? SDIST_EXTENSIONS.indexOf(parsed.extension) : null));
}
