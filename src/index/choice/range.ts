import { WheelwatchError } from "../../model/errors.js";
import { quote } from "../../model/text.js";
import { admits, parseSpecifier, type Specifier } from "../../python/specifier.js";
import { compareVersions, isPrerelease, parseVersion } from "../../python/version.js";
import type { RangeReleases } from "../catalog.js";
import type { ListedFile } from "../simple/project.js";
import { absenceError, type Lookup } from "./lookup.js";

interface Candidate {
  readonly text: string;
  readonly files: readonly ListedFile[];
  readonly prerelease: boolean;
  readonly yanked: boolean;
}

/** The oldest and newest releases that a range currently allows. `floor` is undefined when it has no lower bound. */
interface Span {
  readonly floor: string | undefined;
  readonly newest: string;
}

/** Every clause is tested against every release, so their number is limited. Real ranges have only a few. */
const MAX_CLAUSES = 100;

export function releasesFor(from: readonly string[] | null, to: readonly string[], lookup: Lookup): RangeReleases {
  // An index that gave no answer may hold a newer release.
  if (lookup.projects.length === 0 || lookup.failures.length > 0) throw absenceError(lookup, "releases");
  const candidates = candidatesOf(lookup);
  const [before, after] = [from && spanOf(from, candidates), spanOf(to, candidates)];
  if (before === null)
    return { versions: { from: null, to: after.newest }, note: "the newest release that the range admits" };
  if (before.newest !== after.newest) {
    return { versions: { from: before.newest, to: after.newest }, note: "the newest release that each range admits" };
  }
  if (before.floor && after.floor && before.floor !== after.floor) {
    return { versions: { from: before.floor, to: after.floor }, note: "the oldest release that each range admits" };
  }
  return { versions: null, note: `both ranges admit the same newest release, ${quote(after.newest)}` };
}

/** The releases, oldest first. Different spellings of one version, such as `1.0` and `1.0.0`, count once. */
export function candidatesOf({ projects }: Lookup): Candidate[] {
  const spelled = projects.flatMap(({ releases }) =>
    [...releases].flatMap(([text, files]) => {
      const version = parseVersion(text);
      return version
        ? [
            {
              text,
              version,
              files,
              prerelease: isPrerelease(version),
              yanked: files.every((file) => file.yanked !== undefined),
            },
          ]
        : [];
    }),
  );
  spelled.sort(
    (a, b) =>
      compareVersions(a.version, b.version) || Number(a.yanked) - Number(b.yanked) || b.text.length - a.text.length,
  );
  return spelled.filter(({ version }, at) => {
    const previous = spelled[at - 1];
    return !previous || compareVersions(previous.version, version) !== 0;
  });
}

function spanOf(alternatives: readonly string[], candidates: readonly Candidate[]): Span {
  const specifiers = alternatives.map(checkedSpecifier);
  const clauses = specifiers.flat();
  if (clauses.length + specifiers.length > MAX_CLAUSES)
    throw new WheelwatchError("limit", `the range has more than ${MAX_CLAUSES} clauses`);
  const admitted = candidates.filter(({ text }) => specifiers.some((specifier) => admits(specifier, text)));
  // As in pip, a yanked release counts only when it is pinned, and a pre-release only when the range names one or
  // allows nothing else.
  const pinned = clauses.some(({ operator, version }) => operator.startsWith("==") && !version.endsWith("*"));
  const eligible = admitted.filter(({ yanked }) => pinned || !yanked);
  const namesPrerelease = clauses.some(({ operator, version }) => {
    const bound = operator === "!=" || operator === "<" ? null : parseVersion(version);
    return bound !== null && isPrerelease(bound);
  });
  const finals = eligible.filter(({ prerelease }) => !prerelease);
  const releases = namesPrerelease || finals.length === 0 ? eligible : finals;
  const newest = releases.at(-1)?.text;
  const bounded = specifiers.every((specifier) => specifier.some(({ operator }) => /^[>=~]/.test(operator)));
  if (newest !== undefined) return { newest, floor: bounded ? releases[0]?.text : undefined };
  throw new WheelwatchError("not-found", `the index lists no release within ${quote(alternatives.join(" or "))}`);
}

function checkedSpecifier(text: string): Specifier {
  const specifier = parseSpecifier(text);
  if (!specifier) throw new WheelwatchError("bad-file", `${quote(text)} is no range of versions`);
  return specifier;
}
