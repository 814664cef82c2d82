import type { Member } from "../../../model/distribution.js";
import { finding } from "../../../model/finding.js";
import { quote } from "../../../model/text.js";
import { isRecord } from "../../content.js";
import { classifyBinary } from "../binaries/classify.js";
import { type FileKind, kindOf } from "../file-kinds.js";
import { andMore, groupsOf } from "../grouping.js";
import { newSigns, type Rule, type Scan } from "../scan.js";
import { disguisingEncoding, encodedBlobs, obfuscatedNames } from "./blobs.js";
import { invisibleCharacters } from "./invisible.js";
import { offScreenCode } from "./off-screen.js";
import { textOf, type TextSign } from "./reading.js";

const CHECKS = [encodedBlobs, obfuscatedNames, disguisingEncoding, offScreenCode, invisibleCharacters];

/** Reports blobs, off-screen code and invisible characters. In assets, translations and data they are only `info`. */
export const hiddenText: Rule = (scan) => {
  const signs = newSigns(scan, (member) => signsIn(scan, member));
  const groups = groupsOf(signs, ({ rule, severity, member }) => `${rule} ${severity === "info" || member.path}`);
  return groups.map((group) => {
    const { rule, severity, member, what, line, evidence } = group.find((s) => s.severity === "high") ?? group[0];
    const message = `${quote(member.path)} has ${what}${andMore(group)}.`;
    return finding(rule, severity, message, { path: member.path, line, evidence });
  });
};

function signsIn({ sources }: Scan, member: Member): TextSign[] {
  if (isRecord(member)) return [];
  const kind = kindOf(member);
  const text = (kind === "python" ? sources.text(member) : null) ?? textOf(member);
  if (text === null || classifyBinary(member)) return [];
  const signs = CHECKS.flatMap((check) => check(text, kind));
  const isData = signs.length > 0 && !isCode(member, kind, text, signs);
  // A sign in data gets a different key, so that it counts as new if it moves into code.
  return signs.map((sign) =>
    isData || isTranslationMark(member, sign) ? { ...sign, key: `data ${sign.key}`, severity: "info" } : sign,
  );
}

/** Translations contain text direction marks, even when they are Python files. */
function isTranslationMark({ installPath }: Member, { rule, severity }: TextSign): boolean {
  return (
    rule === "invisible-characters" && severity !== "high" && /(^|\/)(locales?|i18n|translations)\b/.test(installPath)
  );
}

const WEB_FOLDER = /(^|\/)_?(static|assets|templates?|www|web|html|public|frontend|ui|dist|themes?|\w+extensions?)\//i;

/** JavaScript counts as a web asset, unless it is outside the usual folders and is obfuscated or starts processes. */
function isCode(member: Member, kind: FileKind, text: string, signs: readonly TextSign[]): boolean {
  if (kind !== "javascript") return kind !== "other";
  if (WEB_FOLDER.test(member.installPath)) return false;
  return signs.some(({ key }) => key === "obfuscated") || /child_process|\b(Bun\.spawn|Deno\.Command)/.test(text);
}
