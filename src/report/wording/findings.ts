import type { Finding, Severity } from "../../model/finding.js";
import { groupBy } from "../../model/group.js";
import { pageFragment, type ReportLinks } from "../../model/links.js";
import type { PackageReview } from "../../model/review.js";
import type { RuleId } from "../../model/rules.js";
import { quote } from "../../model/text.js";
import { bySeverity } from "../../model/verdict.js";
import type { DiffPageUrl } from "./api.js";
import { type Line, withRest } from "./line.js";
import { causeLine, causesOf, dependentLine, dependentsOf, placeText } from "./uses.js";

/** A finding, worded for a report. */
export interface Notice {
  readonly rule: RuleId;
  readonly severity: Severity;
  readonly line: Line;
  readonly evidence?: string | undefined;
}

/** Findings of one kind, under a title. */
export interface Section {
  readonly title: string;
  /** Set when the whole section lists the details of a single finding. */
  readonly rule?: RuleId;
  readonly notices: readonly Notice[];
}

/** The findings of a package that need a look. Security comes first, then what breaks in this repository. */
export function alertSections(pkg: PackageReview, links: ReportLinks): Section[] {
  const page = links.fullDiff?.(pkg);
  const alerts = pkg.findings.filter(({ severity }) => severity !== "info");
  const detailed = (title: string, rule: RuleId, lines: readonly Line[], findings = alerts): Section[] => {
    const { severity } = findings.find((finding) => finding.rule === rule) ?? {};
    return severity && lines.length > 0
      ? [{ title, rule, notices: lines.map((line) => ({ rule, severity, line })) }]
      : [];
  };
  const broken = causesOf(pkg.impact).map((uses) => causeLine(pkg, links, uses, true));
  const possible = causesOf(pkg.possibleImpact).map((uses) => causeLine(pkg, links, uses, false));
  const dependents = dependentsOf(pkg, true).map((each) => dependentLine(pkg, page, each));
  const uses = [
    ...detailed("Your code", "breaks-usage", broken),
    ...detailed("Your other dependencies", "breaks-dependent", dependents),
    ...detailed("Possibly your code", "may-break-usage", possible, [...pkg.findings]),
  ];
  const others = alerts.filter(({ rule }) => !uses.some((section) => section.rule === rule));
  const ofCategory = (title: string, wanted: Finding["category"]): Section[] => {
    const findings = others.filter(({ category }) => category === wanted);
    return findings.length > 0 ? [{ title, notices: findingNotices(findings, page) }] : [];
  };
  return [...ofCategory("Security", "security"), ...uses, ...ofCategory("Compatibility", "compatibility")];
}

/**
 * The most severe first. Within a severity the rules alternate, so that many findings of one rule cannot hide another.
 */
export function findingNotices(findings: readonly Finding[], page?: DiffPageUrl): Notice[] {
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

export function findingLine({ message, path, line, names }: Finding, page?: DiffPageUrl): Line {
  const whole = withRest(message, names);
  if (path === undefined) return whole;
  const href = page ? page + pageFragment(path, line) : undefined;
  const text = placeText({ file: path, line });
  const at = whole.findIndex((piece) => typeof piece === "string" && piece.includes(quote(path)));
  const holder = whole[at];
  if (typeof holder !== "string") return [...whole, " See ", { text, href }, "."];
  const [before = "", ...after] = holder.split(quote(path));
  // A finding about a whole file points at line 1, so that line number is not shown.
  return whole.toSpliced(at, 1, before, { text: line === 1 ? quote(path) : text, href }, after.join(quote(path)));
}
