import { type Distribution, type Member, type MemberPair, placeKey, type Update } from "../../model/distribution.js";
import { byText } from "../../model/text.js";
import { isRecord } from "../content.js";
import { findRenames } from "./renames.js";

/** Pairs the members of two releases, in git's order. */
export function pairUp(old: Distribution | null, next: Distribution): Update {
  // An sdist and a wheel have no archive paths in common, so their files are paired by install location.
  const keyOf = old?.kind !== next.kind ? placeKey : next.kind === "wheel" ? wheelKey : sdistKey;
  const unpaired = byKey(old?.members ?? [], keyOf);
  const pairs: MemberPair[] = [];
  const added = new Set<Member>();
  for (const [key, member] of byKey(next.members, keyOf)) {
    const before = unpaired.get(key);
    unpaired.delete(key);
    if (before) pairs.push({ status: before.sameAs(member) ? "unchanged" : "modified", old: before, new: member });
    else added.add(member);
  }

  const removed = new Set(unpaired.values());
  const movable = (members: Set<Member>) => [...members].filter((member) => !isRecord(member));
  for (const rename of findRenames(movable(removed), movable(added))) {
    removed.delete(rename.old);
    added.delete(rename.new);
    pairs.push({ status: "renamed", ...rename });
  }
  for (const member of added) pairs.push({ status: "added", old: null, new: member });
  for (const member of removed) pairs.push({ status: "removed", old: member, new: null });
  return { old, new: next, pairs: pairs.sort((a, b) => byText(pathOf(a), pathOf(b))) };
}

export function pathOf(pair: MemberPair): string {
  return (pair.new ?? pair.old)?.path ?? "";
}

/** Members that share a key, as in a wheel with two `.data` folders, fall back on their own paths. */
function byKey(members: readonly Member[], keyOf: (member: Member) => string): Map<string, Member> {
  const keyed = new Map<string, Member>();
  for (const member of members) {
    const key = keyOf(member);
    keyed.set(keyed.has(key) ? `\0${member.path}` : key, member);
  }
  return keyed;
}

function wheelKey({ path, destination, installPath }: Member): string {
  return destination === "metadata" ? `{dist-info}/${installPath}` : path.replace(/^[^/]+\.data\//, "{data}/");
}

function sdistKey({ path }: Member): string {
  return path.slice(path.indexOf("/") + 1);
}
