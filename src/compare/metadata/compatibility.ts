import type { Site } from "../../model/bumps.js";
import { finding, type Finding } from "../../model/finding.js";
import { groupBy } from "../../model/group.js";
import { joinWords, quote } from "../../model/text.js";
import { evaluateMarker, type MarkerEnvironment } from "../../python/marker.js";
import { formatSpecifier, admits } from "../../python/specifier.js";
import type { Requirement } from "../../python/requirement.js";
import type { MetadataComparison } from "./compare-metadata.js";
import { allows, LATEST_PATCH, mayApply, pythonEnvironment, seriesOf, supportedPythons } from "./environments.js";
import { parseRequirements } from "./requirements.js";

type BothNeeds = MetadataComparison["needs"];

const CPYTHON = { implementation_name: "cpython", platform_python_implementation: "CPython" };
const SYSTEMS: readonly MarkerEnvironment[] = [
  { ...CPYTHON, os_name: "posix", sys_platform: "linux", platform_system: "Linux", platform_machine: "x86_64" },
  { ...CPYTHON, os_name: "posix", sys_platform: "darwin", platform_system: "Darwin", platform_machine: "arm64" },
  { ...CPYTHON, os_name: "nt", sys_platform: "win32", platform_system: "Windows", platform_machine: "AMD64" },
];

/**
 * Reports where the new release is incompatible with the files that pin it. `python` is the version to assume for a
 * project that declares none.
 */
export function compatibilityFindings(needs: BothNeeds, sites: readonly Site[], python: string): Finding[] {
  const old = groupBy(parseRequirements(needs.old?.requirements), ({ name }) => name);
  const next = parseRequirements(needs.new?.requirements);
  const found = sites.flatMap((site) => [
    ...droppedPython(needs, site),
    ...pinConflicts({ old, next }, site, environmentsOf(site, needs, python)),
  ]);
  // A problem is reported once, however many files have the same pin.
  return [...new Map(found.toReversed()).values()].reverse();
}

function droppedPython({ old, new: next }: BothNeeds, site: Site): [string, Finding][] {
  if (!site.python || !next?.python) return [];
  const supported = supportedPythons(site);
  const dropped = supported.filter((version) => allows(old?.python, version) && !allows(next.python, version));
  const isAnyPatch = site.python.file.endsWith(".python-version");
  const names = [...groupBy(dropped, seriesOf)].flatMap(([series, [first]]) => {
    const remains = supported.some((version) => seriesOf(version) === series && allows(next.python, version));
    if (!remains) return series;
    return isAnyPatch || first.endsWith(`.${LATEST_PATCH}`) ? [] : first;
  });
  if (names.length === 0) return [];
  const versions = names.length > 3 ? `${names.slice(0, 3).join(", ")} and more` : joinWords(names);
  const message = `Needs Python ${quote(next.python)}; ${quote(site.python.file)} allows ${versions}.`;
  return [[versions, finding("python-dropped", "medium", message)]];
}

function environmentsOf(site: Site, needs: BothNeeds, python: string): MarkerEnvironment[] {
  const versions = site.python ? supportedPythons(site) : [`${python.replace("t", "")}.${LATEST_PATCH}`];
  const installable = versions.filter((version) => allows(needs.new?.python, version));
  return (installable.length > 0 ? installable : versions)
    .flatMap((version) => SYSTEMS.map((system) => ({ ...system, ...pythonEnvironment(version) })))
    .filter((environment) => mayApply(site.marker, environment));
}

function pinConflicts(
  { old, next }: { old: ReadonlyMap<string, readonly Requirement[]>; next: readonly Requirement[] },
  site: Site,
  environments: readonly MarkerEnvironment[],
): [string, Finding][] {
  return next.flatMap((requirement) => {
    const { name, specifier } = requirement;
    if (site.neighbours.get(name)?.every(({ version }) => admits(specifier, version)) ?? true) return [];
    const [pinned] = environments.flatMap((environment) => {
      const wasAlreadyRejected = old.get(name)?.some((each) => rejectedPin(each, site, environment));
      return (!wasAlreadyRejected && rejectedPin(requirement, site, environment)) || [];
    });
    if (!pinned) return [];
    const message = `Requires ${quote(name + formatSpecifier(specifier))}; ${quote(site.file)} pins ${quote(pinned)}.`;
    return [[`${name}==${pinned}`, finding("pin-conflict", "medium", message)]];
  });
}

/** The version that the file pins in this environment, if the requirement applies there and rejects every pin. */
function rejectedPin(
  { name, specifier, marker }: Requirement,
  site: Site,
  environment: MarkerEnvironment,
): string | null {
  const applies = !marker || ["", ...site.extras].some((extra) => evaluateMarker(marker, { ...environment, extra }));
  const pins = site.neighbours.get(name)?.filter((pin) => mayApply(pin.marker, environment)) ?? [];
  return applies && !pins.some(({ version }) => admits(specifier, version)) ? (pins[0]?.version ?? null) : null;
}
