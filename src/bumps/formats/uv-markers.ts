import { anyMarker, everyMarker } from "../dependency.js";
import { groupBy } from "../../model/group.js";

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
const MOST_ROUTES = 8;
const MOST_MARKERS = 4;
const LONGEST_MARKER = 1000;

/** Markers that must all hold. */
type Route = readonly string[];

/** uv puts markers on the edges. A package is installed when all the markers on some route to it hold. */
export function markersAlong(roots: readonly Edge[], packages: readonly Package[]): Map<string, string | undefined> {
  const byName = groupBy(packages, ({ name }) => name);
  const routes = new Map<string, Route[]>();
  const pending = roots.map((edge): { edge: Edge; above: Route } => ({ edge, above: [] }));
  // The list grows as it is walked.
  for (const { edge, above } of pending) {
    const known = routes.get(edge.name) ?? [];
    const markers = edge.marker === undefined || above.includes(edge.marker) ? above : [...above, edge.marker];
    if (known.some((route) => isWithin(markers, route))) continue;
    const isTooComplex =
      known.length >= MOST_ROUTES || markers.length > MOST_MARKERS || (edge.marker?.length ?? 0) > LONGEST_MARKER;
    const route = isTooComplex ? [] : markers;
    routes.set(edge.name, [...known, route]);
    for (const { edges } of byName.get(edge.name) ?? []) {
      for (const next of edges) pending.push({ edge: next, above: route });
    }
  }
  return new Map(Array.from(routes, ([name, known]) => [name, anyMarker(known.map(everyMarker))]));
}

/** Whether `wider` holds wherever `route` does. */
function isWithin(route: Route, wider: Route): boolean {
  return wider.every((marker) => route.includes(marker));
}
