import type { NotChecked } from "../../model/finding.js";
import { groupBy } from "../../model/group.js";
import type { PackageReview, Review } from "../../model/review.js";
import { quote, type Sentence } from "../../model/text.js";
import { isMajorGap } from "../../model/verdict.js";
import { capitaliseLine, joinLines, type Line, quoteList, withRest } from "./line.js";
import { rankPackages } from "./rank.js";

export interface Gap {
  readonly line: Line;
  /** True when a whole file, package or service is missing from the review, not just a small part of a package. */
  readonly wide: boolean;
}

export function gapLine({ what, why, names }: NotChecked, where: Line = []): Line {
  return [...capitaliseLine(withRest(what, names)), ...where, ": ", why, "."];
}

/** The parts of a package's API that could not be read, and that the repository does not import. */
export function blindSpotsOf(pkg: PackageReview): NotChecked[] {
  const imported = new Set(pkg.search?.modules);
  return pkg.notChecked.filter(
    (gap) => gap.apiOnly && !isMajorGap(gap) && !gap.names?.some((name) => imported.has(name)),
  );
}

/** The gaps of a package that could hide a problem in this repository. */
export function openGapsOf(pkg: PackageReview): NotChecked[] {
  const blindSpots = blindSpotsOf(pkg);
  return pkg.notChecked.filter((gap) => !gap.byChoice && !blindSpots.includes(gap));
}

/** Every gap that could hide a problem, the wide ones first. A cause shared by several packages is listed once. */
export function gapsOf(review: Review, mostNames: number): Gap[] {
  const ofPackages = byCause(review, openGapsOf).map(({ gap, packages }) => {
    const wide = isMajorGap(gap) || packages.some(({ outcome }) => outcome === "failed");
    const isObvious = review.packages.length === 1 || packages.every(({ name }) => mentions(gap.what, name));
    return { line: gapLine(gap, isObvious ? [] : [" (", ...namesOf(packages, mostNames), ")"]), wide };
  });
  const ofReview = review.notChecked
    .filter(({ byChoice }) => !byChoice)
    .map((gap) => ({ line: gapLine(gap), wide: true }));
  return [...ofReview, ...ofPackages].sort((a, b) => Number(b.wide) - Number(a.wide));
}

/** One sentence of small print for the other gaps: what was turned off, and what the repository seems not to use. */
export function smallGapsLine(review: Review, mostNames: number): Line | undefined {
  const whose = (packages: readonly PackageReview[]): Line => {
    return packages.length === review.packages.length ? [] : [" of ", ...namesOf(packages, mostNames)];
  };
  const read = review.packages.filter(({ outcome }) => outcome === "compared" || outcome === "added");
  const chosen = byCause(review, ({ notChecked }) => notChecked.filter(({ byChoice }) => byChoice));
  const withBlindSpots = review.packages.filter((pkg) => blindSpotsOf(pkg).length > 0);
  const unmatched = review.packages.filter(({ source }) => source?.status === "unknown");
  const [why] = new Set(unmatched.map(({ source }) => source?.why)).size === 1 ? unmatched : [];
  const parts: Line[] = [
    ...review.notChecked.filter(({ byChoice }) => byChoice).map((gap) => [gap.what, " (", gap.why, ")"]),
    ...chosen.map(({ gap, packages }) => [
      gap.what,
      ...(packages.length < read.length ? whose(packages) : []),
      " (",
      gap.why,
      ")",
    ]),
    ...(unmatched.length > 0
      ? [["the source repository", ...whose(unmatched), ...(why?.source?.why ? [" (", why.source.why, ")"] : [])]]
      : []),
    ...(withBlindSpots.length > 0 ? [["parts of the API", ...whose(withBlindSpots), " (see the notes)"]] : []),
  ];
  return parts.length > 0 ? ["Not checked: ", ...joinLines(parts, "; "), "."] : undefined;
}

function byCause(review: Review, gapsIn: (pkg: PackageReview) => readonly NotChecked[]) {
  const entries = rankPackages(review.packages).flatMap((pkg) => gapsIn(pkg).map((gap) => ({ pkg, gap })));
  return [...groupBy(entries, ({ gap }) => `${gap.what}\0${gap.why}`).values()].map((group) => {
    return { gap: group[0].gap, packages: [...new Set(group.map(({ pkg }) => pkg))] };
  });
}

function namesOf(packages: readonly PackageReview[], most: number): Line {
  return quoteList([...new Set(packages.map(({ name }) => name))], most);
}

/** Whether the sentence quotes the name, either alone or as the start of a dotted name. */
function mentions(sentence: Sentence, name: string): boolean {
  return sentence.includes(quote(name)) || sentence.includes(`\`${name}.`);
}

export function ignoredLine({ ignored }: Review, mostNames: number): Line | undefined {
  return ignored.length > 0
    ? ["Left out by this repository's settings: ", ...quoteList(ignored, mostNames), "."]
    : undefined;
}
