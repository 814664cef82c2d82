import { createHash } from "node:crypto";
import { formatBytes, quote } from "../../../model/text.js";
import { excerpt } from "../grouping.js";
import { BLOB_LENGTH, findBlobs } from "./blob-shapes.js";
import { lineFinder, type TextCheck, type TextSign } from "./reading.js";

export const encodedBlobs: TextCheck = (text) => {
  if (text.length < BLOB_LENGTH) return [];
  const lineAt = lineFinder(text);
  return findBlobs(text).map(({ start, length, encoding, payload, familiar }) => ({
    key: `blob ${createHash("sha256").update(payload).digest("base64")}`,
    rule: "encoded-blob",
    severity: familiar ? "info" : "medium",
    what: `${formatBytes(length)} of ${encoding}`,
    line: lineAt(start).number,
    evidence: excerpt(text.slice(start, start + 60)),
  }));
};

/** The names that the common obfuscators give: `_0x3fa2c1`, `O0OO00O0O`, `IlIlllII`. */
const OBFUSCATED_NAME = /\b(?:_0x[\da-f]{4,8}|_{0,2}O[O0]{7,40}|_{0,2}[Il][Il1]{7,40})\b/g;

export const obfuscatedNames: TextCheck = (text) => {
  const first = text.length < BLOB_LENGTH ? -1 : text.search(OBFUSCATED_NAME);
  if (first === -1) return [];
  const covered = text.length - text.replaceAll(OBFUSCATED_NAME, "").length;
  if (covered < BLOB_LENGTH / 4) return [];
  const what = `${formatBytes(text.length)} of code with obfuscated names`;
  return [sign("obfuscated", what, lineFinder(text)(first).number, text.slice(first, first + 60))];
};

const CODING = /^(?:[ \t\f]*(?:#[^\n]*)?\r?\n)??[ \t\f]*#[^\n]*?coding[:=][ \t]*([-\w.]+)/;
const DISGUISING_CODING = /^(utf[-_]?7|u7|(raw[-_])?unicode[-_]escape|punycode|idna|cp(037|500|1026|1140))$/i;

/** Under these encodings, what reads as a comment can be code (PEP 263). */
export const disguisingEncoding: TextCheck = (text, kind) => {
  const [lines, name] = (kind === "python" && CODING.exec(text.slice(0, 1000))) || [];
  if (!lines || !name || !DISGUISING_CODING.test(name)) return [];
  const what = `the source encoding ${quote(name)}, under which it runs otherwise than it reads`;
  return [sign(`coding ${name}`, what, lines.split("\n").length, lines.slice(lines.lastIndexOf("\n") + 1))];
};

function sign(key: string, what: string, line: number, text: string): TextSign {
  return { key, rule: "encoded-blob", severity: "medium", what, line, evidence: excerpt(text) };
}
