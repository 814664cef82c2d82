import { placeKey } from "../model/distribution.js";
import { limit } from "../model/limits.js";
import { type Span, sparseSource } from "./bytes.js";
import { type ArchiveMember, withCounterparts } from "./member.js";
import { type OldAndNew, withDistributions } from "./open-pair.js";
import type { ArchiveInput } from "./open.js";
import { ZipContent } from "./zip-content.js";
import { readZipEnd, tailOf } from "./zip-end.js";

export interface RangePlan {
  readonly old: readonly Span[];
  readonly new: readonly Span[];
}

/** Fetching a gap this short is cheaper than making another request. */
const FREE_GAP = 64_000;
const WANTED_REQUESTS = 10;
const MAX_REQUESTS = 200;
/** This share of a wheel may be fetched needlessly, when merging ranges to reduce the number of requests. */
const WASTE_SHARE = 0.005;
/**
 * A member up to this compressed size is fetched whatever its name, since only content tells text from binary. A larger
 * one is fetched only if its name suggests text.
 */
const SMALL_COMPRESSED_BYTES = 128_000;
const TEXT_NAME =
  /\.(pyi?|pyx|pxd|pth|start|txt|md|rst|json|ya?ml|toml|cfg|ini|xml|html?|css|[cm]?js|ts|sh|[ch](pp|xx|c)?|cuh?)$/i;

/**
 * The next byte ranges to fetch from two wheels: their tails, then their zip directories, then their metadata, then the
 * members to read. Call it again with the fetched ranges until it returns none.
 */
export async function nextRanges(inputs: OldAndNew<ArchiveInput>): Promise<RangePlan> {
  const directory = { old: missingDirectory(inputs.old), new: missingDirectory(inputs.new) };
  if (directory.old.length + directory.new.length > 0) return directory;

  return withDistributions(inputs, (sides) => {
    const [old, next] = [sides.old?.members ?? [], sides.new.members];
    const plan = (oldWanted: readonly ArchiveMember[], newWanted: readonly ArchiveMember[]) => ({
      old: spansOf(oldWanted, inputs.old),
      new: spansOf(newWanted, inputs.new),
    });
    const metadata = plan(old.filter(isCoreMetadata), next.filter(isCoreMetadata));
    if (metadata.old.length + metadata.new.length > 0) return metadata;

    const [oldChanged, newChanged] = [changed(old, next), changed(next, old)];
    // Any module may re-export or subclass from a changed module. An unchanged module is fetched once for both sides.
    const needsModules = [...oldChanged, ...newChanged].some(affectsImports) && !(inputs.old && "path" in inputs.old);
    const modules = needsModules ? next.filter(isModule) : [];
    // A file that is both renamed and edited, such as a bundled library, can be recognised only by its content.
    const [removed, added] = [maybeRenamed(old, next), maybeRenamed(next, old)];
    return plan(
      [...oldChanged.filter(isWorthFetching), ...(added.length > 0 ? removed : [])],
      [...[...newChanged, ...modules].filter(isWorthFetching), ...(removed.length > 0 ? added : [])],
    );
  });
}

/** The next byte ranges to fetch from a wheel when only its METADATA is needed. */
export async function metadataRanges(input: ArchiveInput): Promise<Span[]> {
  const directory = missingDirectory(input);
  if (directory.length > 0) return directory;
  return withDistributions({ old: null, new: input }, ({ new: { members } }) =>
    spansOf(
      members.filter((member) => placeKey(member) === "metadata/METADATA"),
      input,
    ),
  );
}

function missingDirectory(input: ArchiveInput | null): Span[] {
  if (!input || "path" in input) return [];
  const source = sparseSource(input.size, input.chunks);
  const tail = tailOf(input.size);
  const tailBytes = source.slice(tail.start, tail.end);
  if (!tailBytes) return [tail];
  const { start, end } = readZipEnd(tailBytes, input.size).directory;
  return source.slice(start, end) ? [] : [{ start, end: tail.start }];
}

function changed(side: readonly ArchiveMember[], other: readonly ArchiveMember[]): ArchiveMember[] {
  return withCounterparts(side, other).flatMap(([member, counterpart]) => (counterpart?.sameAs(member) ? [] : member));
}

function maybeRenamed(side: readonly ArchiveMember[], other: readonly ArchiveMember[]): ArchiveMember[] {
  return withCounterparts(side, other).flatMap(([member, counterpart]) =>
    counterpart || member.size > limit("renameBytes") ? [] : member,
  );
}

function isCoreMetadata({ destination, installPath }: ArchiveMember): boolean {
  return destination === "metadata" && !installPath.includes("/");
}

function isModule({ installPath }: ArchiveMember): boolean {
  return /\.pyi?$/.test(installPath);
}

/** Whether a member can be imported, or is a startup file that can import modules. */
function affectsImports({ installPath }: ArchiveMember): boolean {
  return /\.(pyi?|so|pyd|pth|start)$/.test(installPath);
}

function isWorthFetching({ content, path, size }: ArchiveMember): boolean {
  const isSmall = content instanceof ZipContent && content.entry.compressedSize <= SMALL_COMPRESSED_BYTES;
  return size <= limit("memberBytes") && (isSmall || TEXT_NAME.test(path));
}

function spansOf(members: readonly ArchiveMember[], input: ArchiveInput | null): Span[] {
  if (!input || "path" in input) return [];
  const spans = [...new Set(members)].flatMap(({ content }) =>
    content instanceof ZipContent && !content.fetched ? content.entry.span : [],
  );
  return mergeSpans(spans, input.size * WASTE_SHARE);
}

/** Merges spans to save requests, closing the shortest gaps first. */
function mergeSpans(unsorted: readonly Span[], allowedWaste: number): Span[] {
  const spans = unsorted.toSorted((a, b) => a.start - b.start);
  const gaps = spans.map(({ start }, index) => ({ index, length: start - (spans[index - 1]?.end ?? -Infinity) }));
  const bridged = new Set<number>();
  let waste = 0;
  for (const { index, length } of gaps.slice(1).sort((a, b) => a.length - b.length)) {
    const requests = spans.length - bridged.size;
    waste += length;
    const isAffordable = waste <= allowedWaste && (length <= FREE_GAP || requests > WANTED_REQUESTS);
    if (length > 0 && !isAffordable && requests <= MAX_REQUESTS) break;
    bridged.add(index);
  }

  const merged: Span[] = [];
  for (const [index, span] of spans.entries()) {
    const start = bridged.has(index) ? merged.pop()?.start : undefined;
    merged.push({ start: start ?? span.start, end: span.end });
  }
  return merged;
}
