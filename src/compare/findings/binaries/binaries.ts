import type { Member } from "../../../model/distribution.js";
import { type Finding, finding, type Severity } from "../../../model/finding.js";
import { groupBy } from "../../../model/group.js";
import { formatBytes, plural, quote, quoteSome } from "../../../model/text.js";
import { baseName } from "../file-kinds.js";
import { andMore, groupsOf } from "../grouping.js";
import type { Rule, Scan } from "../scan.js";
import { type Binary, classifyBinary } from "./classify.js";

type Found = Binary & { readonly member: Member };

/** Reports new machine code, and binaries whose file name suggests another type. */
export const binaries: Rule = (scan) => {
  const found = newBinaries(scan);
  const ofKind = (kind: Binary["kind"]) => found.filter((each) => each.kind === kind).map(({ member }) => member);
  const [extensions, libraries] = [ofKind("extension"), ofKind("library")];
  const stray = new Set(libraries.length > 0 && !hasCompiledCode(scan) ? libraries.filter(isOutsideBundle) : []);
  const bundled = libraries.filter((member) => !stray.has(member));
  // When a package is newly added, executables are expected in a platform-specific wheel.
  const programSeverity = !scan.old && isForOnePlatform(scan) ? "info" : "medium";
  return [
    ...disguises(found),
    ...added("new-executable", programSeverity, "native executable", "native executables", ofKind("program")),
    ...added("new-executable", "medium", "native library", "native libraries", [...stray]),
    ...added("compiled-extension", "info", "compiled file", "compiled files", [...extensions, ...bundled]),
  ];
};

/** A rebuilt binary is not new, even with another version in its name. Each removed binary cancels one added binary. */
function newBinaries(scan: Scan): Found[] {
  const found = classifyAll(scan.changed.keys()).filter(({ kind, member }) => {
    const old = scan.changed.get(member);
    return !old || classifyBinary(old)?.kind !== kind;
  });
  if (found.length === 0) return [];
  const removed = classifyAll(scan.pairs.flatMap((pair) => (pair.old && !pair.new ? [pair.old] : [])));
  const removedByKey = groupBy(removed, keyOf);
  return found.filter((binary) => !removedByKey.get(keyOf(binary))?.pop());
}

function classifyAll(members: Iterable<Member>): Found[] {
  return [...members].flatMap((member) => {
    const binary = classifyBinary(member);
    return binary ? [{ ...binary, member }] : [];
  });
}

/** Leaves out versions, ABI tags and the hash that auditwheel puts in a bundled library's name. */
function keyOf({ kind, member }: Found): string {
  const [stem = ""] = baseName(member).split(".", 1);
  return `${kind} ${stem.replaceAll(/-[\da-f]{8,32}|\d+/g, "")}`;
}

function isForOnePlatform({ new: { kind, filename } }: Scan): boolean {
  return kind === "wheel" && !filename.endsWith("-any.whl");
}

function hasCompiledCode(scan: Scan): boolean {
  return isForOnePlatform(scan) || scan.new.members.some(({ installPath }) => /\.(so|pyd)$/.test(installPath));
}

/** auditwheel, delvewheel and delocate put the libraries that an extension needs in these folders. */
function isOutsideBundle({ installPath }: Member): boolean {
  return !/\.(libs|dylibs)\//.test(installPath);
}

function disguises(found: readonly Found[]): Finding[] {
  const disguised = found.filter((each) => each.kind === "disguised");
  return groupsOf(disguised, ({ format }) => format).map((group) => {
    const [{ member, format, runnable }] = group;
    const message = `${quote(member.path)} holds ${format}, which its name does not say${andMore(group)}.`;
    return finding("disguised-binary", runnable ? "high" : "medium", message, { path: member.path });
  });
}

function added(
  rule: "new-executable" | "compiled-extension",
  severity: Severity,
  one: string,
  many: string,
  members: readonly Member[],
): Finding[] {
  const [first] = members;
  if (!first) return [];
  const what = members.length === 1 ? `a ${one}` : plural(members.length, one, many);
  const size = formatBytes(members.reduce((sum, member) => sum + member.size, 0));
  const message = `Adds ${what} (${size}): ${quoteSome(members.map(({ path }) => path))}.`;
  return [finding(rule, severity, message, { path: first.path })];
}
