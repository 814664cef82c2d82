import type { ArchiveFault } from "../../../model/distribution.js";
import { finding } from "../../../model/finding.js";
import { quoteSome } from "../../../model/text.js";
import { groupsOf } from "../grouping.js";
import type { Rule } from "../scan.js";

/** The ways in which the archive misleads its reader, as the archive reader found them. */
export const archiveFaults: Rule = (scan) => {
  const known = new Set(scan.old?.faults.map(keyOf));
  const changedPaths = new Set([...scan.changed.keys()].map(({ path }) => path));
  // Hidden entries cannot be compared, so they are never known to be the old ones.
  const isNews = (fault: ArchiveFault) =>
    fault.kind === "hidden-entries" || !known.has(keyOf(fault)) || isChangedPayload(fault, changedPaths);

  return groupsOf(scan.new.faults.filter(isNews), ({ kind, detail }) => `${kind} ${detail}`).map((group) => {
    const [{ kind, detail, path }] = group;
    const paths = group.flatMap((fault) => fault.path ?? []);
    const where = paths.length > 0 ? ` at ${quoteSome(paths)}` : "";
    return finding(kind, "high", `The archive misleads${where}: ${detail}.`, path === undefined ? {} : { path });
  });
};

const VERSIONED_FOLDER = /^[^/]+\.(dist-info|data)\//;

function keyOf({ kind, path = "" }: ArchiveFault): string {
  return `${kind} ${path.replace(VERSIONED_FOLDER, "$1/")}`;
}

/** Metadata changes with every release; other new content behind an old fault is news again. */
function isChangedPayload({ path }: ArchiveFault, changedPaths: ReadonlySet<string>): boolean {
  return path !== undefined && changedPaths.has(path) && !path.includes(".dist-info/");
}
