// Summarises a review in one line: what the updates do, or that nothing stands out.
import type { PackageReview, Review } from "../model/review.js";
import { type RuleId, RULES } from "../model/rules.js";
import { joinWords, quote, quoteSome, type Sentence, shorten } from "../model/text.js";
import { bySeverity, hasMajorGap, isEmpty, needsLook } from "../model/verdict.js";
import { brokenNames } from "./wording/api.js";
import { counted, updateText, versionText } from "./wording/figures.js";
import { capitalise } from "./wording/line.js";
import { hasHighSecurityFinding, rankPackages } from "./wording/rank.js";
import { bumpLevelOf } from "./wording/traits.js";
import { countLines, dependentsOf } from "./wording/uses.js";

const MAX_EFFECTS = 2;
const NAME_LENGTH = 60;

/** The one-line summary, including the names of the packages. */
export function namedHeadline(review: Review): Sentence {
  return summarise(review, true);
}

/** The summary as plain text, for a check's title or a log. It contains no text from a package or a pull request. */
export function plainHeadline(review: Review): string {
  return summarise(review, false);
}

/** The package that the heading is about, when nothing else changed. */
export function loneUpdate({ packages, other, ranges, findings }: Review): PackageReview | undefined {
  const [only] = packages;
  const isAlone = packages.length === 1 && other.length === 0 && ranges.every(({ name }) => name === only?.name);
  return isAlone && findings.every(({ severity }) => severity === "info") ? only : undefined;
}

/** "`demo` 1.0 → 2.0 breaks 2 lines here", or only the update when it needs no look. */
export function packageHeading(pkg: PackageReview): Sentence {
  const outcome = { failed: "could not be compared", removed: "is removed", added: "", compared: "" }[pkg.outcome];
  const effects = effectsText(pkg, true) || outcome;
  return effects ? `${subjectOf(pkg)} ${effects}` : subjectOf(pkg);
}

/** A short phrase for the effect of each high or medium finding, the most severe first. */
export function effectsOf(pkg: PackageReview, named = true): Sentence[] {
  const dependents = dependentsOf(pkg, true).map(({ name }) => shorten(name, NAME_LENGTH));
  const whom = named && dependents.length <= 2 ? quoteSome(dependents) : counted(dependents.length, "other package");
  const detailed: Partial<Record<RuleId, Sentence | false>> = {
    "breaks-usage": pkg.impact.length > 0 && `breaks ${counted(countLines(pkg.impact), "line")} here`,
    "may-break-usage":
      pkg.possibleImpact.length > 0 && `may break ${counted(countLines(pkg.possibleImpact), "line")} here`,
    "breaks-dependent": dependents.length > 0 && `breaks ${whom}`,
  };
  const order = ["breaks-dependent", "breaks-usage"];
  const alerts = pkg.findings
    .filter(({ severity }) => severity !== "info")
    .sort(
      (a, b) =>
        bySeverity(a, b) ||
        Number(b.category === "security") - Number(a.category === "security") ||
        order.indexOf(b.rule) - order.indexOf(a.rule),
    );
  return [...new Set(alerts.map(({ rule }) => detailed[rule] || RULES[rule][1]))];
}

function effectsText(pkg: PackageReview, named: boolean): Sentence {
  const effects = effectsOf(pkg, named);
  const [first = "", second] = effects;
  if (second === undefined) return first;
  if (effects.length > MAX_EFFECTS) return `${first}, ${second}, and more`;
  return `${first}, and ${first.startsWith("breaks ") ? second.replace(/^breaks /, "") : second}`;
}

function subjectOf(pkg: PackageReview): Sentence {
  const name = quote(shorten(pkg.name, NAME_LENGTH));
  if (pkg.from && !pkg.to) return `${name} ${versionText(pkg.from.version)}`;
  return pkg.to && !pkg.from ? `the new ${name} ${versionText(pkg.to.version)}` : `${name} ${updateText(pkg)}`;
}

function summarise(review: Review, named: boolean): Sentence {
  if (isEmpty(review)) return "No dependency changes to review";
  // A pin that was replaced by a URL is still a dependency, so it counts as a URL requirement and not as a removal.
  const otherNames = new Set(review.other.flatMap(({ name, to }) => (to === null ? [] : name)));
  const packages = review.packages.filter(({ name, outcome }) => outcome !== "removed" || !otherNames.has(name));
  const names = new Set(packages.map(({ name }) => name));
  const listedOnly = review.other.length + review.ranges.filter(({ name }) => !names.has(name)).length;
  const total = packages.length + listedOnly;
  const [only] = total === 1 ? packages : [];
  const subject = only && named ? subjectOf(only) : "this update";
  const flagged = rankPackages(packages.filter(needsLook));
  const failed = packages.filter(({ outcome }) => outcome === "failed").length;
  const andFailed = failed > 0 && total > 1 ? `; ${failed} could not be compared` : "";

  if (only && flagged.length > 0) return capitalise(`${subject} ${effectsText(only, named)}`);
  if (flagged.length > 0) return `Of ${total} updates, ${groupEffects(flagged, named)}${andFailed}`;
  const [finding] = review.findings.filter(({ severity }) => severity !== "info").sort(bySeverity);
  if (finding) {
    const who = (finding.names?.length ?? 1) > 1 ? "More than one dependency" : "A dependency";
    return `${who} ${RULES[finding.rule][1]}${andFailed}`;
  }
  if (failed > 0) return capitalise(`${only ? subject : `${failed} of ${total} updates`} could not be compared`);
  if (total === 0 && review.notChecked.some(({ hidesUpdates }) => hidesUpdates))
    return "The dependency changes could not be read";
  const quiet = summaryWithoutAlerts({ ...review, packages }, listedOnly, subject, named);
  return capitalise(quiet) + (hasMajorGap(review) ? ", but not everything was checked" : "");
}

/** Describes the first two packages. A high-severity security finding is always among them. */
function groupEffects(flagged: readonly PackageReview[], named: boolean): Sentence {
  const others = flagged.slice(1);
  const described = [...flagged.slice(0, 1), ...[...others.filter(hasHighSecurityFinding), ...others].slice(0, 1)];
  const nameOf = ({ name }: PackageReview) => (named ? quote(shorten(name, NAME_LENGTH)) : "one");
  const [effect, other] = described.map((pkg) => effectsOf(pkg, named)[0]);
  const parts =
    effect === other
      ? [`each of ${named ? joinWords(described.map(nameOf)) : "two"} ${effect}`]
      : described.map((pkg, index) => `${nameOf(pkg)} ${index === 0 ? effect : other}`);
  const more = flagged.length - described.length;
  return more > 0 ? `${parts.join(", ")}, and ${more} more ${more === 1 ? "has" : "have"} findings` : joinWords(parts);
}

function summaryWithoutAlerts(
  { packages, findings }: Review,
  listedOnly: number,
  subject: Sentence,
  named: boolean,
): Sentence {
  const [first] = packages;
  if (!first && listedOnly > 0) return `${counted(listedOnly, "dependency change")}, with no releases to compare`;
  if (!first) return findings.length > 0 ? "No versions changed" : "No dependency changes found";
  const isAlone = packages.length === 1 && listedOnly === 0;
  if (listedOnly === 0 && packages.every(({ outcome }) => outcome === "removed")) {
    return isAlone && named ? packageHeading(first) : `${counted(packages.length, "package")} removed`;
  }
  const updates = listedOnly > 0 ? counted(packages.length, "update") : `these ${packages.length} updates`;
  const andListed = listedOnly > 0 ? `; ${listedOnly} more not compared` : "";
  // When no repository was searched, only the reader can tell whether a breaking change matters.
  const breaks = packages.reduce((sum, pkg) => sum + (pkg.search ? 0 : brokenNames(pkg).length), 0);
  if (breaks > 0) {
    const has = packages.length === 1 ? "has" : "have";
    return `${isAlone ? subject : updates} ${has} ${counted(breaks, "breaking API change")}${andListed}`;
  }
  const majors = packages.filter((pkg) => bumpLevelOf(pkg) === "major").length;
  const step = first.downgrade ? ", a downgrade" : majors > 0 ? ", a major version" : "";
  if (isAlone) return `Nothing stands out in ${subject}${step}`;
  return `Nothing stands out in ${updates}${majors > 0 ? `, ${majors} of them major` : ""}${andListed}`;
}
