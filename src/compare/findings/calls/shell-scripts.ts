import type { Member } from "../../../model/distribution.js";
import { finding } from "../../../model/finding.js";
import { quote } from "../../../model/text.js";
import { kindOf } from "../file-kinds.js";
import { andMore, excerpt, groupsOf } from "../grouping.js";
import { newSigns, type Rule } from "../scan.js";
import { textOf } from "../text/reading.js";
import { SHELL_DOES } from "./messages.js";
import { shellCombination } from "./shell.js";

/** Reports the shell script commands that download and run code, decode and run code, or send secrets. */
export const shellScripts: Rule = (scan) =>
  groupsOf(newSigns(scan, commandsIn), ({ rule, member }) => `${rule} ${member.path}`).map((group) => {
    const [{ rule, member, line, text }] = group;
    // An sdist's own tooling is not installed, and a newly added package's set-up scripts are not a change in
    // behaviour.
    const isNotable = member.destination === "scripts" || (scan.old && member.destination !== "source");
    const message = `${quote(member.path)} ${SHELL_DOES[rule]}${andMore(group)}.`;
    return finding(rule, isNotable ? "medium" : "info", message, { path: member.path, line, evidence: excerpt(text) });
  });

function commandsIn(member: Member) {
  const lines = kindOf(member) === "script" ? (textOf(member) ?? "").split("\n") : [];
  return lines.flatMap((text, index) => {
    const rule = !/^(#|echo "[^"$]{0,1000}"$)/.test(text.trim()) && shellCombination(text);
    return rule ? { key: text.replaceAll(/[\s\d]{1,1000}/g, ""), rule, line: index + 1, text } : [];
  });
}
