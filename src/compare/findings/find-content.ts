import type { Update } from "../../model/distribution.js";
import type { Finding, NotChecked } from "../../model/finding.js";
import type { Sources } from "../sources.js";
import { archiveFaults } from "./archive/faults.js";
import { record } from "./archive/record.js";
import { binaries } from "./binaries/binaries.js";
import { orphanBytecode } from "./binaries/bytecode.js";
import { findCalls } from "./calls/calls.js";
import { shellScripts } from "./calls/shell-scripts.js";
import { capped } from "./grouping.js";
import { type Rule, startScan } from "./scan.js";
import { hiddenText } from "./text/hidden-text.js";
import { buildCode, unreadBuildSettings } from "./autorun/build-code.js";
import { plugins } from "./autorun/plugins.js";
import { startupFiles, startupModules } from "./autorun/startup.js";
import { unreadMembers } from "./unchecked.js";

const RULES: readonly Rule[] = [
  startupFiles,
  startupModules,
  plugins,
  buildCode,
  shellScripts,
  hiddenText,
  binaries,
  orphanBytecode,
  archiveFaults,
  record,
];

/** Finds what is new and risky in a release's files, the most severe first. None of the release's code is run. */
export function findContent(
  update: Update,
  sources: Sources,
  parts = { calls: true },
): { findings: Finding[]; notChecked: NotChecked[] } {
  const scan = startScan(update, sources);
  const calls = parts.calls ? findCalls(scan) : { findings: [], notChecked: [] };
  return {
    findings: capped([...calls.findings, ...RULES.flatMap((rule) => rule(scan))]),
    notChecked: [...unreadMembers(scan), ...unreadBuildSettings(scan), ...calls.notChecked],
  };
}
