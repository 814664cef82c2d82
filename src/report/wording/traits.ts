// Short labels for an update: how large the version change is, and how this repository uses the package.
import type { Advisory, PackageReview } from "../../model/review.js";
import { RULES } from "../../model/rules.js";
import { quoteSome, type Sentence, shorten } from "../../model/text.js";
import { counted } from "./figures.js";
import { type Line, quoteList } from "./line.js";
import { isOptional, requirementName } from "./metadata.js";

/** A first number this large is a year, which promises nothing about compatibility. */
const FIRST_YEAR = 1_990;
const NAME_LENGTH = 40;

/** Which part of the version changed. Undefined when the numbers do not show it, as with calendar versions. */
export function bumpLevelOf({ from, to }: PackageReview): "major" | "minor" | "patch" | undefined {
  const [old, next] = [from, to].map((release) =>
    /^\d+(?:\.\d+)*(?![\d!])/.exec(release?.version ?? "")?.[0].split("."),
  );
  if (!old || !next || Math.max(Number(old[0]), Number(next[0])) >= FIRST_YEAR) return undefined;
  return (["major", "minor", "patch"] as const).find((_, at) => Number(old[at] ?? 0) !== Number(next[at] ?? 0));
}

export function isPreRelease({ to }: PackageReview): boolean {
  return /^[\d.!]+(?:a|b|rc|dev)\d/.test(to?.version ?? "");
}

/** Undefined when the repository was not searched. */
export function isImported({ search }: PackageReview): boolean | undefined {
  return search && search.files > 0 ? (search.importers ?? search.modules.length) > 0 : undefined;
}

/** "imported in 14 files", "development only", "required by `flask`" */
export function roleTraits(pkg: PackageReview, mostNames: number): Line[] {
  const { search, development, requiredBy, role } = pkg;
  const imported = isImported(pkg);
  const where = search?.importers ? ` in ${counted(search.importers, "file")}` : "";
  const required = requiredBy.length > 0 && ["required by ", ...quoteList(requiredBy, mostNames)];
  const traits = [
    imported !== undefined && [imported ? `imported${where}` : "never imported"],
    development && ["development only"],
    required || (role === "transitive" && ["transitive"]),
  ];
  return traits.flatMap((trait) => (trait ? [trait] : []));
}

/** Short facts that are worth mentioning but need no action, the most important first. */
export function highlights(pkg: PackageReview): Sentence[] {
  const { metadata, ignoredFindings, findings, advisories, deprecated } = pkg;
  const advisory = (effect: Advisory["effect"], verb: string) => {
    const count = advisories.filter((each) => each.effect === effect).length;
    return count > 0 && `${verb} ${counted(count, "advisory", "advisories")}`;
  };
  const added = metadata.filter(
    (change) => change.field === "Requires-Dist" && change.from === null && !isOptional(change),
  );
  const names = [...new Set(added.map((change) => shorten(requirementName(change), NAME_LENGTH)))];
  const used = deprecated.filter(({ uses }) => uses.length > 0).length;
  return [
    pkg.withheld && "private",
    advisory("fixed", "fixes"),
    advisory("remains", "still has"),
    used > 0 && `deprecates ${counted(used, "name")} that you use`,
    ignoredFindings.length > 0 && counted(ignoredFindings.length, "ignored finding"),
    names.length > 0 && `now requires ${names.length > 2 ? `${names.length} more packages` : quoteSome(names)}`,
    findings.some(({ rule, severity }) => rule === "young-release" && severity === "info") && RULES["young-release"][1],
  ].flatMap((note) => note || []);
}

/** The line under an update's heading. */
export function traitsOf(pkg: PackageReview): Line[] {
  const size = bumpLevelOf(pkg);
  // Before 1.0, a minor version is free to break things.
  const isEarly = size === "minor" && pkg.to?.version.startsWith("0.");
  const step = pkg.downgrade ? [size, "downgrade"].filter(Boolean).join(" ") : isEarly ? "minor, before 1.0" : size;
  const steps = [step, isPreRelease(pkg) && "pre-release"].flatMap((text) => (text ? [[text]] : []));
  return [...steps, ...roleTraits(pkg, 3), ...highlights(pkg).map((text) => [text])];
}
