import { anyMarker, everyMarker } from "../dependency.js";
import { groupBy } from "../groups.js";

export interface Edge {
  readonly name: string;
  readonly marker: string | undefined;
  readonly extras: readonly string[];
}

interface Package {
  readonly name: string;
  readonly edges: readonly Edge[];
}

/** Past these, a package counts as always installed. They keep the work linear in the size of the lock. */
const MOST_ROUTES = 16;
const LONGEST_MARKER = 2000;

/** uv puts markers on the edges. A package is installed when all the markers on some route to it hold. */
export function markersAlong(roots: readonly Edge[], packages: readonly Package[]): Map<string, string | undefined> {
  const byName = groupBy(packages, ({ name }) => name);
  const routes = new Map<string, Set<string | undefined>>();
  const pending = roots.map((edge) => ({ edge, above: new Set<string | undefined>() }));
  // The list grows as it is walked.
  for (const { edge, above } of pending) {
    const known = routes.get(edge.name) ?? new Set();
    if (known.has(undefined)) continue;
    const markers = new Set([...above, edge.marker]);
    const length = [...markers].reduce((sum, marker) => sum + (marker?.length ?? 0), 0);
    if (known.size >= MOST_ROUTES || length > LONGEST_MARKER) markers.clear();
    const route = everyMarker([...markers]);
    if (known.has(route)) continue;
    routes.set(edge.name, known.add(route));
    for (const { edges } of byName.get(edge.name) ?? []) {
      for (const next of edges) pending.push({ edge: next, above: markers });
    }
  }
  return new Map(Array.from(routes, ([name, known]) => [name, anyMarker([...known])]));
}
