import type { Member, MemberPair, Update } from "../../model/distribution.js";
import type { FilePatch } from "../../model/files.js";
import type { NotChecked } from "../../model/finding.js";
import { groupBy } from "../../model/group.js";
import { limit, pastLimit } from "../../model/limits.js";
import { quoteSome } from "../../model/text.js";
import { decodeUtf8, isText } from "../content.js";
import { diffTexts } from "./hunks.js";
import { searchBudget } from "./search.js";
import { pathOf } from "./pairing.js";

const NO_HUNKS = { hunks: [], additions: 0, deletions: 0 };
const NOTHING = new Uint8Array();
const LF = 0x0a;

/** A patch for each member that changed or moved, and the reasons for those that have none. */
export function patchesOf({ pairs }: Update): { patches: FilePatch[]; notChecked: NotChecked[] } {
  const budget = searchBudget();
  const unread: { path: string; why: string }[] = [];
  let bytesLeft = limit("patchBytes");

  const describe = (pair: MemberPair): Omit<FilePatch, "oldPath" | "newPath"> => {
    const skip = (why: string) => {
      unread.push({ path: pathOf(pair), why });
      return { content: "unread", ...NO_HUNKS } as const;
    };
    const sides = [pair.old, pair.new];
    if (sides.some(startsAsBinary)) return { content: "binary", ...NO_HUNKS };
    if (pair.status === "unchanged" || pair.similarity === 100) return { content: "text", ...NO_HUNKS };
    if (sizeOf(pair.old) + sizeOf(pair.new) > bytesLeft) return skip(pastLimit("patchBytes"));
    if (sides.some((member) => sizeOf(member) > limit("memberBytes"))) return skip(pastLimit("memberBytes"));

    const [old, next] = sides.map((member) => (member ? member.read() : NOTHING));
    if (!old || !next) return skip("large members are not fetched when a wheel is read by ranges");
    if (!isText(old) || !isText(next)) return { content: "binary", ...NO_HUNKS };
    bytesLeft -= old.length + next.length;
    if (hasTooManyLines(old) || hasTooManyLines(next)) return skip(pastLimit("diffLines"));
    return { content: "text", ...diffTexts(decodeUtf8(old), decodeUtf8(next), budget) };
  };

  const patches = pairs
    .filter((pair) => pair.status !== "unchanged" || pair.old?.path !== pair.new?.path)
    .map((pair) => ({ oldPath: pair.old?.path ?? null, newPath: pair.new?.path ?? null, ...describe(pair) }));
  const notChecked = [...groupBy(unread, ({ why }) => why)].map(([why, files]) => ({
    what: `the changes inside ${quoteSome(files.map(({ path }) => path))}`,
    why,
  }));
  return { patches, notChecked };
}

function sizeOf(member: Member | null): number {
  return member?.size ?? 0;
}

/** Checks only the first bytes, to avoid decompressing a large file just to learn that it is binary. */
function startsAsBinary(member: Member | null): boolean {
  return member?.head()?.includes(0) ?? false;
}

function hasTooManyLines(bytes: Uint8Array): boolean {
  if (bytes.length <= limit("diffLines")) return false;
  let lines = 0;
  for (let at = bytes.indexOf(LF); at >= 0; at = bytes.indexOf(LF, at + 1)) {
    if (++lines > limit("diffLines")) return true;
  }
  return false;
}
