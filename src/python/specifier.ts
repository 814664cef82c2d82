import { limit } from "../model/limits.js";
import { byText } from "../model/text.js";
import { compareVersions, formatVersion, isPrerelease, parseVersion, type Version, versionKey } from "./version.js";

/** Longest first, so that the first match is the right one. */
export const OPERATORS = ["===", "==", "!=", "~=", "<=", ">=", "<", ">"] as const;

export type Operator = (typeof OPERATORS)[number];

export interface Clause {
  readonly operator: Operator;
  /** As written, with its `.*` if it has one. */
  readonly version: string;
}

/** A PEP 440 specifier. A version must match every clause, so an empty specifier admits every version. */
export type Specifier = readonly Clause[];

export function parseSpecifier(text: string): Specifier | null {
  if (text.length > limit("requirementBytes")) return null;
  const clauses = text
    .split(",")
    .filter((part) => part.trim() !== "")
    .map(parseClause);
  return clauses.every((clause) => clause !== null) ? clauses : null;
}

/** Poetry, and pip before 24.1, take `>=1.2.*` to mean `>=1.2`. */
export function withoutStrayWildcards(text: string): string {
  return text.replaceAll(/((?:[<>]=?|~=) ?\d[\d.]*)\.\*/g, "$1");
}

export function parseClause(text: string): Clause | null {
  const trimmed = text.trim();
  const operator = OPERATORS.find((candidate) => trimmed.startsWith(candidate));
  if (operator === undefined) return null;
  const clause = { operator, version: trimmed.slice(operator.length).trim() };
  return isValid(clause) ? clause : null;
}

function isValid(clause: Clause): boolean {
  const { operator } = clause;
  if (operator === "===") return !/[\s;)]/.test(clause.version);
  const bound = boundOf(clause);
  if (bound === null || /\s/.test(clause.version)) return false;
  const isEquality = operator === "==" || operator === "!=";
  if (isWildcard(clause)) return isEquality && !isPrerelease(bound) && bound.post === null && bound.local.length === 0;
  return (isEquality || bound.local.length === 0) && (operator !== "~=" || bound.release.length > 1);
}

function isWildcard(clause: Clause): boolean {
  return clause.version.endsWith(".*");
}

function boundOf(clause: Clause): Version | null {
  return parseVersion(isWildcard(clause) ? clause.version.slice(0, -2) : clause.version);
}

/** Whether the version matches. Pre-releases can match too, as with pip's `--pre`. */
export function admits(specifier: Specifier, version: string): boolean {
  const candidate = parseVersion(version);
  return specifier.every((clause) => {
    if (clause.operator === "===") return clause.version.toLowerCase() === version.toLowerCase();
    const bound = boundOf(clause);
    if (candidate === null || bound === null) return false;
    if (isWildcard(clause)) return hasPrefix(candidate, bound, bound.release.length) === (clause.operator === "==");
    return matchesBound(bound.local.length === 0 ? { ...candidate, local: [] } : candidate, clause.operator, bound);
  });
}

function matchesBound(candidate: Version, operator: Exclude<Operator, "===">, bound: Version): boolean {
  const order = compareVersions(candidate, bound);
  switch (operator) {
    case "==":
      return order === 0;
    case "!=":
      return order !== 0;
    case "<=":
      return order <= 0;
    case ">=":
      return order >= 0;
    case "~=":
      return order >= 0 && hasPrefix(candidate, bound, bound.release.length - 1);
    case "<":
      // `<2` excludes the pre-releases of 2.
      return isPrerelease(bound) ? order < 0 : compareVersions(candidate, { ...bound, dev: 0n }) < 0;
    case ">":
      // `>2` excludes the post-releases of 2.
      if (bound.post !== null || bound.dev !== null) return order > 0;
      return order > 0 && compareVersions({ ...candidate, post: null, dev: null }, bound) !== 0;
  }
}

function hasPrefix(candidate: Version, prefix: Version, length: number): boolean {
  return (
    candidate.epoch === prefix.epoch &&
    prefix.exactRelease.slice(0, length).every((number, at) => number === (candidate.exactRelease[at] ?? 0n))
  );
}

/** The one version that the specifier names, as written; null for a range. */
export function pinnedVersion(specifier: Specifier): string | null {
  const pin = specifier.find(
    (clause) => clause.operator === "===" || (clause.operator === "==" && !isWildcard(clause)),
  );
  return pin?.version && admits(specifier, pin.version) ? pin.version : null;
}

export function formatSpecifier(specifier: Specifier): string {
  return specifier.map(({ operator, version }) => operator + version).join(",");
}

/** Equal for specifiers that differ only in spelling or order. */
export function specifierKey(specifier: Specifier): string {
  return [...new Set(specifier.map(clauseKey))].toSorted(byText).join(",");
}

function clauseKey(clause: Clause): string {
  const { operator, version } = clause;
  const bound = boundOf(clause);
  if (operator === "===" || bound === null) return operator + version.toLowerCase();
  // Trailing zeros matter in a prefix: `==1.0.*` is not `==1.*`.
  if (isWildcard(clause)) return `${operator}${formatVersion(bound)}.*`;
  return operator + (operator === "~=" ? formatVersion(bound) : versionKey(version));
}
