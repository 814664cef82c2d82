import type { Bumps, Location, Role } from "../model/bumps.js";

/** A change to a pin's version or a range's specifiers, with every location where that same change appears. */
export interface DependencyChange {
  readonly name: string;
  readonly from: string | null;
  readonly to: string | null;
  readonly role?: Role | undefined;
  readonly locations: readonly Location[];
}

export function pinChanges({ changes }: Bumps): DependencyChange[] {
  return mergeDuplicates(
    changes.map(({ name, from, to, role, sites }) => {
      return { name, from: from?.version ?? null, to: to?.version ?? null, role, locations: sites };
    }),
  );
}

export function rangeChanges({ ranges }: Bumps): DependencyChange[] {
  return mergeDuplicates(ranges.map(({ name, from, to, sites }) => ({ name, from, to, locations: sites })));
}

/** The model lists a change once for each index that it comes from, but a report should show it only once. */
function mergeDuplicates(changes: readonly DependencyChange[]): DependencyChange[] {
  const merged = new Map<string, DependencyChange>();
  for (const change of changes) {
    const key = JSON.stringify([change.name, change.from, change.to]);
    const earlier = merged.get(key);
    const role = earlier?.role === "direct" ? "direct" : (change.role ?? earlier?.role);
    merged.set(key, { ...change, role, locations: [...(earlier?.locations ?? []), ...change.locations] });
  }
  return [...merged.values()];
}
