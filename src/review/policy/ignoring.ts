import type { Edit, Impact } from "../../model/api.js";
import type { Finding, NotChecked } from "../../model/finding.js";
import { groupBy } from "../../model/group.js";
import { memoize } from "../../model/memo.js";
import type { IgnoredFinding, PackageReview } from "../../model/review.js";
import { type FindingIgnore, UNSCANNED } from "../../model/settings.js";
import { plural, quote, quoteSome } from "../../model/text.js";
import { normalizeName } from "../../python/name.js";
import { admits, parseSpecifier } from "../../python/specifier.js";
import { globMatcher } from "../glob.js";

/** The rules that list lines of the repository, each of which can be ignored by itself. */
const USE_RULES = [
  { rule: "breaks-usage", list: "impact", verb: "Breaks" },
  { rule: "may-break-usage", list: "possibleImpact", verb: "May break" },
] as const;

/** What an entry's `name` and `path` are matched against. */
interface IgnoreTarget {
  readonly name?: string | undefined;
  readonly path?: string | undefined;
}

/** Moves the findings that the repository has accepted to `ignoredFindings`, where they stay visible. */
export function ignoreFindings(review: PackageReview, ignores: readonly FindingIgnore[]): PackageReview {
  const own = ignores.filter((ignore) => covers(ignore, review.name, review.to?.version));
  const narrowed = USE_RULES.reduce((soFar, each) => ignoreUses(soFar, each, own), review);
  const findings: Finding[] = [];
  const ignoredFindings = [...narrowed.ignoredFindings];
  for (const finding of narrowed.findings) {
    const targets = targetsOf(finding, narrowed);
    const entries = targets.map((target) => entryFor(own, finding.rule, target));
    const [first] = entries;
    const ended = entries.find((entry) => entry?.ended)?.ended;
    if (ended)
      findings.push({ ...finding, message: `${finding.message} The entry that ignored this ended on ${ended}.` });
    else if (first && !entries.includes(undefined)) ignoredFindings.push({ ...finding, reason: first.reason });
    else findings.push(finding);
  }
  const unscanned = entryFor(own, UNSCANNED, {});
  const notChecked = review.notChecked.map((gap) => (unscanned && !unscanned.ended ? accepted(gap, unscanned) : gap));
  return { ...narrowed, findings, ignoredFindings, notChecked };
}

/** A finding is ignored only when every name and path that it is about is ignored. */
function targetsOf({ rule, path }: Finding, review: PackageReview): IgnoreTarget[] {
  const targets = [
    ...USE_RULES.flatMap((each) => (each.rule === rule ? review[each.list].map(targetOfUse) : [])),
    ...(rule === "deprecated-usage" ? review.deprecated : []).flatMap(({ name, uses }) =>
      uses.map(({ file }) => ({ name, path: file })),
    ),
    ...(rule === "breaks-dependent" ? review.dependents : [])
      .filter(({ uses }) => uses.some(({ reached }) => reached))
      .map(({ name }) => ({ name })),
  ];
  return targets.length > 0 ? targets : [{ path }];
}

function targetOfUse({ name, file }: Impact): IgnoreTarget {
  return { name, path: file };
}

/** Takes out the lines that an entry names. The finding stays for those that remain. */
function ignoreUses(
  review: PackageReview,
  { rule, list, verb }: (typeof USE_RULES)[number],
  ignores: readonly FindingIgnore[],
): PackageReview {
  const narrow = ignores.filter(({ name, path, ended }) => !ended && (name ?? path) !== undefined);
  const byEntry = groupBy(review[list], (use) => entryFor(narrow, rule, targetOfUse(use)));
  const finding = review.findings.find((each) => each.rule === rule);
  const left = byEntry.get(undefined) ?? [];
  if (!finding || left.length === review[list].length) return review;

  const about = (uses: readonly Impact[]): Finding => {
    const names = [...new Set(uses.map(({ name }) => name))];
    const [only, ...others] = new Set(uses.map(({ file, line }) => `${file}:${line}`));
    const where = only && others.length === 0 ? `at ${quote(only)}` : `on ${plural(others.length + 1, "line")} here`;
    return { ...finding, names, message: `${verb} ${quoteSome(names)}, used ${where}.` };
  };
  const isWanted = ({ file, mends }: Edit) => left.some((use) => use.file === file && mends.includes(use.line));
  const ignored = [...byEntry].flatMap(([entry, uses]): IgnoredFinding[] =>
    entry ? [{ ...about(uses), reason: entry.reason }] : [],
  );
  return {
    ...review,
    [list]: left,
    edits: list === "impact" ? review.edits.filter(isWanted) : review.edits,
    findings: review.findings.flatMap((each) => (each !== finding ? each : left.length > 0 ? about(left) : [])),
    ignoredFindings: [...review.ignoredFindings, ...ignored],
  };
}

/** An accepted gap is still reported, but does not fail the check. */
function accepted(gap: NotChecked, { reason }: FindingIgnore): NotChecked {
  const { unscanned, ...rest } = gap;
  return unscanned ? { ...rest, why: `${gap.why}. This repository's settings accept that: ${quote(reason)}` } : gap;
}

/** The matching entry that is in force or, failing that, one that has expired. */
export function entryFor(
  ignores: readonly FindingIgnore[],
  rule: FindingIgnore["rule"],
  target: IgnoreTarget,
): FindingIgnore | undefined {
  const matching = ignores.filter(
    (ignore) => ignore.rule === rule && matchesName(ignore, target.name) && matchesPath(ignore, target.path),
  );
  return matching.find(({ ended }) => !ended) ?? matching[0];
}

/** An entry that names a class or a module also matches its members. */
function matchesName({ rule, name: wanted }: FindingIgnore, name: string | undefined): boolean {
  if (wanted === undefined || name === undefined) return wanted === undefined;
  return rule === "breaks-dependent" ? normalizeName(wanted) === name : `${name}.`.startsWith(`${wanted}.`);
}

const matcherOf = memoize(({ path = "" }: FindingIgnore) => globMatcher([path]), new WeakMap());

/** Brackets in a path would be read as a character class, so the path is also compared literally. */
function matchesPath(ignore: FindingIgnore, path: string | undefined): boolean {
  return ignore.path === undefined || (path !== undefined && (path === ignore.path || matcherOf(ignore)(path)));
}

export function covers(ignore: FindingIgnore, name: string, version: string | undefined): boolean {
  if (ignore.package !== undefined && ignore.package !== name) return false;
  if (ignore.version === undefined) return true;
  const specifier = versionSpecifier(ignore.version);
  return specifier !== null && version !== undefined && admits(specifier, version);
}

/** A bare version means `==` that version. */
export function versionSpecifier(text: string) {
  return parseSpecifier(/^\s*[<>=!~]/.test(text) ? text : `==${text}`);
}
