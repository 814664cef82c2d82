import type { NotChecked } from "../../model/finding.js";
import type { Review } from "../../model/review.js";
import { quote, quoteSome, type Sentence } from "../../model/text.js";
import { groupBy } from "../../model/group.js";
import { isWide } from "../../model/verdict.js";
import { capitalise, type Line } from "./line.js";
import { rankPackages } from "./rank.js";

export interface Gap {
  readonly line: Line;
  /** A whole file, package or service is missing from the review, not a corner of one package. */
  readonly wide: boolean;
}

export function gapLine({ what, why }: NotChecked, where: Sentence = ""): Line {
  return [capitalise(what), where, ": ", why, "."];
}

/** Everything that was not checked, the wide gaps first. One cause is told once, however many packages it touches. */
export function gapsOf(review: Review, mostNames: number): Gap[] {
  const entries = rankPackages(review.packages).flatMap((pkg) => pkg.notChecked.map((entry) => ({ pkg, entry })));
  const ofPackages = [...groupBy(entries, ({ entry }) => `${entry.what}\0${entry.why}`).values()].map((group) => {
    const [{ entry }] = group;
    const names = [...new Set(group.map(({ pkg }) => pkg.name))];
    const obvious = review.packages.length === 1 || names.every((name) => mentions(entry.what, name));
    const wide = isWide(entry) || group.some(({ pkg }) => pkg.outcome === "failed");
    return { line: gapLine(entry, obvious ? "" : ` (${quoteSome(names, mostNames)})`), wide };
  });
  const ofReview = review.notChecked.map((entry) => ({ line: gapLine(entry), wide: true }));
  return [...ofReview, ...ofPackages].sort((a, b) => Number(b.wide) - Number(a.wide));
}

/** By itself, or as the start of a dotted name. */
function mentions(sentence: Sentence, name: string): boolean {
  return sentence.includes(quote(name)) || sentence.includes(`\`${name}.`);
}

export function ignoredText({ ignored }: Review, mostNames: number): Sentence | undefined {
  return ignored.length > 0 ? `Left out by this repository's settings: ${quoteSome(ignored, mostNames)}.` : undefined;
}
