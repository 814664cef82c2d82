import type { Member } from "../../../model/distribution.js";
import { finding, type Finding } from "../../../model/finding.js";
import { quote } from "../../../model/text.js";
import { kindOf, suffixOf } from "../file-kinds.js";
import { excerpt, type Group, groupsOf } from "../grouping.js";
import { newSigns, type Rule, type Scan, type Seen } from "../scan.js";
import { textOf } from "../text/reading.js";
import { firstNewStatement } from "./new-statement.js";

interface StartupLine {
  readonly key: string;
  readonly line: number;
  readonly text: string;
  /** Whether the line runs code. A `.pth` line that is not an import only extends `sys.path`. */
  readonly runs: boolean;
}

/** `.pth` and `.start` files (PEP 829), which `site` acts on at every interpreter start. */
export const startupFiles: Rule = (scan) =>
  groupsOf(newSigns(scan, startupLines), ({ member }) => member).map((lines) => describe(scan, lines));

// `site` uses `str.splitlines`, which splits at more characters than an editor shows as line breaks.
// oxlint-disable-next-line no-control-regex
const LINE_END = /\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]/;

function startupLines(member: Member): StartupLine[] {
  if (!isStartupFile(member)) return [];
  const isStart = suffixOf(member) === "start";
  return (textOf(member) ?? "").split(LINE_END).flatMap((text, index) => {
    if (text.trim() === "" || text.trimStart().startsWith("#")) return [];
    const runs = isStart || /^import[ \t]/.test(text);
    const key = `${runs} ${text.replaceAll(/\s{1,1000}/g, "").replaceAll('"', "'")}`;
    return [{ key, line: index + 1, text, runs }];
  });
}

function isStartupFile(member: Member): boolean {
  return ["pth", "start"].includes(suffixOf(member)) && kindOf(member) === "startup";
}

function describe(scan: Scan, lines: Group<Seen<StartupLine>>): Finding {
  const { member, line, text, runs } = lines.find((each) => each.runs) ?? lines[0];
  const old = scan.changed.get(member);
  const subject = `Adds ${old && isStartupFile(old) ? "a line to " : ""}${quote(member.installPath)}`;
  const place = { path: member.path, line, evidence: excerpt(text) };
  return runs
    ? finding("startup-file", "high", `${subject}, which runs at every interpreter start.`, place)
    : finding("startup-file", "info", `${subject}, which extends \`sys.path\` at every interpreter start.`, place);
}

/** Matches a module or a package, as source, bytecode or an extension module. */
const STARTUP_MODULE = /^((?:site|user)customize)(?:\/__init__)?\.(?:py|pyc|(?:[\w-]+\.)?(?:so|pyd))$/;

/** `sitecustomize` and `usercustomize`, which `site` imports. */
export const startupModules: Rule = (scan) => {
  const changed = [...scan.changed.keys()].filter(startupName).flatMap((member) => {
    const counterpart = scan.changed.get(member);
    const old = counterpart && startupName(counterpart) ? counterpart : null;
    const place = member.installPath.endsWith(".py") ? firstNewStatement(member, old) : {};
    return old && !place ? [] : [{ member, verb: old ? "Changes" : "Adds", place }];
  });
  return groupsOf(changed, ({ member }) => startupName(member)).map(([{ member, verb, place }]) => {
    const message = `${verb} ${quote(member.installPath)}, which is imported at every interpreter start.`;
    return finding("startup-module", "high", message, { path: member.path, ...place });
  });
};

function startupName({ destination, installPath }: Member): string | undefined {
  return destination === "site-packages" ? STARTUP_MODULE.exec(installPath)?.[1] : undefined;
}
