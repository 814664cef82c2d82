import { limit } from "../model/limits.js";
import { type ArchiveMember, withCounterparts } from "./member.js";
import { type ArchiveInput, type OpenDistribution, openDistribution } from "./open.js";
import { ZipContent } from "./zip-content.js";

export interface OldAndNew<T> {
  /** Null for an added package. */
  readonly old: T | null;
  readonly new: T;
}

/** Opens both releases, calls `use`, and closes them again. */
export async function withDistributions<T>(
  inputs: OldAndNew<ArchiveInput>,
  use: (sides: OldAndNew<OpenDistribution>) => T | Promise<T>,
): Promise<T> {
  const old = inputs.old && (await openDistribution(inputs.old));
  let next: OpenDistribution | undefined;
  try {
    next = await openDistribution(inputs.new);
    return await use({ old, new: next });
  } finally {
    old?.close();
    next?.close();
  }
}

/**
 * Shares the content of an unchanged member that was fetched for only one side with the other side, and hashes the
 * members that are too large for memory.
 */
export async function completeSides(sides: OldAndNew<OpenDistribution>): Promise<void> {
  const [old, next] = [sides.old?.members ?? [], sides.new.members];
  const isLarge = ({ size }: ArchiveMember) => size > limit("memberBytes");
  if (!sides.old?.partial && !sides.new.partial && !next.some(isLarge)) return;

  for (const [member, counterpart] of withCounterparts(next, old)) {
    const [ours, theirs] = [member.content, counterpart?.content];
    if (!(ours instanceof ZipContent)) continue;
    if (counterpart && theirs instanceof ZipContent && member.sameAs(counterpart)) {
      if (!ours.fetched) member.content = theirs;
      else if (!theirs.fetched) counterpart.content = ours;
    } else if (isLarge(member) && ours.fetched) {
      await ours.hashByStreaming();
      // The content may be the same and only compressed differently.
      if (theirs instanceof ZipContent && theirs.fetched && theirs.size === ours.size) await theirs.hashByStreaming();
    }
  }
}
