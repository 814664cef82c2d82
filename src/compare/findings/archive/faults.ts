import type { ArchiveFault } from "../../../model/distribution.js";
import { finding } from "../../../model/finding.js";
import { quoteSome } from "../../../model/text.js";
import { groupsOf } from "../grouping.js";
import type { Rule } from "../scan.js";

/** Reports the faults that were found while reading the archive, which can mislead a tool that reads it. */
export const archiveFaults: Rule = (scan) => {
  const known = new Set(scan.old?.faults.map(keyOf));
  const changedPaths = new Set([...scan.changed.keys()].map(({ path }) => path));
  // Hidden entries cannot be compared between releases, so they are always reported.
  const isNew = (fault: ArchiveFault) =>
    fault.kind === "hidden-entries" || !known.has(keyOf(fault)) || isChangedPayload(fault, changedPaths);

  return groupsOf(scan.new.faults.filter(isNew), ({ kind, detail }) => `${kind} ${detail}`).map((group) => {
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

/** An old fault is reported again when its file changed, unless that file is metadata, which changes every release. */
function isChangedPayload({ path }: ArchiveFault, changedPaths: ReadonlySet<string>): boolean {
  return path !== undefined && changedPaths.has(path) && !path.includes(".dist-info/");
}
