import type { MemberPair, Update } from "../../model/distribution.js";
import type { FileChange, FileStatus, FileSummary } from "../../model/files.js";
import { isRecord } from "../content.js";
import { pathOf } from "./pairing.js";

/** The changed files and their counts. RECORD is left out, since it only reflects the changes to other files. */
export function fileChangesOf(update: Update): { files: FileChange[]; summary: FileSummary } {
  const pairs = update.pairs.filter((pair) => !isRecord(pair.new ?? pair.old));
  const summary = { added: 0, removed: 0, modified: 0, renamed: 0, unchanged: 0, sizeDelta: 0 };
  const files: FileChange[] = [];
  for (const pair of pairs) {
    summary[pair.status] += 1;
    summary.sizeDelta += (pair.new?.size ?? 0) - (pair.old?.size ?? 0);
    if (pair.status !== "unchanged") files.push(toChange(pair, pair.status));
  }
  return { files, summary };
}

function toChange(pair: MemberPair, status: FileStatus): FileChange {
  const { old, new: next, similarity } = pair;
  return {
    status,
    path: pathOf(pair),
    ...(old && next && old.path !== next.path && { oldPath: old.path }),
    ...(old && { oldSize: old.size }),
    ...(next && { newSize: next.size }),
    ...(similarity !== undefined && { similarity }),
  };
}
