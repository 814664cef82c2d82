// What the requirements of the other pins say about an update.
import type { PinChange } from "../../model/bumps.js";
import { finding, type Finding } from "../../model/finding.js";
import { quote } from "../../model/text.js";
import { admits, formatSpecifier } from "../../python/specifier.js";
import type { PinGraph } from "./pin-graph.js";

export interface Requirers {
  readonly names: readonly string[];
  /** Keyed by the name of the pin whose requirement excludes the new version. */
  readonly conflicts: ReadonlyMap<string, Finding>;
}

export async function checkRequirers({ name, from, to }: PinChange, graph: PinGraph): Promise<Requirers> {
  const all = await Promise.all(
    (await graph.requirersOf([name])).map(async (pin) => {
      const needs = (await graph.needsOf(pin)).filter((need) => need.name === name && !need.isOptional);
      return { pin, needs };
    }),
  );
  // Non-optional requirements are preferred, since an extra that lists a test runner is seldom why it is pinned.
  const nonOptional = all.filter(({ pin, needs }) => pin.requires !== undefined || needs.length > 0);
  const conflicts = all.flatMap(({ pin, needs }): [string, Finding][] => {
    const isAdmitted = (version: string) => needs.some(({ specifier }) => admits(specifier, version));
    const [need] = needs;
    if (!need || !to || isAdmitted(to.version) || (from && !isAdmitted(from.version))) return [];
    const wanted = quote(name + formatSpecifier(need.specifier));
    const message = `${quote(graph.file)} pins ${quote(`${pin.name}==${pin.version}`)}, which requires ${wanted}.`;
    return [[pin.name, finding("pin-conflict", "medium", message)]];
  });
  return {
    names: (nonOptional.length > 0 ? nonOptional : all).map(({ pin }) => pin.name),
    conflicts: new Map(conflicts),
  };
}
