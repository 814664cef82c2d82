import type { Bumps, Location, Role } from "../model/bumps.js";

/** A pin's versions or a range's specifiers, with every place that holds that same change. */
export interface DependencyChange {
  readonly name: string;
  readonly from: string | null;
  readonly to: string | null;
  readonly role?: Role | undefined;
  readonly locations: readonly Location[];
}

export function pinChanges({ changes }: Bumps): DependencyChange[] {
  return onceEach(
    changes.map(({ name, from, to, role, sites }) => {
      return { name, from: from?.version ?? null, to: to?.version ?? null, role, locations: sites };
    }),
  );
}

export function rangeChanges({ ranges }: Bumps): DependencyChange[] {
  return onceEach(ranges.map(({ name, from, to, sites }) => ({ name, from, to, locations: sites })));
}

/** The model keeps a change apart for each index that it comes from; a reader wants it once. */
function onceEach(changes: readonly DependencyChange[]): DependencyChange[] {
  const merged = new Map<string, DependencyChange>();
  for (const change of changes) {
    const key = JSON.stringify([change.name, change.from, change.to]);
    const earlier = merged.get(key);
    const role = earlier?.role === "direct" ? "direct" : (change.role ?? earlier?.role);
    merged.set(key, { ...change, role, locations: [...(earlier?.locations ?? []), ...change.locations] });
  }
  return [...merged.values()];
}
