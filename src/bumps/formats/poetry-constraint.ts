import { limit } from "../../model/limits.js";
import { quote } from "../../model/text.js";
import {
  admits,
  type Clause,
  formatSpecifier,
  parseClause,
  pinnedVersion,
  type Specifier,
  withoutStrayWildcards,
} from "../../python/specifier.js";
import { parseVersion } from "../../python/version.js";
import { withoutCredentials } from "../address.js";
import { anyMarker, everyMarker, type Pinned, type Ranged } from "../dependency.js";
import { badFile } from "../documents/fields.js";

const TERM = /(?:[<>=!~^]+ ?)?[^ ,<>=~^]+|[^ ,]/g;

/** Poetry's constraint as PEP 440 specifiers, one for each side of a `||`. */
function parseConstraint(text: string): Specifier[] | null {
  if (text.length > limit("requirementBytes")) return null;
  const alternatives: Specifier[] = [];
  for (const alternative of text.replaceAll(/\s+/g, " ").split(/\|\|?/)) {
    const terms = (withoutStrayWildcards(alternative).match(TERM) ?? []).map(clausesOf);
    if (!terms.every((clauses) => clauses !== null)) return null;
    alternatives.push(terms.flat());
  }
  return alternatives;
}

function clausesOf(term: string): Clause[] | null {
  const [, operator = "", written = ""] = /^([<>=!~^]*) ?(.*)$/.exec(term) ?? [];
  const version = written.replace(/(?:\.[*xX]){1,3}$/, ".*");
  if (/^[*xX](?:\.\*)?$/.test(version)) return [];
  if (operator === "^" || operator === "~" || (operator === "~=" && /^\d+$/.test(version))) {
    return upToNextRelease(operator, version.replace(/\.\*$/, ""));
  }
  const clause = parseClause((operator === "" || operator === "=" ? "==" : operator) + version);
  // Poetry allows a local label after any operator.
  const lenient = clause ?? parseClause(operator + version.replace(/\+.*/, ""));
  return lenient && [lenient];
}

/** `^` keeps the first non-zero number fixed. `~` keeps the minor version fixed, when one is given. */
function upToNextRelease(operator: string, written: string): Clause[] | null {
  const release = parseVersion(written)?.exactRelease;
  if (release === undefined) return null;
  const firstNonZero = release.findIndex((number) => number !== 0n);
  const lastFixed = Math.min(release.length - 1, operator !== "^" ? 1 : firstNonZero === -1 ? 2 : firstNonZero);
  const next = release.slice(0, lastFixed + 1).map((number, at) => (at === lastFixed ? number + 1n : number));
  const epoch = written.slice(0, written.indexOf("!") + 1);
  return [
    { operator: ">=", version: written.replace(/\+.*/, "") },
    { operator: "<", version: epoch + next.join(".") },
  ];
}

/** A dependency in the tables of Poetry or Pipenv, where a bare version is a pin and `*` is any version. */
export function dependencyFromConstraint(name: string, constraint: string): Pinned | Ranged {
  const alternatives = parseConstraint(constraint);
  if (alternatives === null) throw badFile(`${quote(withoutCredentials(constraint))} is not a version constraint`);
  const [first = []] = alternatives;
  const version = alternatives.length === 1 ? pinnedVersion(first) : null;
  if (version !== null) return { kind: "pin", name, version, files: [] };
  const written = constraint.trim();
  return { kind: "range", name, written: written === "*" ? "" : written, admits: alternatives.map(formatSpecifier) };
}

/** In a Python constraint, `3.12` means every 3.12.x. */
function parsePythons(constraint: string | undefined): Specifier[] {
  return (parseConstraint(constraint ?? "") ?? []).map((specifier) =>
    specifier.map((clause) => {
      const isSeries = clause.operator === "==" && /^\d+(?:\.\d+)?$/.test(clause.version);
      return isSeries ? { ...clause, version: `${clause.version}.*` } : clause;
    }),
  );
}

/** A dependency's `python = "…"`, as a marker. */
export function pythonMarker(constraint: string | undefined): string | undefined {
  const clauseMarker = ({ operator, version }: Clause) => {
    return `${/^\d+\.\d+\.\d/.test(version) ? "python_full_version" : "python_version"} ${operator} "${version}"`;
  };
  return anyMarker(parsePythons(constraint).map((specifier) => everyMarker(specifier.map(clauseMarker))));
}

const PYTHON_SERIES = ["2.6", "2.7", ...Array.from({ length: 30 }, (_, minor) => `3.${minor}`)];

/**
 * Converts the supported Python versions to one specifier. PEP 440 has no "or", so a union becomes a range with
 * exclusions.
 */
export function pythonSpecifier(constraint: string | undefined): string | undefined {
  const alternatives = parsePythons(constraint);
  if (alternatives.length <= 1) return formatSpecifier(alternatives.flat()) || undefined;
  const supported = PYTHON_SERIES.map((series) =>
    alternatives.some(
      (specifier) =>
        admits(specifier, series) ||
        admits(specifier, `${series}.99`) ||
        pinnedVersion(specifier)?.startsWith(`${series}.`),
    ),
  );
  const [first, last] = [supported.indexOf(true), supported.lastIndexOf(true)];
  const clauses = PYTHON_SERIES.flatMap((series, at) => {
    if (at === first) return [`>=${series}`];
    if (at > first && at < last && !supported[at]) return [`!=${series}.*`];
    return at === last + 1 ? [`<${series}`] : [];
  });
  return first === -1 ? undefined : clauses.join(",");
}
