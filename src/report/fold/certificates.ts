// A certificate bundle is mostly base64, but a reader wants to know which certificates were added and removed.
import type { FilePatch } from "../../model/files.js";

const BEGIN = "-----BEGIN CERTIFICATE-----";
const LABEL = /^# (?:Label|Subject): *"?([^"\r]+)/;
const BUNDLE = /\.(?:pem|crt)$/;
const BASE64_LINE = /^[ +-][A-Za-z\d+/=]{1,76}\r?$/;

/** The names of the certificates, taken from the comment above each. The name is "" if there is no such comment. */
export interface Certificates {
  readonly added: readonly string[];
  readonly removed: readonly string[];
}

export function isCertificateBundle(path: string): boolean {
  return BUNDLE.test(path);
}

export function changedCertificates(patch: FilePatch): Certificates {
  const [old, next] = [certificatesOn(patch, "-"), certificatesOn(patch, "+")];
  const without = (these: Map<string, string>, those: Map<string, string>) =>
    [...these].filter(([start]) => !those.has(start)).map(([, label]) => label);
  return { added: without(next, old), removed: without(old, next) };
}

/** The labels on one side of the diff, keyed by each certificate's first line, which contains its serial number. */
function certificatesOn({ hunks }: FilePatch, sign: "+" | "-"): Map<string, string> {
  const found = new Map<string, string>();
  for (const { body } of hunks) {
    const lines = body.split("\n").filter((line) => line.startsWith(sign) || line.startsWith(" "));
    let label = "";
    for (const [index, line] of lines.entries()) {
      label = LABEL.exec(line.slice(1))?.[1] ?? label;
      if (!line.startsWith(BEGIN, 1)) continue;
      const start = lines[index + 1];
      if (start?.startsWith(sign)) found.set(start.slice(1).trim(), label);
      label = "";
    }
  }
  return found;
}

/** The lines of a bundle's diff, with each run of base64 lines replaced by one placeholder line. */
export function withoutBase64(lines: readonly string[]): string[] {
  return lines.flatMap((line, index) => {
    if (!BASE64_LINE.test(line)) return line;
    const before = lines[index - 1] ?? "";
    return BASE64_LINE.test(before) && before[0] === line[0] ? [] : `${line[0]}… base64 …`;
  });
}
