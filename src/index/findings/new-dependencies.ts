import { WheelwatchError } from "../../model/errors.js";
import { finding, type Finding, type NotChecked } from "../../model/finding.js";
import { limit, pastLimit } from "../../model/limits.js";
import { quote, quoteSome } from "../../model/text.js";
import type { Observations } from "../catalog.js";
import { gap } from "../http/failures.js";
import type { Project } from "../simple/project.js";
import { DAY_MS, firstUpload, formatDate } from "./dates.js";

const YOUNG_PROJECT_DAYS = 30;

export async function checkNewDependencies(
  names: readonly string[],
  find: (name: string) => Promise<Project | null>,
  now: number,
): Promise<Observations> {
  const check = async (name: string, at: number) => {
    if (at >= limit("packages")) throw new WheelwatchError("limit", `they are ${pastLimit("packages")}`);
    return findingsFor(name, await find(name), now);
  };
  const outcomes = await Promise.all(
    [...new Set(names)].map((name, at) =>
      check(name, at).then(
        (findings) => ({ findings, gaps: [] }),
        (error: unknown) => ({ findings: [], gaps: [gap(name, error)] }),
      ),
    ),
  );
  return {
    findings: outcomes.flatMap(({ findings }) => findings),
    notChecked: byCause(outcomes.flatMap(({ gaps }) => gaps)),
  };
}

function findingsFor(name: string, project: Project | null, now: number): Finding[] {
  if (!project) throw new WheelwatchError("not-found", "the package's index lists no such project");
  if (project.status === "quarantined") {
    return [finding("quarantined", "high", `Newly requires ${quote(name)}, which the index has quarantined.`)];
  }
  const published = firstUpload([...project.releases.values()].flat());
  if (published === undefined) throw new WheelwatchError("not-found", "the index states no upload times");
  if (now - published >= YOUNG_PROJECT_DAYS * DAY_MS) return [];
  const message = `Newly requires ${quote(name)}, which is only days old: it was first published on ${formatDate(published)}.`;
  return [finding("young-dependency", "medium", message)];
}

/** Merges the gaps of several names into one for each cause. */
function byCause(gaps: readonly NotChecked[]): NotChecked[] {
  const groups = new Map<string, { first: NotChecked; names: string[] }>();
  for (const entry of gaps) {
    const group = groups.get(entry.why) ?? { first: entry, names: [] };
    group.names.push(entry.what);
    groups.set(entry.why, group);
  }
  return [...groups.values()].map(({ first, names }) => ({
    ...first,
    what: `the age of the newly required ${quoteSome(names)}`,
  }));
}
