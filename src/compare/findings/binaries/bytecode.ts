import type { Distribution, Member } from "../../../model/distribution.js";
import { finding } from "../../../model/finding.js";
import { quoteSome } from "../../../model/text.js";
import { suffixOf } from "../file-kinds.js";
import { groupsOf } from "../grouping.js";
import type { Rule } from "../scan.js";

const REASONS = {
  sourceless: "Adds bytecode without its source",
  unchecked: "Adds bytecode that Python uses without checking it against its source",
};

/** Reports bytecode that has no source in the release, or that Python does not check against its source. */
export const orphanBytecode: Rule = (scan) => {
  const changed = [...scan.changed].filter(([member]) => isBytecode(member));
  if (changed.length === 0) return [];
  const [reasonNow, reasonBefore] = [orphanReasonFinder(scan.new), scan.old && orphanReasonFinder(scan.old)];
  const orphans = changed.flatMap(([member, old]) => {
    const reason = reasonNow(member);
    const wasOrphan = old && isBytecode(old) && reasonBefore?.(old);
    return reason && !wasOrphan ? [{ path: member.path, reason }] : [];
  });
  return groupsOf(orphans, ({ reason }) => reason).map((group) => {
    const [{ path, reason }] = group;
    const paths = quoteSome(group.map((orphan) => orphan.path));
    return finding("orphan-bytecode", "medium", `${REASONS[reason]}: ${paths}.`, { path });
  });
};

function isBytecode(member: Member): boolean {
  return ["pyc", "pyo"].includes(suffixOf(member));
}

function orphanReasonFinder({ members }: Distribution): (member: Member) => keyof typeof REASONS | null {
  const paths = new Set(members.map(({ destination, installPath }) => `${destination}/${installPath}`));
  return (member) => {
    if (!paths.has(`${member.destination}/${sourcePath(member.installPath)}`)) return "sourceless";
    // PEP 552: hash-based, with the `check_source` bit off.
    return member.head()?.[4] === 0b01 ? "unchecked" : null;
  };
}

/** `pkg/mod.py`, for both `pkg/mod.pyc` and `pkg/__pycache__/mod.cpython-312.pyc`. */
function sourcePath(path: string): string {
  const folders = path.split("/");
  const [stem = ""] = (folders.pop() ?? "").split(".", 1);
  if (folders.at(-1) === "__pycache__") folders.pop();
  return [...folders, `${stem}.py`].join("/");
}
