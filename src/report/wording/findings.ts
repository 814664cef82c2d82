import type { Location } from "../../model/bumps.js";
import type { Finding, Severity } from "../../model/finding.js";
import { pageFragment, type ReportLinks } from "../../model/links.js";
import type { PackageReview } from "../../model/review.js";
import type { RuleId } from "../../model/rules.js";
import { quote } from "../../model/text.js";
import { bySeverity } from "../../model/verdict.js";
import { groupBy } from "../../model/group.js";
import { breakText } from "./api.js";
import { joinLines, type Line } from "./line.js";

/** A finding, as it is told. */
export interface Notice {
  readonly rule: RuleId;
  readonly severity: Severity;
  readonly line: Line;
  readonly evidence?: string | undefined;
}

/** What needs a look. Broken uses lead, unless something worse would be pushed down by them. */
export function alertNotices(pkg: PackageReview, links: ReportLinks, mostUses: number): Notice[] {
  const alerts = pkg.findings.filter(({ severity }) => severity !== "info");
  const usage = pkg.impact.length > 0 ? alerts.find(({ rule }) => rule === "breaks-usage") : undefined;
  const others = findingNotices(
    alerts.filter(({ rule }) => rule !== usage?.rule),
    links.fullDiff?.(pkg),
  );
  if (!usage) return others;
  const uses = [...groupBy(pkg.impact, ({ name, kind, parameter }) => [name, kind, parameter].join(" ")).values()];
  const impact = uses.map((group) => {
    const line = [breakText([group[0]]), " Used at ", ...placesLine(group, links, mostUses), "."];
    return { rule: usage.rule, severity: usage.severity, line };
  });
  const isGrave = ({ severity }: Notice) => severity === "high";
  return [...others.filter(isGrave), ...impact, ...others.filter((notice) => !isGrave(notice))];
}

/** The most severe first. Within a severity every rule has its turn, so that a flood of one hides no other. */
export function findingNotices(findings: readonly Finding[], page?: string | null): Notice[] {
  const turns = [...groupBy(findings, ({ rule }) => rule).values()].flatMap((group) => {
    return group.map((finding, turn) => ({ finding, turn }));
  });
  return turns
    .sort((a, b) => bySeverity(a.finding, b.finding) || a.turn - b.turn)
    .map(({ finding }) => {
      const { rule, severity, evidence } = finding;
      return { rule, severity, line: findingLine(finding, page), evidence };
    });
}

export function findingLine({ message, path, line }: Finding, page?: string | null): Line {
  if (path === undefined) return [message];
  const href = page ? page + pageFragment(path, line) : undefined;
  const [before = "", ...after] = message.split(quote(path));
  const text = placeText({ file: path, line });
  if (after.length === 0) return [message, " See ", { text, href }, "."];
  // What is said of a whole file points at its first line.
  return [before, { text: line === 1 ? quote(path) : text, href }, after.join(quote(path))];
}

export function placesLine(places: readonly Location[], { source }: ReportLinks, most: number): Line {
  const shown = places
    .slice(0, most)
    .map((place) => [{ text: placeText(place), href: source?.(place.file, place.line) }]);
  return [...joinLines(shown, ", "), ...(places.length > most ? [` and ${places.length - most} more`] : [])];
}

function placeText({ file, line }: Location): string {
  return quote(line === undefined ? file : `${file}:${line}`);
}
