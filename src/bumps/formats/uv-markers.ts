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

/** Past these limits, a package counts as always installed. They keep the work linear in the size of the lock. */
const MAX_ROUTES = 8;
const MAX_MARKERS = 4;
const LONGEST_MARKER = 1000;

/** The markers along one path through the graph, which must all be true. */
type Route = readonly string[];

/** uv puts markers on the graph's edges. A package is installed when all the markers on some path to it are true. */
export function markersByPackage(
  roots: readonly Edge[],
  packages: readonly Package[],
): Map<string, string | undefined> {
  const byName = groupBy(packages, ({ name }) => name);
  const routes = new Map<string, Route[]>();
  const pending = roots.map((edge): { edge: Edge; above: Route } => ({ edge, above: [] }));
  // The loop also visits the edges that it appends to the list.
  for (const { edge, above } of pending) {
    const known = routes.get(edge.name) ?? [];
    const markers = edge.marker === undefined || above.includes(edge.marker) ? above : [...above, edge.marker];
    if (known.some((route) => implies(markers, route))) continue;
    const isTooComplex =
      known.length >= MAX_ROUTES || markers.length > MAX_MARKERS || (edge.marker?.length ?? 0) > LONGEST_MARKER;
    const route = isTooComplex ? [] : markers;
    routes.set(edge.name, [...known, route]);
    for (const { edges } of byName.get(edge.name) ?? []) {
      for (const next of edges) pending.push({ edge: next, above: route });
    }
  }
  return new Map(Array.from(routes, ([name, known]) => [name, anyMarker(known.map(everyMarker))]));
}

/** Whether `wider` is true in every environment in which `route` is. */
function implies(route: Route, wider: Route): boolean {
  return wider.every((marker) => route.includes(marker));
}
