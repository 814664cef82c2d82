import { posix } from "node:path";
import type { Distribution, Member } from "../../../model/distribution.js";
import { type Finding, finding, type Severity } from "../../../model/finding.js";
import { groupBy } from "../../../model/group.js";
import { quoteSome } from "../../../model/text.js";
import { parseRecord, type RecordRow } from "../../../python/record.js";
import { metadataText } from "../../content.js";
import { kindOf } from "../file-kinds.js";
import type { Rule, Scan } from "../scan.js";

/** Gives the RECORD rows of a member. Some build tools write more than one row for a path. */
type Rows = (member: Member) => readonly RecordRow[];

const NEEDS_NO_ROW = new Set(["RECORD", "RECORD.jws", "RECORD.p7s"]);

/** Checks the archive against its RECORD, which installers do not do. */
export const record: Rule = (scan) => {
  if (scan.new.kind !== "wheel") return [];
  const [rows, oldRows] = [rowsOf(scan.new), scan.old && rowsOf(scan.old)];
  if (!rows) {
    const isKnown = scan.old?.kind === "wheel" && !oldRows;
    return isKnown ? [] : [finding("record-unlisted", "medium", "Has no readable RECORD.")];
  }

  const unlisted: Member[] = [];
  const mismatched: Member[] = [];
  for (const { old, new: member } of scan.pairs) {
    if (!member || (member.destination === "metadata" && NEEDS_NO_ROW.has(member.installPath))) continue;
    const [claims, oldClaims] = [rows(member), old && oldRows?.(old)];
    const isUntouched = !scan.changed.has(member) && !!oldClaims && areSame(claims, oldClaims);
    if (isUntouched) continue;
    if (claims.length === 0) {
      if (oldClaims?.length !== 0) unlisted.push(member);
    } else if (isMismatched(member, claims) && !wasMismatched(scan, member, oldClaims)) mismatched.push(member);
  }
  // Build tools have been known to edit METADATA and WHEEL after hashing them.
  const isDescriptive = (member: Member) =>
    member.destination === "metadata" && member.installPath !== "entry_points.txt";
  const payload = mismatched.filter((member) => !isDescriptive(member));
  return [
    ...report("record-unlisted", "medium", "RECORD does not list", unlisted),
    ...report("record-mismatch", "high", "RECORD gives another hash or size for", payload),
    ...report("record-mismatch", "info", "RECORD gives another hash or size for", mismatched.filter(isDescriptive)),
  ];
};

function rowsOf(distribution: Distribution): Rows | null {
  const text = distribution.kind === "wheel" ? metadataText(distribution, "RECORD") : null;
  if (text === null) return null;
  const byPath = groupBy(parseRecord(text), ({ path }) => normalize(path));
  return ({ path }) => byPath.get(normalize(path)) ?? [];
}

function normalize(path: string): string {
  return /\\|\/\/|\.\/|^\//.test(path) ? posix.normalize(path.replaceAll("\\", "/")).replace(/^\//, "") : path;
}

function areSame(rows: readonly RecordRow[], others: readonly RecordRow[]): boolean {
  const isSame = ({ size, digest }: RecordRow, other?: RecordRow) =>
    size === other?.size && (digest && other?.digest ? equal(digest, other.digest) : digest === other?.digest);
  return rows.length === others.length && rows.every((row, index) => isSame(row, others[index]));
}

/** A hash that cannot be decoded, or content that was not fetched, is unknown rather than wrong. */
function isMismatched(member: Member, rows: readonly RecordRow[]): boolean {
  const digests = new Map<string, Uint8Array | null>();
  return rows.every(({ size, algorithm, digest }) => {
    if (size !== undefined && size !== member.size) return true;
    if (!algorithm || !digest) return false;
    if (!digests.has(algorithm)) digests.set(algorithm, member.digest(algorithm));
    return !equal(digests.get(algorithm) ?? digest, digest);
  });
}

/**
 * A build that edits its binaries or metadata after hashing them does so in every release, so an old mismatch is not
 * reported again. A mismatch in changed code is always reported.
 */
function wasMismatched(scan: Scan, member: Member, oldRows: readonly RecordRow[] | null | undefined): boolean {
  const old = scan.changed.get(member);
  return !!oldRows?.length && !(old && kindOf(member) !== "other") && isMismatched(old ?? member, oldRows);
}

function equal(a: Uint8Array, b: Uint8Array): boolean {
  return Buffer.compare(a, b) === 0;
}

function report(
  rule: "record-unlisted" | "record-mismatch",
  severity: Severity,
  claim: string,
  members: readonly Member[],
): Finding[] {
  const paths = members.map(({ path }) => path);
  return paths[0] === undefined ? [] : [finding(rule, severity, `${claim} ${quoteSome(paths)}.`, { path: paths[0] })];
}
