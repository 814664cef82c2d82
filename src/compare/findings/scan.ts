import type { Member, MemberPair, Update } from "../../model/distribution.js";
import type { Finding } from "../../model/finding.js";
import type { Sources } from "../sources.js";

/** An update as the rules see it. */
export interface Scan extends Update {
  readonly sources: Sources;
  /** Each member of the new release whose content or install location is new, with its old counterpart if any. */
  readonly changed: ReadonlyMap<Member, Member | null>;
  /** The old release's members that were changed, moved or removed. */
  readonly former: ReadonlySet<Member>;
}

export type Rule = (scan: Scan) => Finding[];

export function startScan(update: Update, sources: Sources): Scan {
  const changed = new Map<Member, Member | null>();
  const former = new Set<Member>();
  for (const pair of update.pairs) {
    if (isUntouched(pair)) continue;
    if (pair.new) changed.set(pair.new, pair.old);
    if (pair.old) former.add(pair.old);
  }
  return { ...update, sources, changed, former };
}

function isUntouched({ status, old, new: now }: MemberPair): boolean {
  return status === "unchanged" && old?.installPath === now?.installPath && old?.destination === now?.destination;
}

/** Something suspicious that a rule found in a member. Its key stays the same when the code is moved or reformatted. */
export interface Sign {
  readonly key: string;
}

export type Seen<S> = S & { readonly member: Member };

/**
 * The signs in changed members that the old release did not have in any file. Old members are read only as needed to
 * rule signs out.
 */
export function newSigns<S extends Sign>(scan: Scan, signsIn: (member: Member) => readonly S[]): Seen<S>[] {
  const signs = [...scan.changed.keys()].flatMap((member) => signsIn(member).map((sign) => ({ ...sign, member })));
  const counterparts = new Set(signs.flatMap(({ member }) => scan.changed.get(member) ?? []));
  const unexplained = withoutKnown(signs, [...counterparts].flatMap(signsIn));
  if (unexplained.length === 0) return [];
  return withoutKnown(unexplained, otherOrigins(scan, unexplained, counterparts).flatMap(signsIn));
}

export function withoutKnown<S extends Sign>(signs: readonly S[], known: readonly Sign[]): S[] {
  const keys = new Set(known.map(({ key }) => key));
  return signs.filter(({ key }) => !keys.has(key));
}

/** The other old members that a sign may come from: those changed or removed, and those of equal size (copies). */
function otherOrigins(scan: Scan, signs: readonly Seen<Sign>[], tried: ReadonlySet<Member>): Member[] {
  const sizes = new Set(signs.map(({ member }) => member.size));
  return (scan.old?.members ?? []).filter((old) => !tried.has(old) && (scan.former.has(old) || sizes.has(old.size)));
}
