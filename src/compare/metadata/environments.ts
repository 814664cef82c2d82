import type { Site } from "../../model/bumps.js";
import { evaluateMarker, type MarkerEnvironment, parseMarker } from "../../python/marker.js";
import { admits, parseSpecifier } from "../../python/specifier.js";

const NEWEST_MINOR = 15;
/** A patch number higher than any real one, which stands for the latest release of a series. */
export const LATEST_PATCH = 99;

/** "2.7", "3.4" and so on, oldest first. */
export const PYTHON_SERIES = ["2.7", ...Array.from({ length: NEWEST_MINOR - 3 }, (_, index) => `3.${index + 4}`)];

/** A specifier that does not parse rules nothing out. */
export function allows(specifier: string | null | undefined, version: string): boolean {
  return admits(parseSpecifier(specifier ?? "") ?? [], version);
}

export function mayApply(markerText: string | undefined, environment: MarkerEnvironment): boolean {
  const marker = markerText ? parseMarker(markerText) : null;
  return !marker || evaluateMarker(marker, environment) !== false;
}

export function pythonEnvironment(version: string): MarkerEnvironment {
  return { python_full_version: version, python_version: seriesOf(version) };
}

export function seriesOf(version: string): string {
  return version.split(".", 2).join(".");
}

/**
 * The Python versions on which the repository installs this pin. The candidates are the first and latest of each
 * series, and any version that the specifier or marker names.
 */
export function supportedPythons({ python, marker }: Site): string[] {
  const named = `${python?.specifier} ${marker}`.match(/\b\d\.\d{1,2}\.\d{1,2}\b/g)?.slice(0, 8) ?? [];
  return PYTHON_SERIES.flatMap((series) => [
    `${series}.0`,
    ...named.filter((version) => seriesOf(version) === series),
    `${series}.${LATEST_PATCH}`,
  ]).filter((version) => allows(python?.specifier, version) && mayApply(marker, pythonEnvironment(version)));
}

/** The series to choose wheels for: `preferred` where the repository supports it, else the nearest that it does. */
export function targetPython(site: Site | undefined, preferred: string): string {
  const distance = (series: string) => Math.abs(PYTHON_SERIES.indexOf(series) - PYTHON_SERIES.indexOf(preferred));
  const supported = site ? supportedPythons(site).map(seriesOf) : [];
  return supported.sort((a, b) => distance(a) - distance(b))[0] ?? preferred;
}
