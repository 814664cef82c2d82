import type { Repin } from "../../model/bumps.js";
import { finding, type Finding, type Severity } from "../../model/finding.js";
import type { RuleId } from "../../model/rules.js";
import type { FindingIgnore } from "../../model/settings.js";
import { quote } from "../../model/text.js";
import type { Matcher } from "../glob.js";
import { covers, entryFor } from "./ignoring.js";

/** Relocking often adds files and moves URLs, so those are only `info`. It never changes a known file's hash. */
const RULE_OF_KIND: Record<Repin["kind"], readonly [RuleId, Severity]> = {
  hash: ["pinned-files-changed", "high"],
  index: ["index-changed", "medium"],
  file: ["pinned-files-changed", "info"],
  url: ["pinned-files-changed", "info"],
};

export function repinFindings(
  repins: readonly Repin[],
  isIgnored: Matcher,
  ignores: readonly FindingIgnore[],
): Finding[] {
  return repins.flatMap(({ kind, names, message, unhashed }) => {
    const [rule, usual] = RULE_OF_KIND[kind];
    const severity = unhashed ? "medium" : usual;
    const notIgnored = names.filter((name) => !isIgnored(name));
    const reasons = notIgnored.map((name) => {
      const own = ignores.filter((ignore) => !ignore.ended && covers(ignore, name, undefined));
      return entryFor(own, rule, {})?.reason;
    });
    if (reasons.includes(undefined)) return finding(rule, severity, message, { names: notIgnored });
    const [reason] = reasons;
    return reason ? finding(rule, "info", `${message} This repository's settings ignore that: ${quote(reason)}.`) : [];
  });
}
