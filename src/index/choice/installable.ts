import type { Pin } from "../../model/bumps.js";
import type { Target } from "../../model/settings.js";
import { quote } from "../../model/text.js";
import { admits, parseSpecifier } from "../../python/specifier.js";
import { parseInterpreter, rankFor } from "../../python/tags.js";
import { compareVersionTexts } from "../../python/version.js";
import type { PinnedWheel } from "../catalog.js";
import type { ListedFile } from "../simple/project.js";
import { absenceError, type Lookup } from "./lookup.js";
import { pickerFor } from "./nearest.js";
import { candidates } from "./pair.js";
import { candidatesOf } from "./range.js";
import { wheelsOf } from "./ranking.js";
import { mayBePrivate, releaseOf, remoteFile } from "./release.js";

export function wheelFor(pin: Pin, target: Target, lookup: Lookup): PinnedWheel {
  const release = releaseOf(pin, lookup);
  if (release.available.length === 0) {
    throw absenceError(lookup, `wheel or sdist of ${quote(`${lookup.name} ${pin.version}`)}`);
  }
  const wheels = wheelsOf(candidates(release, rankFor(target)));
  const wheel = pickerFor(null, wheels, target)(wheels);
  return {
    file: wheel ? remoteFile(wheel, release) : null,
    private: mayBePrivate(release) || release.available.some(({ route }) => route.private),
  };
}

export function versionsAfter(version: string | null, target: Target, lookup: Lookup): string[] {
  // An index that gave no answer may hold a later release.
  if (lookup.projects.length === 0 || lookup.failures.length > 0) throw absenceError(lookup, "releases");
  const rank = rankFor(target);
  const { major, minor } = parseInterpreter(target.python);
  const isInstallable = ({ yanked, parsed, requiresPython = "" }: ListedFile) =>
    yanked === undefined &&
    (parsed.kind === "sdist" || rank(parsed) !== null) &&
    // The target gives only a minor version of Python, so a late patch release is assumed. Like pip, this ignores a
    // malformed bound.
    admits(parseSpecifier(requiresPython) ?? [], `${major}.${minor}.99`);
  return candidatesOf(lookup)
    .filter(({ text }) => version === null || compareVersionTexts(text, version) > 0)
    .filter(({ prerelease, files }) => !prerelease && files.some(isInstallable))
    .map(({ text }) => text);
}
